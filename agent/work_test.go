package agent_test

import (
	"os"
	"strings"
	"testing"

	"smol/agent"
	"smol/fixtures/model"
)

func TestAFileMustBeReadBeforeItChanges(t *testing.T) {
	r := newRig(t, nil)
	r.write("notes.txt", "one\ntwo\nthree\n")
	f := r.open()
	r.play(f,
		step{write("notes.txt", "mine"), "!have not read"},
		step{edit("notes.txt", "one", "1"), "!have not read"},
		step{model.Use("read", args{"path": "./notes.txt", "limit": 1}), "one"},
		step{write("notes.txt", "mine"), "!Read on with offset=2"},
		step{edit("notes.txt", "one", "1"), "Saved"},
		step{model.Use("read", args{"path": "notes.txt", "offset": 2}), "three"},
		step{write("notes.txt", "1\n2\n"), "Saved"},
		step{write("new.txt", "a"), "Saved"},
		step{edit("new.txt", "a", "b"), "Saved"},
	)
	r.write("notes.txt", "1\n2\nthe user's\n")
	f = r.restart(f)
	r.play(f, step{write("notes.txt", "mine"), "!has changed since"}, step{edit("notes.txt", "2", "two"), "!has changed since"},
		step{edit("new.txt", "b", "c"), "Saved"})

	// A write in the same reply as the read was composed without seeing the file.
	r.model.Play(model.Steps(together(read("notes.txt"), write("notes.txt", "mine")), edit("notes.txt", "2", "two"), model.Say("Done.")))
	f.must("Again.")
	if got := r.read("notes.txt"); got != "1\ntwo\nthe user's\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestAFileIsKnownByWhereItsNameLeads(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	r.write("notes.txt", "one\n")
	r.link("notes.txt", "shortcut.txt")
	r.write("types/cart.ts", "the user's")
	r.write("@types/shop.ts", "")
	r.play(r.open(),
		step{read("@README.md"), "A shop."},
		step{read("types/cart.ts"), ""},
		step{write("@types/cart.ts", "mine"), "Saved @types/cart.ts"},
		step{write("shortcut.txt", "mine"), "!have not read notes.txt"},
		step{read("shortcut.txt"), "one"},
		step{edit("~/shop/docs/../notes.txt", "one", "1"), "Saved"},
		step{bash("echo two >> shortcut.txt"), ""},
		step{write("notes.txt", "mine"), "!has changed since"},
	)
}

func TestWriteLosesNoTextThatTheModelHasNotSeen(t *testing.T) {
	r := newRig(t, nil)
	long := strings.Repeat("word ", 500)
	r.write("essay.md", "# Title\n"+long+"the end\n")
	r.write("list.txt", "a\nb\nc\nd\ne\n")
	f := r.open()
	r.play(f,
		step{read("essay.md"), "word…"},
		step{edit("essay.md", "Title", "Essay"), "Saved"},
		step{write("essay.md", "mine"), "!too long"},
		step{write("own.md", long), "Saved"}, step{read("own.md"), ""}, step{write("own.md", "short"), "Saved"},

		step{model.Use("read", args{"path": "list.txt", "limit": 2}), "b"},
		step{edit("list.txt", "a\nb\n", ""), "Saved"},
		step{model.Use("read", args{"path": "list.txt", "offset": 3}), "e"},
		step{write("list.txt", "e\n"), "!offset=1"},
		step{read("list.txt"), "c"},
	)
	r.play(f)
	r.model.Play(inTurn(model.Say("A summary.")))
	f.must("/compact")
	r.model.Play(inTurn(write("list.txt", "from memory"), edit("list.txt", "c", "C"), write("list.txt", "from memory"), model.Say("Done.")))
	f.must("Go on.")
	if got := r.read("list.txt"); got != "C\nd\ne\n" {
		t.Errorf("after a compaction the file holds %q", got)
	}
}

func TestAnEditKeepsTheFilesEncoding(t *testing.T) {
	r := newRig(t, nil)
	r.write("latin.txt", "caf\xe9 = 1\n")
	r.write("wide.txt", "\xff\xfea\x00\r\x00\n\x00")
	r.play(r.open(),
		step{read("latin.txt"), "= 1"},
		step{edit("latin.txt", "1", "é"), "!mix two encodings"},
		step{write("latin.txt", "caf\uFFFD = 2\n"), "!not UTF-8"},
		step{edit("latin.txt", "1", "2"), "Saved"},
		step{read("wide.txt"), "1\ta"},
		step{edit("wide.txt", "a", "é\nb"), "Saved"},
	)
	if got := r.read("latin.txt") + r.read("wide.txt"); got != "caf\xe9 = 2\n\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00" {
		t.Errorf("the files hold %q", got)
	}
}

func (f *front) output(input string) string {
	f.t.Helper()
	f.send(input)
	return f.until(agent.Output).Text
}

