//go:build browser

package web_test

import (
	"testing"

	"smol/fixtures/model"
)

func TestLiveOutputJobsAndUndoAreDrawn(t *testing.T) {
	w := newWindow(t, model.Steps(
		model.Use("write", args{"path": "README.md.new", "content": "New."}),
		model.Use("bash", args{"command": "sleep 1000", "background": true}),
		model.Use("bash", args{"command": "echo compiling $((6*7)); until [ -e finished ]; do sleep 0.02; done"}),
		model.Say("Built."),
	)).open()
	w.say("/mode bypass")
	w.see(".log", "Mode: bypass")
	w.say("Build it")
	w.see(".tool pre", "compiling 42")
	w.write("shop/finished", "")
	w.see(".log", "Built.")
	w.click("Background jobs: 1 job")
	w.click("Stop 1")
	w.see(".log", "Job 1 is stopped.")
	w.say("/undo ")
	w.see(".log", "Removed README.md.new")
}
