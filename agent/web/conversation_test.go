//go:build browser

package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"smol/agent/history"
	"smol/fixtures/model"
)

func TestAPromptGoesThroughApprovalToAnAnswer(t *testing.T) {
	start := make(chan struct{})
	first := asking("echo 42 > answer.txt")
	first.Text, first.Hold = "Let me see.", start
	w := newWindow(t, model.Steps(first, asking("true"+strings.Repeat("\n", 60)+"rm README.md"), model.Say("It is **42**."))).open()
	w.say("What is the answer?")
	w.see(".log", "Let me see.")
	w.keys("b", kb.ModifierCtrl, kb.ModifierShift)
	w.gone(".conversation")
	close(start)
	w.see(".approval", "echo 42 > answer.txt") // the panel has stepped aside
	w.gone(".approval .cut")
	w.click("Allow once")
	w.see(".approval", "rm README.md")
	w.see(".approval .cut", "Scroll to read all")
	w.click("Why not")
	w.keys("I need it" + kb.Enter)
	w.gone(".conversation") // and has come back
	w.keys("b", kb.ModifierCtrl, kb.ModifierShift)
	w.see(".log strong", "42")
	w.click("bash")
	w.see(".tool pre", "the user said no: I need it")
	w.holds("shop/answer.txt", "42\n")
	w.holds("shop/README.md", "# shop\n")
}

func TestAReloadOrADroppedConnectionInMidStreamLosesNothing(t *testing.T) {
	finish := make(chan struct{})
	first := model.Use("read", args{"path": "README.md"})
	first.Text, first.Chunk, first.Hold = "The first half", 3, finish
	w := newWindow(t, model.Steps(first, model.Say("and the second."))).open()
	w.say("Tell me")
	w.see(".log", "The first half")
	w.keys("an unsent thought")
	_, err := chromedp.Call(w.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `sockets = []; WebSocket = class extends WebSocket { constructor(...args) { sockets.push(super(...args)) } }`,
	})
	w.must(err)
	w.do(chromedp.Reload())
	w.see(".log", "The first half")
	w.see("#composer", "an unsent thought")
	w.see("[aria-label=Stop]", "")
	w.until(`sockets.length > 1 && sockets.map(socket => socket.close(4000))`)
	close(finish)
	w.see(".log", "and the second.")
	w.until(`[...document.querySelectorAll(".log .user, .log .markdown")].map(e => e.innerText).join() ===
		"Tell me,The first half,and the second."`)
}

func TestTheWindowOutlivesARestart(t *testing.T) {
	w := newWindow(t, model.Steps(model.Say("Noted."))).open()
	w.say("Remember me")
	w.see(".log", "Noted.")
	w.gone("[aria-label=Stop]")
	w.keys("half a sentence")
	old := w.link
	w.stop()
	w.see(".toast", "Reconnecting")
	w.serve("")
	w.see("h2", "smol has a new link")
	for _, wrong := range [][2]string{
		{"smol-agent --web", "not the whole link"}, {old, "old or incomplete"}, {"http://127.0.0.1:1/#token=A", "for port 1,"},
	} {
		w.paste(wrong[0])
		w.see(".locked .failure", wrong[1])
	}
	w.paste("  " + w.link[:35] + " " + w.link[35:]) // as a narrow terminal breaks it
	w.see(".log", "Noted.")
	w.see("#composer", "half a sentence")
	w.visit(old) // its token must not replace the good one
	w.until(`!location.hash.includes("token")`)
	w.say("")
	w.see(".log .user", "half a sentence")
}

func TestAPastedLinkOpensItsWorkspaceAndKeepsAFirstDraft(t *testing.T) {
	w := newWindow(t, nil)
	w.serve("shop")
	w.visit(strings.Split(w.link, "#")[0])
	w.see("h2", "smol needs its link")
	w.paste(w.link)
	w.see("h1", "New session")
	w.click("Message")
	w.keys("not sent yet")
	w.stop()
	w.serve("shop")
	w.see("h2", "smol has a new link")
	w.paste(w.link)
	w.see("#composer", "not sent yet")
}

func TestSessionsRunSideBySideInSeveralWorkspaces(t *testing.T) {
	w := newWindow(t, byPrompt(map[string][]model.Reply{
		"Slow":  {{Text: "Still at it", Hold: make(chan struct{})}},
		"Quick": {model.Say("The marmalade is ready.")},
		"Where": {model.Use("read", args{"path": "README.md"}), model.Say("Here.")},
	})).open()
	w.say("Slow job")
	w.see(".log", "Still at it")
	w.click("New session")
	w.see("h1", "New session")
	w.say("Quick job")
	w.see(".log", "marmalade")
	w.see(".sidebar li:has(.spinner)", "Slow job")
	w.click("Search sessions")
	w.keys("marmalade")
	w.see(".snippet", "The marmalade is ready.")
	w.until(`!document.querySelector(".side-tab").innerText.includes("Slow job")`)

	w.repository("blog")
	out, err := w.command("blog", "--web").Output()
	w.must(err)
	link := strings.Fields(string(out))
	w.visit(link[len(link)-1])
	w.see(".workspaces [aria-current=true]", "blog")
	w.say("Where are we?")
	w.see(".log", "Here.")
	w.click("read")
	w.see(".tool pre", "# blog")

	w.click("shop")
	w.see(".log", "Still at it")
	w.say("and then this")
	w.see(".queued", "and then this")
	w.click("Stop")
	w.see("#composer", "and then this")
	w.gone(".spinner")
}

