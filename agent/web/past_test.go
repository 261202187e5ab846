//go:build browser

package web_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"smol/fixtures/model"
)

const mugSession = "464749cf-8d0a-4c3f-9a61-2f4d7e90b1c8"

const cart = "package cart\n\nimport \"math\"\n\n// Total is in cents.\n" +
	"func Total(sum float64) int {\n\treturn int(math.Round(sum * 100))\n}\n"

// A story is a session of Claude Code.
type story struct {
	strings.Builder
	folder string
	time   time.Time
	calls  int
}

func (s *story) add(role string, content ...args) {
	s.time = s.time.Add(time.Second)
	line, _ := json.Marshal(args{"type": role, "cwd": s.folder, "timestamp": s.time, "message": args{"role": role, "content": content}})
	s.Write(append(line, '\n'))
}

func (s *story) say(role, text string) { s.add(role, args{"type": "text", "text": text}) }

func (s *story) use(tool string, input args, output string) {
	s.calls++
	id := fmt.Sprint("toolu_", s.calls)
	s.add("assistant", args{"type": "tool_use", "id": id, "name": tool, "input": input})
	s.add("user", args{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": strings.Contains(output, "FAIL")})
}

func (w *window) story(id, folder string, daysAgo int, tell func(*story)) {
	s := &story{folder: w.path(folder), time: time.Now().AddDate(0, 0, -daysAgo)}
	tell(s)
	w.write(".claude/projects/"+folder+"/"+id+".jsonl", s.String())
}

// withPast gives a window's home three sessions, of two hosts and two projects, and takes its model away.
func (w *window) withPast() *window {
	w.flags = w.flags[:2]
	w.repository("blog")
	w.write("shop/cart/cart.go", cart)
	w.story(mugSession, "shop", 3, func(s *story) {
		s.say("user", "A customer was charged 19.98 for the 19.99 mug. Find out why and fix it.")
		s.use("Bash", args{"command": "go test ./cart"}, "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 1998, want 1999\nFAIL")
		s.say("assistant", "The total is a cent short. As a float, `19.99 * 100` is 1998.9999…, and `int` cuts the fraction off.")
		s.use("Edit", args{
			"file_path":  s.folder + "/cart/cart.go",
			"old_string": "func Total(sum float64) int {\n\treturn int(sum * 100)\n}",
			"new_string": "func Total(sum float64) int {\n\treturn int(math.Round(sum * 100))\n}",
		}, "The file has been updated.")
		s.use("Bash", args{"command": "go test ./cart"}, "ok  \tshop/cart\t0.004s")
		s.say("assistant", "Fixed. The café’s customer was undercharged because **Total** cut off the fraction. "+
			"It now rounds to the nearest cent.")
		s.say("user", "Commit that.")
		s.use("Bash", args{"command": "git commit -am 'Round totals'"}, "[main 3f9c2ab] Round totals\n 1 file changed")
		s.say("assistant", "Committed as 3f9c2ab.")
	})
	w.story("7b1e55d0-2c41-4f7e-8a3d-90c6e1f4a2b7", "blog", 20, func(s *story) {
		s.say("user", "Write a post on our new prices")
		s.say("assistant", "The post explains that no customer is charged a fraction of a cent, and has a picture of a pelican.")
	})
	w.write(".pi/agent/sessions/--shop--/2020_c9a40f16.jsonl", fmt.Sprintf(
		`{"type":"session","version":3,"id":"c9a40f16","timestamp":"2020-01-01T10:00:00Z","cwd":%q}
{"type":"message","id":"1","timestamp":"2020-01-01T10:00:00Z","message":{"role":"user","content":"May a customer get a refund?"}}
`, w.path("shop")))
	return w
}

func (w *window) hits(count int) {
	w.Helper()
	w.until(fmt.Sprintf(`document.querySelector(".hits[aria-busy=false]") && document.querySelectorAll(".hits li").length === %d`, count))
}

// openFirstHit goes from the query to the first session with a key, and opens that.
func (w *window) openFirstHit(key string) {
	w.Helper()
	w.keys(key)
	w.focused(".hits li button")
	w.keys(kb.Enter)
}

// pick chooses an option of a list by typing its start.
func (w *window) pick(list, start string) {
	w.Helper()
	w.until(fmt.Sprintf(`(list => list.innerText.includes(%q) && (list.blur(), list.focus(), true))
		(document.querySelector("[aria-label=%s]"))`, start, list))
	w.keys(start)
}

// inSight waits until the middle of the first thing that fits a selector is inside the window.
func (w *window) inSight(selector string) {
	w.Helper()
	w.until("(box => box.height > 0 && box.top + box.height / 2 > 80 && box.top + box.height / 2 < innerHeight)" +
		"(document.querySelector(`" + selector + "`).getBoundingClientRect())")
}

func TestThePastIsSearchedFilteredAndRead(t *testing.T) {
	w := newWindow(t, nil).withPast().open()
	w.click("The past")
	w.hits(3)
	w.keys("pelic")
	w.see(".hits mark", "pelican")
	w.keys("a", kb.ModifierCtrl)
	w.keys("customer")
	w.hits(3)
	w.pick("Project", "shop")
	w.hits(2)
	w.pick("Host", "pi")
	w.hits(1)
	w.see(".hits", "refund")
	w.pick("Time", "Last")
	w.see(".hits", "No session matches")
	w.pick("Time", "Any")
	w.pick("Host", "All")
	w.pick("Project", "All")

	w.click("Search the past")
	w.keys("a", kb.ModifierCtrl)
	w.keys("why was the customer undercharged?")
	w.until(`[...document.querySelectorAll(".hits[aria-busy=false] mark")].some(e => e.innerText === "undercharged")`)
	w.click("A customer was charged 19.98 for the 19.99 mug. Find out why and fix it.")
	w.see(".hit", "It now rounds")
	w.until(`[...CSS.highlights.get("found")].map(String).includes("undercharged")`)
	w.see(".reader del", "return int(sum * 100)")
	w.see(".reader ins", "math.Round")
	w.see(".outline", "Round totals")
	w.until(`!document.querySelector(".reader").innerText.includes("got 1998")`) // calls are folded
	w.picture("past")

	w.do(chromedp.Reload())
	w.see(".hit", "It now rounds")
	w.until(`navigator.clipboard.writeText = async text => window.copied = text`)
	w.click("Copy resume command")
	w.until(fmt.Sprintf(`window.copied === "cd %s && claude --resume %s"`, w.path("shop"), mugSession))
	w.click("Continue here")
	w.see("#composer", "Take up this work: A customer was charged")
	w.until(`(history.back(), true)`)
	w.see(".hit", "It now rounds")

	w.click("Forget", "Cancel", "Forget")
	w.see("dialog", "Claude Code's own copy stays")
	w.click("Forget it")
	w.gone(".reader")
	w.until(`!document.querySelector(".hits").innerText.includes("19.98")`)
	if archive, err := os.ReadFile(w.path(".smol/sessions.db")); err != nil || strings.Contains(string(archive), "19.99 mug") {
		t.Errorf("the archive still has the session (%v)", err)
	}
}

func TestThePastByKeyboardAloneInANarrowDarkWindow(t *testing.T) {
	w := newWindow(t, nil).withPast()
	_, err := chromedp.Call(w.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	w.must(err)
	w.do(chromedp.EmulateViewport(390, 700))
	w.serve("") // with no workspace either
	w.visit(w.link)
	w.see("dialog", "Open a workspace")
	w.keys(kb.Escape)
	w.gone("dialog")
	w.keys("f", kb.ModifierCtrl, kb.ModifierShift)
	w.focused("#past-query")
	w.keys("TestTotal")
	w.see(".hits[aria-busy=false] mark", "TestTotal")
	w.look("past-list")
	w.openFirstHit(kb.ArrowDown)
	w.see(".hit", "got 1998, want 1999")
	w.inSight(".hit")
	w.look("past-reader")

	w.tabTo(".outline-button")
	w.keys(kb.Enter)
	w.look("past-outline")
	w.tabTo(".outline li:nth-child(2) button")
	w.keys(kb.Enter)
	w.see(".hit", "Commit that.")
	w.inSight(".hit")
	w.keys(kb.Escape)
	w.focused(".hits li button")
}

// tabTo presses Tab until the focus is on a control, however far that is from here.
func (w *window) tabTo(selector string) {
	w.Helper()
	w.see(selector, "")
	for range 40 {
		there, err := chromedp.Run(w.ctx, chromedp.Evaluate[bool]("document.activeElement.matches(`"+selector+"`)"))
		w.check(err)
		if there {
			return
		}
		w.keys(kb.Tab)
	}
	w.Fatalf("Tab does not reach %s", selector)
}

func TestALongSessionOfThePastOpensAtItsHit(t *testing.T) {
	w := newWindow(t, nil)
	w.story(mugSession, "shop", 1, func(s *story) {
		for turn := range 25_000 {
			s.say("user", fmt.Sprint("Question ", turn))
			s.say("assistant", fmt.Sprint("Answer ", turn, map[int]string{12_345: " has the pelican"}[turn]))
		}
	})
	w.open().click("The past")
	w.keys("pelican")
	w.see(".hits mark", "pelican")
	w.openFirstHit(kb.Enter)
	w.see(".hit", "Answer 12345 has the pelican")
	w.inSight(".hit")
	w.until(`document.querySelectorAll(".step").length <= 100`)
	w.until(`(log => (log.scrollTop = 0, log.innerText.includes("Question 12200")))(document.querySelector(".reader .log"))`)
	w.until(`(log => (log.scrollTop = 1e9, log.innerText.includes("Answer 12500")))(document.querySelector(".reader .log"))`)
	w.until(`[...document.querySelectorAll(".step .user")].map(e => Number(e.innerText.slice(9))).every((n, i, all) => n === all[0] + i)`)
	w.click("Go to the end")
	w.see(".hit", "Answer 24999")
}

func TestWhyIsThisHereOpensTheEdit(t *testing.T) {
	w := newWindow(t, nil).withPast().open()
	w.click("Files", "cart", "cart.go")
	w.focused(".cm-content")
	w.click("Why is this here?")
	w.see(".reader .note", "No recorded session wrote line 1 of cart/cart.go. This session: Only edited the file")
	w.focused(".hit")
	w.until(`(document.querySelector(".cm-content").focus(), true)`)
	w.keys(strings.Repeat(kb.ArrowDown, 6))
	w.keys("h", kb.ModifierCtrl, kb.ModifierShift)
	w.see(".reader .note", "Why is cart/cart.go:7 here? This session: Wrote line 7")
	w.see(".hit ins", "math.Round")
	w.picture("why")
}

func TestThePastsTextStaysTextAndOwnSessionsResume(t *testing.T) {
	const markup = `<img src=x onerror=document.title=1> pelican`
	const answer = "Seen <script>document.title=1</script> ![a chart](http://127.0.0.1:1/x.png) in [the notes](README.md)."
	w := newWindow(t, model.Steps(model.Say(answer))).open()
	w.say(markup)
	w.answered("Seen")
	id := w.session()
	w.newSession()
	w.click("Search sessions")
	w.keys("char") // the start of a word that is not in the title
	w.see(".snippet", "a chart")
	w.click("The past")
	w.keys("pelican")
	w.see(".hits .passage", markup)
	w.openFirstHit(kb.Enter)
	w.see(".reader .log", "<script>document.title=1</script>")
	w.see(".outline", markup)
	w.see(".reader .log", "in the notes")
	w.until(`!document.querySelector(".past :is(img, script, button.file)")`)
	w.click("Continue here")
	w.until(`location.hash.endsWith("&s=` + id + `")`)
	w.see(".log .user", markup)
}