func TestUndoTakesBackATurn(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	const crlf = "\uFEFFa\r\nb\r\n"
	r.write("a.txt", crlf)
	r.write("b.txt", "b")
	f := r.open()
	f.refuses("/undo", "no write or edit")
	r.play(f, step{write("first.txt", "1"), "Saved"})
	r.play(f,
		step{read("a.txt"), ""}, step{edit("a.txt", "a", "x"), "Saved"}, step{edit("a.txt", "b", "y"), "Saved"},
		step{read("b.txt"), ""}, step{write("b.txt", "the model's"), "Saved"},
		step{write("new/c.txt", "c"), "Saved"},
		step{bash("touch made"), ""},
	)
	r.write("b.txt", "the model's, and the user's")

	f = r.restart(f)
	report := f.output("/undo")
	contains(t, report, "Restored `a.txt`", "Left `b.txt` as it is: it has changed since",
		"Removed `new/c.txt`", "`bash touch made`", "!first")
	_, err := os.Stat(r.opts.Env.Expand("new/c.txt"))
	if err == nil || r.read("a.txt") != crlf || r.read("b.txt") != "the model's, and the user's" {
		t.Errorf("a.txt holds %q and b.txt %q", r.read("a.txt"), r.read("b.txt"))
	}
	_, copied, _ := strings.Cut(report, "before the turn is in `")
	if copied, _, _ := strings.Cut(copied, "`"); r.read(copied) != "b" {
		t.Errorf("no copy at %s", copied)
	}
	r.play(f, step{edit("a.txt", "a", "x"), "!has changed since"}, step{bash("true"), ""})
	contains(t, r.last().Text(), "the user has undone")

	f.send("/fork here")
	earlier := f.send("/undo")
	contains(t, earlier.Ask.Text+r.read("first.txt"), "wrote first.txt", "`bash true`.1")
	contains(t, f.output(pick(t, earlier, "Undo").Input), "Removed `first.txt`")
	f.refuses("/undo", "no write or edit")
}

func TestUndoKeepsAChangeMadeDuringTheTurn(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	r.write("a.txt", "one\n")
	f := r.open()
	r.play(f, step{read("a.txt"), ""}, step{edit("a.txt", "one", "1"), "Saved"}, step{bash("echo two >> a.txt"), ""},
		step{read("a.txt"), ""}, step{edit("a.txt", "two", "2"), "Saved"})
	contains(t, f.output("/undo")+r.read("a.txt"), "only as far back", "1\ntwo\n")
}

func TestUndoClaimsOnlyWhatItDid(t *testing.T) {
	r := newRig(t, nil)
	f := r.open()
	r.play(f, step{write("draft.txt", "a"), "Saved"})
	r.sh("rm draft.txt")
	contains(t, f.output("/undo"), "`draft.txt` was already", "!Restored")
}

func TestUndoCoversASubagent(t *testing.T) {
	r := newRig(t, model.Steps(read("README.md"), write("README.md", "Rewritten."), model.Say("Done.")))
	f := r.open()
	f.must("/smol-fast rewrite the readme")
	f.send("/undo")
	contains(t, r.read("README.md"), "A shop.")
}

// await waits for a state, also while the session is idle.
func (f *front) await(wanted func(agent.State) bool) agent.State {
	f.t.Helper()
	for range f.Watch(f.t.Context()) {
		if state := f.State(); wanted(state) {
			return state
		}
	}
	f.t.Fatal("the session closed")
	return agent.State{}
}

func TestARunningCommandShowsItsLastLines(t *testing.T) {
	const command = `printf '%s\n' 1 2 3 4 5 6 "$(cat key)"; printf '10%%\r90%%'; until [ -e finished ]; do sleep 0.02; done`
	r := newRig(t, model.Steps(bash(command), model.Say("Done.")))
	r.opts.Mode = agent.Bypass
	r.opts.Env.Vars["OPENAI_API_KEY"] = "our-own-made-up-key"
	r.write("key", "our-own-made-up-key")
	f := r.open()
	f.send("Go.")
	call := f.until(agent.ToolStart).Tool
	const want = "4\n5\n6\n[redacted]\n90%"
	for live := (agent.ToolUse{}); live.ID != call.ID || live.Output != want; {
		live = *f.until(agent.ToolOutput).Tool
	}
	late := <-f.Watch(t.Context())
	if live := late[len(late)-2]; live.Type != agent.ToolOutput || live.Tool.Output != want {
		t.Errorf("a front that attaches now gets %+v", live)
	}

	f.send("!echo beside")
	contains(t, f.until(agent.ToolEnd).Tool.Output, "beside")
	r.write("finished", "")
	f.until(agent.Done)
	contains(t, r.last().Last().Text, "I ran `echo beside`")
}

func TestBackgroundJobsCanBeSeenAndStopped(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	f := r.open()
	f.refuses("/jobs", "no background job")
	r.play(f, step{model.Use("bash", args{"command": "echo listening; touch up; sleep 1000", "background": true}), "Job 1 is running"},
		step{bash("until [ -e up ]; do sleep 0.02; done"), ""})
	if jobs := f.State().Jobs; len(jobs) != 1 || !strings.Contains(jobs[0].Command, "sleep 1000") {
		t.Fatalf("jobs: %v", jobs)
	}
	contains(t, f.output(pick(t, f.send("/jobs"), "Show 1").Input), "```\nlistening\n```")
	f.send(pick(t, f.send("/jobs"), "Stop 1").Input)
	if jobs := f.State().Jobs; len(jobs) != 0 {
		t.Errorf("jobs: %v", jobs)
	}
	r.play(f, step{model.Use("bash", args{"job": 1}), "has ended"})
}
