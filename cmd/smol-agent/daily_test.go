//go:build !windows

package main

import (
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"smol/fixtures/model"
)

const (
	backspace = "\x7f"
	left      = "\x1b[D"
	ctrlG     = "\x07"
	ctrlU     = "\x15"
	ctrlW     = "\x17"
	ctrlY     = "\x19"
)

func TestTheEditorLosesNoInput(t *testing.T) {
	d := newDesk(t, byPrompt(nil))
	d.put("editor", `printf ' and\tmore\n' >> "$1"`)
	d.home.Env = append(d.home.Env, "EDITOR=sh "+filepath.Join(d.home.Dir, "editor"))
	w := d.terminal()
	long := strings.Repeat("a line\n", 3000)

	w.press("see "+pasted(long), "❯ see [paste 1: 3000 lines]")
	w.press(backspace+"this", "❯ see this", "-[paste")
	w.press(" "+ctrlY+left+"in ", "❯ see this in [paste 1: 3000 lines]")
	w.press(enter, "m1 heard see this in a line", idle)
	if got := lastPrompt(d.lastRequest()); got != "see this in "+strings.TrimSpace(long) {
		t.Errorf("the model got %d bytes", len(got))
	}

	w.press("one two three"+ctrlW+ctrlU, idle)
	w.press(ctrlY, "❯ one two three")
	w.press(up+"!"+down, "❯ one two three")
	w.press(up, "lines]!")
	w.press(down+ctrlG, "❯ [paste 3: 1 line]")
	w.press(enter, "m1 heard one two three", idle)
	d.holds(lastPrompt(d.lastRequest()), "one two three and\tmore")
}

func TestLiveOutputJobsAndUndoInTheTerminal(t *testing.T) {
	d := newDesk(t, byPrompt(map[string][]model.Reply{"work": {
		model.Use("write", object{"path": "notes.txt", "content": "A note."}),
		model.Use("bash", object{"command": "sleep 1000", "background": true}),
		model.Use("bash", object{"command": "echo compiling $((6*7)); until [ -e finished ]; do sleep 0.02; done"}),
	}}))
	w := d.open(d.agent("--mode", "bypass"), 80, color.Black)
	w.see(idle)
	w.press("work"+enter, "│ compiling 42", "1 job (/jobs)")
	w.press("!echo beside $((2+2))"+enter, "│ beside 4", "│ compiling 42")
	d.put("shop/finished", "")
	w.see("m1 heard I ran echo beside", idle, "-compiling 42")
	w.press("/jobs"+enter, "Background jobs")
	w.press("stop"+enter, "Job 1 is stopped.", "-1 job")
	w.quit()

	resume := regexp.MustCompile(`smol-agent (--session \S+)`).FindStringSubmatch(w.Screen())
	if resume == nil {
		t.Fatalf("it does not say how to go on:\n%s", w.Screen())
	}
	w = d.open(d.bare(strings.Fields(resume[1])...), 80, color.Black)
	w.see("m1 heard I ran", "custom/m1 · thinking off · bypass")
	w.press("/undo"+enter, "Removed notes.txt", "cannot be undone")
	w.press("hello"+enter, "❯ hello\n\nm1 heard", idle)
	d.holds(d.lastRequest().Last().Text, "the user has undone", "hello")
}

func TestAnotherProcessGoesOnInACopy(t *testing.T) {
	d := newDesk(t, byPrompt(nil))
	w := d.terminal()
	w.press("one"+enter, "m1 heard one", idle)
	_, errs := d.run(d.bare("-c", "-p", "two"), 0)
	d.holds(errs+d.lastRequest().Text(), "is open in another smol-agent", "m1 heard one")
	files, _ := filepath.Glob(filepath.Join(d.home.Dir, ".smol", "agent", "sessions", "*", "*.jsonl"))
	if len(files) != 2 {
		t.Errorf("files: %v", files)
	}
}

func TestPrintModeEndsAsItsCommandDid(t *testing.T) {
	d := newDesk(t, nil)
	if out, errs := d.run(d.agent("-p", "!echo failing; exit 3"), 3); out != "failing\n" || errs != "" {
		t.Errorf("stdout %q, stderr %q", out, errs)
	}
}

func TestPrintModeSaysThatItWaitsForASilentPipe(t *testing.T) {
	d := newDesk(t, byPrompt(nil))
	cmd := d.agent("-p", "hello")
	input, _ := cmd.StdinPipe()
	errs, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	said := make([]byte, 200)
	n, _ := errs.Read(said)
	d.holds(string(said[:n]), "Waiting for the end of stdin")
	if input.Close() != nil || cmd.Wait() != nil {
		t.Error("it did not go on")
	}
}

func TestAKilledAgentLeavesNothingBehind(t *testing.T) {
	d := newDesk(t, model.Steps(model.Use("bash", object{"command": "sleep 1000 & echo $! > pid; wait"})))
	d.put("temporary/.keep", "")
	temporary := filepath.Join(d.home.Dir, "temporary")
	d.home.Env = append(d.home.Env, "TMPDIR="+temporary)
	cmd := d.agent("--mode", "bypass", "-p", "Go.")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually := func(what string, holds func() bool) {
		for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("never: " + what)
			}
		}
	}
	entries := func() int {
		listed, _ := os.ReadDir(temporary)
		return len(listed)
	}
	hasFolder := func() bool { return entries() == 2 || runtime.GOOS == "darwin" } // which has it in /tmp
	eventually("the command runs", func() bool { return strings.HasSuffix(d.get("shop/pid"), "\n") && hasFolder() })
	pid, _ := strconv.Atoi(strings.TrimSpace(d.get("shop/pid")))
	if cmd.Process.Kill() != nil || cmd.Wait() == nil {
		t.Fatal("the agent was not killed")
	}
	eventually("the command and the folder are gone", func() bool {
		status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status") // In a container nobody may collect an orphan.
		return (syscall.Kill(pid, 0) != nil || strings.Contains(string(status), "zombie")) && entries() == 1
	})
}
