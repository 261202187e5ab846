//go:build browser

package web_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"smol/fixtures/chromium"
	"smol/fixtures/model"
)

func TestKeysAndClicksReachOnlyWhatTheyWereMeantFor(t *testing.T) {
	finish := make(chan struct{})
	first := asking("true")
	first.Text, first.Hold = "Working on it.", finish
	w := newWindow(t, model.Steps(first, model.Say("Not stopped."))).open()
	w.click("Message")
	w.keys("Go")
	x, y, err := chromium.Locate(w.ctx, "Send")
	w.check(err)
	w.click("Send")
	w.see(".log", "Working on it.")
	w.see("[aria-label=Stop]", "")
	w.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))

	w.click("Message")
	w.keys("/")
	w.see(".options", "/model")
	w.keys(kb.Escape)
	w.gone(".options")
	w.keys(kb.Backspace + "a draft")
	close(finish)

	w.click("Why not")
	w.keys("no" + kb.Enter)
	w.answered("Not stopped.")
	w.until(`document.getElementById("composer").value === "a draft"`)
}

func TestSendingScrollsToTheMessageAndExportGivesALink(t *testing.T) {
	w := newWindow(t, byPrompt(map[string][]model.Reply{
		"Long": {model.Say(strings.Repeat("A paragraph.\n\n", 100))}, "Short": {model.Say("The pelican has landed.")},
	})).open()
	w.say("Long")
	w.answered("A paragraph.")
	w.until(`(document.querySelector(".log").scrollTop = 0, document.querySelector(".latest"))`)
	w.say("Short")
	w.answered("pelican")
	w.until(`(e => e.scrollHeight - e.scrollTop - e.clientHeight < 2)(document.querySelector(".log"))`)

	w.say("/export")
	w.see(".log a[download$='.html'][href^='blob:']", "Download smol-")
	if left, _ := filepath.Glob(w.path("shop/smol-*")); left != nil {
		t.Errorf("the export left %q in the repository", left)
	}
}

func TestTheActiveTabIsInSight(t *testing.T) {
	w := newWindow(t, nil)
	for i := range 6 {
		w.write(fmt.Sprintf("shop/a_file_with_a_long_name_%d.txt", i), fmt.Sprint("text ", i))
	}
	w.open().click("Files")
	for i := range 6 {
		w.click(fmt.Sprintf("a_file_with_a_long_name_%d.txt", i))
		w.see(".cm-content", fmt.Sprint("text ", i))
	}
	w.until(`(list => list.scrollLeft > 0 &&
		list.querySelector("[aria-current=true]").getBoundingClientRect().right <= list.getBoundingClientRect().right + 1
	)(document.querySelector(".files"))`)
}
