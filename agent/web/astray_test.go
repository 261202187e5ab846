//go:build browser

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"smol/fixtures/chromium"
)

func TestALateReplyStaysWithItsSession(t *testing.T) {
	w := newWindow(t, echo).open()
	w.say("one")
	w.answered("Heard: one.")
	// The next prompt fails, but only when the test says so.
	w.until(`(real => window.fetch = (url, request) => url !== "/api/send" ? real(url, request) :
		new Promise((_, reject) => window.fail = reject))(fetch)`)
	w.say("for the first")
	w.newSession()
	w.until(`(window.fail(), true)`)
	w.see("body", "smol-agent is not answering")
	w.until(`document.querySelector("#composer").value === ""`)
	w.until(`(history.back(), true)`)
	w.see(".log", "Heard: one.")
	w.see("#composer", "for the first")
}

func TestBackClosesTheQuestionOfTheSessionThatItLeaves(t *testing.T) {
	w := newWindow(t, echo).open()
	w.say("one")
	w.answered("Heard: one.")
	w.newSession()
	w.say("/mode")
	w.see("dialog", "bypass")
	w.until(`(history.back(), true)`)
	w.see(".log", "Heard: one.")
	w.gone("dialog")
}

func TestADuplicatedTabKeepsItsOwnUnsavedText(t *testing.T) {
	w := newWindow(t, nil).open()
	w.click("Files", "README.md")
	w.append("README.md", "first!")
	w.kept(1)
	name, err := chromium.Until[string](w.ctx, `() => sessionStorage.getItem("window")`)
	w.check(err)

	twin := w.another()
	twin.until(`sessionStorage.getItem("window") && (sessionStorage.setItem("window", "` + name + `"), true)`)
	twin.do(chromedp.Reload())
	twin.see("button[title=Mode]", "")
	twin.click("Files", "README.md")
	twin.append("README.md", "second!")
	twin.kept(2)

	w.reloadUnsaved()
	w.until(`document.querySelector(".cm-content").innerText.endsWith("first!")`)
}
