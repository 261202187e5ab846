//go:build browser

package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"smol/fixtures/model"
)

// echo answers with all the prompts that the model was sent, so that a test sees which conversation it is in.
func echo(r model.Request) model.Reply {
	var prompts []string
	for _, message := range r.Messages {
		if message.Role == "user" && !strings.HasPrefix(message.Text, "<") {
			first, _, _ := strings.Cut(message.Text, "\n")
			prompts = append(prompts, first)
		}
	}
	return model.Say("Heard: " + strings.Join(prompts, ", ") + ".")
}

func (w *window) newSession() {
	w.Helper()
	old := w.session()
	w.click("New session")
	w.until(`location.hash.includes("s=") && !location.hash.includes("` + old + `")`)
	w.see("h1", "New session")
}

func TestANewSessionIsNeverAnOldOne(t *testing.T) {
	w := newWindow(t, echo).open()
	w.say("one")
	w.answered("Heard: one.")
	rewound := w.session()
	w.say("/tree")
	w.click("you: one") // the session now has no title
	w.see("#composer", "one")
	w.keys("a", kb.ModifierCtrl)
	w.keys("/mode bypass" + kb.Enter)
	w.see("[title=Mode]", "bypass")

	w.newSession()
	w.see("[title=Mode]", "edit")
	other := w.another()
	other.newSession()
	if w.session() == rewound || other.session() == w.session() || other.session() == rewound {
		t.Fatalf("three sessions have the ids %s, %s and %s", rewound, w.session(), other.session())
	}
	other.say("theirs")
	other.answered("Heard: theirs.")
	w.say("/new mine")
	w.answered("Heard: mine.")
}

func TestARestartKeepsModeModelQueueAndWorkspaces(t *testing.T) {
	w := newWindow(t, byPrompt(map[string][]model.Reply{
		"Slow":  {{Text: "Half an answer", Hold: make(chan struct{})}},
		"Write": {model.Use("write", args{"path": "new.txt", "content": "x"}), model.Say("Tried.")},
	}))
	w.repository("blog")
	w.open().say("/mode ro")
	w.see("[title=Mode]", "read-only")
	w.say("/model custom/m2")
	w.see("[title=Model]", "m2")
	w.must(w.command("blog", "--web").Run())
	w.click("Open the panel", "Terminal")
	w.see(".xterm-rows", "$")
	id := w.session()

	w.restart("") // while nothing has been said
	w.see("[title=Mode]", "read-only")
	w.see("[title=Model]", "m2")
	w.see(".workspaces", "blog")
	w.see(".xterm-rows", "$")
	w.until(`!document.body.innerText.includes("not open")`)
	w.say("Write it")
	w.answered("Tried.")
	w.holds("shop/new.txt", "")

	w.say("Slow job")
	w.see(".log", "Half an answer")
	w.say("and then this")
	w.see(".queued", "and then this")
	w.restart("")
	w.see(".queued", "and then this")
	w.see(".log", "nterrupted")
	if w.session() != id {
		t.Errorf("the window went from %s to %s", id, w.session())
	}
}

func TestASteerOvertakesAnEarlierFollowUp(t *testing.T) {
	finish := make(chan struct{})
	w := newWindow(t, func(r model.Request) model.Reply {
		reply := echo(r)
		reply.Hold = finish
		return reply
	}).open()
	w.say("first")
	w.see(".log", "Heard: first.")
	w.keys("afterwards")
	w.keys(kb.Enter, kb.ModifierAlt)
	w.see(".queued", "afterwards")
	w.say("steer")
	w.see(".queued", "steer")
	close(finish)
	w.see(".log", "Heard: first, steer.")
	w.answered("Heard: first, steer, afterwards.")
}

func TestTwoWindowsAndATerminalOnOneProject(t *testing.T) {
	w := newWindow(t, func(r model.Request) model.Reply {
		if strings.Contains(r.Text(), "rewrite it") {
			return model.Steps(model.Use("bash", args{"command": "echo '# rewritten' > README.md"}), model.Say("Rewritten."))(r)
		}
		return echo(r)
	}).open()
	w.say("one")
	w.answered("Heard: one.")
	other, id := w.another(), w.session()

	w.say("/fork here")
	w.see(".log", "Forked")
	w.say("in the fork")
	w.answered("Heard: one, in the fork.")
	other.see(".sidebar", "(fork)")
	other.until(`!document.querySelector(".log").innerText.includes("ork")`)
	other.say("at home")
	other.answered("Heard: one, at home.")
	if other.session() != id || w.session() == id {
		t.Errorf("after a fork of %s, its window is in %s and the other in %s", id, w.session(), other.session())
	}

	// A terminal's turn on a session that is open here is kept, in a copy.
	w.click("Files", "README.md")
	w.see(".cm-content", "# shop")
	flags := append([]string{"-c", "-p", "rewrite it"}, w.flags[2:]...)
	if out, err := w.command("shop", flags...).CombinedOutput(); err != nil || !strings.Contains(string(out), "this is a copy") {
		t.Errorf("%v\n%s", err, out)
	}
	w.see(".cm-content", "# rewritten")
	other.say("again")
	other.answered("Heard: one, at home, again.")
	other.see(".sidebar", "rewrite it")

	// The shell has the size of the window that was used last.
	w.click("Terminal")
	w.see(".xterm-rows", "$")
	w.keys("stty size > first; echo do''ne" + kb.Enter)
	w.see(".xterm-rows", "done")
	other.do(chromedp.EmulateViewport(390, 500))
	other.click("Open the panel", "Terminal")
	other.see(".xterm-rows", "done")
	other.keys("stty size | cmp -s first || echo sm''aller" + kb.Enter)
	other.see(".xterm-rows", "smaller")
	w.keys("stty size | cmp -s first && echo sa''me" + kb.Enter)
	w.see(".xterm-rows", "same")
	other.keys(kb.F6, kb.ModifierShift)
	other.focused(".panel [role=tab]")
}

func TestABadSessionIDAndTwoProjectsOfOneName(t *testing.T) {
	w := newWindow(t, echo)
	w.repository("work/shop")
	w.open().say("one")
	w.answered("Heard: one.")
	start, _, _ := strings.Cut(w.link, "&s=")
	w.visit(start + "&s=0123abcd")
	w.see(".toast", `no session "0123abcd"`)
	w.see("h1", "New session")
	w.click("one")
	w.see(".log", "Heard: one.")
	w.must(w.command("work/shop", "--web").Run())
	w.see(".workspaces", "~/shop")
	w.see(".workspaces", "work/shop")
}

func TestAKeyReachesTheSessionsThatWereOpenBeforeIt(t *testing.T) {
	w := newWindow(t, nil)
	w.flags = w.flags[:2]
	other := w.open().another()
	other.newSession()
	other.click("Add an API key", "anthropic")
	other.focused("input[type=password]")
	other.keys("sk-ant-made-up-for-this-test" + kb.Enter)
	other.see("[title=Model]", "claude")
	w.see("[title=Model]", "claude")
}