func TestCommandsAndTheirQuestions(t *testing.T) {
	w := newWindow(t, model.Steps(model.Say("Noted."))).open()
	w.say("/nonsense")
	w.see(".toast", "There is no command /nonsense")
	w.see("#composer", "/nonsense")
	w.keys(strings.Repeat(kb.Backspace, 8) + "hel")
	w.see(".options", "List the commands")
	w.keys(kb.Tab + kb.Enter)
	w.see(".log li", "/compact")
	w.click("Mode: edit", "ro", "Mode: read-only", "edit", "Settings", "Theme", "dark")
	w.until(`document.documentElement.style.colorScheme === "dark"`)
	w.say("A first try")
	w.see(".log", "Noted.")
	w.gone("[aria-label=Stop]")
	w.say("/fork")
	w.click("you: A first try")
	w.see(".log", "Forked")
	w.see("#composer", "A first try")
}

func TestMarkupStaysTextAndFetchesNothing(t *testing.T) {
	var fetched atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Add(1) }))
	defer other.Close()
	const name = `<img src=x onerror=document.title=1>.txt`
	answer := fmt.Sprintf("<img src=%q> <script>document.title=1</script>\n\n![a chart](%[1]s) [a link](javascript:alert(1))\n\n"+
		"<iframe src=%[1]q></iframe>\n\nThe end.", other.URL)
	write := model.Use("write", args{"path": name, "content": "<b>bold</b>"})
	w := newWindow(t, model.Steps(write, asking("echo \u202Etxt"), model.Say(answer))).open()
	w.say("<h1>Shout</h1>")
	w.see(".approval", `echo \u202etxt`)
	w.click("Deny")
	w.see(".log", "The end.")
	w.see(".sidebar", "<h1>Shout</h1>")
	for _, text := range []string{"<h1>Shout</h1>", "<script>document.title=1</script>", "<iframe src=", "<b>bold</b>", name} {
		w.see(".log", text)
	}
	w.click("Files", name)
	w.see(".files", name)
	w.see(".cm-content", "<b>bold</b>")
	w.until(`[...document.querySelectorAll("body :is(img, script, iframe, a)")].map(e => e.getAttribute("src") ?? e.innerText).join() ===
		"icon.svg,a chart"`)
	if fetched.Load() > 0 {
		t.Error("the browser fetched what the model named")
	}
}

func TestALinkToAFileOpensItOnlyInsideTheWorkspace(t *testing.T) {
	w := newWindow(t, model.Steps(model.Say("See [the top](README.md:1),\n[the other](docs/README.md#L1) and [the key](../key.txt).")))
	w.write("shop/docs/README.md", "# docs\n")
	w.write("key.txt", "private")
	w.open().say("Where?")
	w.see(".log", "the top,\nthe other")
	w.click("the top")
	w.see(".cm-content", "# shop")
	w.click("the other")
	w.see(".files", "docs/README.md") // by its path, since another tab has its name
	w.click("the key")
	w.see(".toast", "outside the workspace")
}

func TestALongSessionOpensAtItsEndAndScrollsToItsStart(t *testing.T) {
	w := newWindow(t, model.Steps(model.Say("Noted.")))
	log := history.NewStore(w.path(".smol/agent/sessions"), w.path("shop"), time.Now).New()
	for i := range 450 {
		w.must(log.Append(history.Say(history.Message{Role: history.User, Content: history.Text(fmt.Sprintf("Prompt %d.", i))})))
	}
	w.open().click("Prompt 0.")
	w.see(".log", "Prompt 449.")
	w.until(`(e => e.scrollTop > 0 && e.scrollHeight - e.scrollTop - e.clientHeight < 2)(document.querySelector(".log"))`)
	// From here on, the user scrolls up in the very frame in which the page goes to the end.
	w.until(`Element.prototype.scrollTo = function (to) { this.scroll(to); queueMicrotask(() => this.scrollTop = 0) }`)
	w.click("New session")
	w.see("h1", "New session")
	w.click("Prompt 0.")
	w.until(`document.querySelectorAll(".log .user").length === 450`)
}

func TestASubagentAndAFailureShow(t *testing.T) {
	w := newWindow(t, byPrompt(map[string][]model.Reply{
		"Request: Hand over": {
			model.Use("task", args{"role": "scout", "prompt": "Look around"}), {Status: 400, Error: "the request was too odd"},
		},
		"Look around": {model.Use("read", args{"path": "README.md"}), model.Use("read", args{"path": "none.md"}), model.Say("One file.")},
	})).open()
	w.say("/smol-plan Hand over")
	w.see(".log .error", "too odd")
	w.click("task")
	w.see(".subagent", "README.md")
	w.picture("subagent")
}
