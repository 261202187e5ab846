//go:build browser

package web_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"smol/fixtures/chromium"
	"smol/fixtures/model"
)

func TestUndoNeverTakesBackAnOutsideChange(t *testing.T) {
	lines := strings.Repeat("line\n", 398)
	w := newWindow(t, model.Steps(
		model.Use("read", args{"path": "long.txt"}),
		model.Use("edit", args{"path": "long.txt", "old_string": "line 400", "new_string": "the agent's"}), model.Say("Edited.")))
	w.write("shop/long.txt", "first\n"+lines+"line 400\n")
	w.open().click("Files", "long.txt")
	w.focused(".cm-content")
	w.keys("my ")
	w.click("Save")
	w.see(".saved", "Saved")
	w.say("Edit it")
	w.answered("Edited.")
	w.until(`(document.querySelector(".cm-content").focus(), true)`)
	w.keys(kb.End, kb.ModifierCtrl)
	w.see(".cm-content", "the agent's")
	w.keys("zz", kb.ModifierCtrl)
	w.click("Save")
	w.see(".saved", "Saved")
	w.holds("shop/long.txt", "first\n"+lines+"the agent's\n")
}

// kept waits until the browser has stored that many files with unsaved text.
func (w *window) kept(count int) {
	w.Helper()
	w.until(fmt.Sprintf(`await new Promise(resolve => indexedDB.open("smol").onsuccess = ({target}) =>
		target.result.transaction("buffers").objectStore("buffers").getAll().onsuccess = ({target}) =>
		resolve(target.result.filter(({buffer}) => buffer.edited?.endsWith("!")).length === %d))`, count))
}

func TestUnsavedTextOutlastsAReloadAndItsWindow(t *testing.T) {
	large := strings.Repeat("a \"quoted\" line of a large file\n", 120_000) // 3.8 MB
	w := newWindow(t, nil)
	w.write("shop/large.txt", large)
	other := w.open().another()
	other.click("Files", "README.md")
	other.append("README.md", "small!")
	other.click("large.txt")
	other.see(".cm-content", "quoted")
	other.focused("[aria-label='large.txt']")
	other.keys(kb.End, kb.ModifierCtrl)
	other.keys("!")
	other.kept(2)
	other.reloadUnsaved()
	other.until(`document.querySelectorAll(".unsaved").length === 2`)
	other.see("button[title=Mode]", "")
	other.click("Save")
	other.kept(1)
	w.holds("shop/large.txt", large+"!")

	other.close()
	w.until(`(await navigator.locks.query()).held.length === 1`)
	w.reloadUnsaved()
	w.click("Open the panel")
	w.see(".cm-content", "small!")
}

func TestFilesAndTheTreeFollowTheDisk(t *testing.T) {
	w := newWindow(t, nil).open()
	w.click("Files", "README.md")
	w.see(".saved", "Saved")
	w.write("shop/README.md", "# changed elsewhere\n")
	w.see(".cm-content", "changed elsewhere")

	w.must(os.Rename(w.path("shop/README.md"), w.path("shop/INTRO.md")))
	w.see(".view .warning", "README.md does not exist")
	w.gone(".saved")
	w.see(".tree", "INTRO.md")
	w.gone("[role=treeitem][aria-label='README.md']")
	w.click("Save", "Save it again")
	w.see(".saved", "Saved")
	w.holds("shop/README.md", "# changed elsewhere\n")

	w.append("README.md", "mine")
	w.write("shop/README.md", "theirs\n")
	w.see(".view .warning", "has changed on disk")
	w.see(".cm-content", "mine")
}

func TestWhatItKnowsIsCurrentAndPlain(t *testing.T) {
	w := newWindow(t, model.Steps(
		model.Use("memory", args{"action": "add", "content": "Exports live in __init__.py, *not* in main."}),
		model.Reply{Text: "Still working", Hold: make(chan struct{})})).open()
	w.click("Open the panel", "What it knows")
	w.say("Remember it")
	w.see(".knowledge", "Exports live in __init__.py, *not* in main.")
	w.see("[aria-label=Stop]", "")

	w.model.Play(model.Steps(
		model.Use("smol_plan", args{"action": "save", "topic": "Elsewhere", "content": "# Elsewhere\n\n- [x] One\n- [ ] Two\n"}),
		model.Say("Planned.")))
	w.must(w.command("shop", append([]string{"-p", "Plan it"}, w.flags[2:]...)...).Run())
	w.see(".knowledge", "1 of 2 tasks")
	w.see("header .chip", "1/2")
}

func TestSilenceAndEmptyRepliesShow(t *testing.T) {
	w := newWindow(t, byPrompt(map[string][]model.Reply{
		"Hang":  {{Hold: make(chan struct{})}},
		"Mute":  {model.Use("read", args{"path": "README.md"}), {}},
		"Risky": {asking("touch ran.txt"), model.Say("Refused, then.")},
	})).open()
	w.say("Risky")
	w.see(".approval", "touch ran.txt")
	w.say("/mode ro")
	w.answered("Refused, then.")
	if _, err := os.Stat(w.path("shop/ran.txt")); err == nil {
		t.Error("a command that waited for approval ran in read-only mode")
	}

	w.say("Mute")
	w.answered("ended its turn without an answer")

	w.say("Hang")
	w.see(".working", "")
	_, err := chromium.Until[bool](w.ctx, `() => { // The page's clock runs ahead by a minute at each look.
		const now = Date.now;
		Date.now = () => now() + 60_000;
		return document.querySelector(".log").innerText.includes("No word from the model for");
	}`)
	w.check(err)
}
