package agent_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"smol/agent"
	"smol/fixtures/model"
	"smol/fixtures/system"
)

func (r *rig) link(target, name string) {
	r.Helper()
	system.Link(r.T, target, r.opts.Env.Expand(name))
}

// shareGoCache spares a scratch home from compiling the standard library.
func (r *rig) shareGoCache() {
	r.Helper()
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		r.Fatal(err)
	}
	r.opts.Env.Vars["GOCACHE"], r.opts.Env.Vars["GOTOOLCHAIN"] = strings.TrimSpace(string(cache)), "local"
}

func TestFileToolsStayInside(t *testing.T) {
	r := newRig(t, nil)
	r.write("~/notes.txt", "private")
	r.write("~/.agents/skills/release/SKILL.md", "---\nname: release\ndescription: Ship it\n---\nSee steps.md.\n")
	r.write("~/.agents/skills/release/steps.md", "Tag, then build.")
	r.opts.Unattended = true
	r.link("..", "up")
	r.link("../planted", "dangling")
	r.link("../../../notes.txt", "~/.agents/skills/release/leak")
	r.play(r.open(),
		step{model.Use("read", args{"path": "../notes.txt"}), "!outside the workspace"},
		step{model.Use("read", args{"path": "up/notes.txt"}), "!outside the workspace"},
		step{write("~/planted", "x"), "!outside the workspace"},
		step{write("dangling", "x"), "!outside the workspace"},
		step{model.Use("read", args{"path": "~/.agents/skills/release/steps.md"}), "Tag, then build."},
		step{model.Use("read", args{"path": "~/.agents/skills/release/leak"}), "!outside the workspace"},
		step{write("~/.agents/skills/release/steps.md", "x"), "!outside the workspace"},
		step{write(filepath.Join(r.dir, "new/deep/file.txt"), "x"), "Saved new/deep/file.txt"},
		step{model.Use("read", args{"path": "new"}), "deep/"},
		step{model.Use("smol_wiki", args{"kind": "memory", "entry": "Pinned here.", "project": r.opts.Env.Home}), ".smol/wiki"},
	)
	contains(t, r.read(".smol/wiki/memory.md"), "Pinned here.")
	contains(t, r.last().System, "release: Ship it")
}

func TestReadOnlyMode(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.opts.Mode = agent.ReadOnly
	r.play(r.open(),
		step{write("new.txt", "x"), "!mode is ro"},
		step{model.Use("memory", args{"action": "add", "content": "x"}), "!mode is ro"},
		step{model.Use("memory", args{"action": "read", "operations": []args{{"action": "add", "content": "x"}}}), "!mode is ro"},
		step{model.Use("smol_codemap", args{"action": "init"}), "!mode is ro"},
		step{model.Use("task", args{"role": "coder", "prompt": "x"}), "!mode is ro"},
		step{model.Use("memory", args{"action": "read"}), ""},
		step{bash("cat README.md; touch new.txt"), "!A shop."},
		step{model.Use("bash", args{"command": "touch new.txt", "unsandboxed": true}), "!mode is ro"},
	)
	if entries, _ := os.ReadDir(r.dir); len(entries) != 2 {
		t.Errorf("the workspace holds %v", entries)
	}
}

func TestHomeIsNoWorkspaceToWriteIn(t *testing.T) {
	r := newRig(t, nil)
	r.write("~/.ssh/id_test", "planted")
	r.opts.Env.Dir = r.opts.Env.Home
	r.play(r.open(), step{write(".bashrc", "x"), "!mode is ro"}, step{model.Use("read", args{"path": ".ssh/id_test"}), "!credentials"})
}

func TestTheSandbox(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.shareGoCache()
	var reached atomic.Bool
	handler := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	outside := httptest.NewServer(handler)
	defer outside.Close()
	socket, err := net.Listen("unix", r.opts.Env.Expand("~/s"))
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	r.write("~/.ssh/id_test", "planted credential")
	r.write("~/.smol/memories/USER.md", "planted memory")
	r.write("~/.env", "OTHER=planted above")
	r.write("~/.smol/.env", "OTHER=planted key")
	r.write("~/.claude/skills/ship/run.sh", "echo shipped")
	r.write("~/diary/today", "planted by the user")
	r.write("~/shared/log", "")
	r.configure(args{"agent": args{"sandbox": args{"hidden": []string{"~/diary"}, "writable": []string{"~/shared"}}}})
	r.write("go.mod", "module shop\n\ngo 1.22\n")
	r.write("shop_test.go", `package shop

import ("net"; "os"; "strings"; "testing")

func TestOwnServer(t *testing.T) {
	own, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil { _, err = net.Dial("tcp", own.Addr().String()) }
	if err != nil { t.Fatal(err) }
}

func TestDial(t *testing.T) {
	network, address, _ := strings.Cut(os.Getenv("TO"), " ")
	if _, err := net.Dial(network, address); err != nil { t.Fatal("no connection") }
}
`)
	steps := []step{
		{bash("echo inside > made.txt && echo kept > $TMPDIR/note"), ""},
		{bash("cat $TMPDIR/note"), "kept"},
		{bash("echo outside > ~/escaped.txt"), "!unsandboxed"},
		{bash("cat ~/.ssh/id_test"), "!id_test"},
		{bash("cat ~/.smol/memories/USER.md"), "!USER.md"},
		{bash("cat ~/.env ~/.smol/.env ~/diary/today; true"), ""},
		{bash("sh ~/.claude/skills/ship/run.sh | tee ~/shared/log"), "shipped"},
		{bash("go test -vet=off -run OwnServer"), "ok"},
		{bash(fmt.Sprintf("TO='unix %s' go test -vet=off -run Dial", socket.Addr())), "!no connection"},
	}
	if runtime.GOOS == "linux" { // macOS has one loopback for all
		steps = append(steps, step{bash(fmt.Sprintf("TO='tcp %s' go test -vet=off -run Dial", outside.Listener.Addr())), "!no connection"})
	}
	f := r.open()
	r.play(f, steps...)
	contains(t, f.story(), "!planted")
	if r.read("made.txt") != "inside\n" || r.read("~/escaped.txt") != "" || reached.Load() {
		t.Error("the sandbox let the wrong things through")
	}
}

func TestGitsHooksAndConfigChangeOnlyWhenAsked(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.opts.Unattended = true
	r.write(".git/config", r.read(".git/config")+"[core]\n\thooksPath = hooks\n[include]\n\tpath = ../team.cfg\n")
	r.write("team.cfg", "[user]\n\tname = Team\n")
	r.write("vendor/lib/.git/config", "")
	r.link(".git", "alias")
	r.write("push.sh", "")
	r.write(".git/hooks/keep", "")
	r.link("../../push.sh", ".git/hooks/pre-push")
	steps := []step{{read("team.cfg"), "Team"}}
	const guarded = ".git/hooks/pre-commit .git/config .git/commondir alias/config hooks/pre-commit team.cfg push.sh vendor/lib/.git/config"
	for path := range strings.FieldsSeq(guarded) {
		steps = append(steps, step{bash("echo x > " + path), "!" + path}, step{write(path, "x"), "!needs approval"})
	}
	r.play(r.open(), append(steps, step{bash("mv .git old"), "!.git"}, step{bash("git status --short"), "README.md"})...)
}

func TestRepositoriesAreGuardedHoweverTheyCameThere(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.write(".git/config", r.read(".git/config")+"[core]\n\thooksPath = tools/git/hooks\n")
	f := r.open()
	r.play(f, step{bash("true"), ""})
	f.must("!git init -q a/b/c/d/e && echo own > a/b/c/d/e/.git/hooks/pre-push && git init -q lib && git -C lib config core.hooksPath hooks")
	r.play(f,
		step{bash("echo x > a/b/c/d/e/.git/hooks/pre-push"), "!pre-push"},
		step{bash("echo x > lib/hooks/pre-push"), "!pre-push"},
		step{bash("mv tools old"), "!tools"},
		step{bash("mv a z || ln -s a z"), ""}, // macOS refuses the move.
		step{bash("echo x > z/b/c/d/e/.git/config"), "!config"},
		step{bash("git init -q plain && git -C plain config user.name Shop"), "(no output)"},
		step{bash("git -C plain config core.pager x"), "!config"},
		step{bash("git init -q made && echo x > made/.git/hooks/pre-commit"), "is now made/.git/hooks.unapproved"},
		step{bash("git init -q set && git -C set config core.fsmonitor x && chmod a-w set/.git"), "is now set/.git/config.unapproved"},
		step{bash("git init -q --separate-git-dir store linked"), "is now linked/.git.unapproved"},
	)
	contains(t, r.read("z/b/c/d/e/.git/hooks/pre-push")+r.read("made/.git/hooks/pre-commit")+r.read("set/.git/config")+".", "own\n.")
}

func TestTheHooksOfAnEnclosingRepositoryAreGuarded(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.write(".git/config", r.read(".git/config")+"[core]\n\thooksPath = site/.husky/_\n")
	r.write("site/.smol/smol.json", "{}")
	r.opts.Env.Dir, r.opts.Unattended = filepath.Join(r.dir, "site"), true
	r.play(r.open(), step{bash("echo x > .husky/pre-commit"), "!pre-commit"}, step{write(".husky/pre-commit", "x"), "!needs approval"})
}

func TestApprovals(t *testing.T) {
	outside := model.Use("bash", args{"command": "echo once more >> ~/log", "unsandboxed": true})
	r := newRig(t, model.Steps(outside, outside, outside, read("."), outside, write("hooks/pre-push", "exit 0\n"), model.Say("Done.")))
	r.write(".git/config", r.read(".git/config")+"[core]\n\thooksPath = hooks\n")
	f := r.open()
	f.send("Go.")
	for _, decision := range []agent.Decision{agent.Deny, agent.Once, agent.Always} {
		a := f.until(agent.Asking).Approval
		if a.Command != "echo once more >> ~/log" || len(f.State().Approvals) != 1 {
			t.Fatalf("approval: %+v", a)
		}
		if f.Answer(a.ID, "maybe", "") == nil || f.Answer(a.ID, decision, "not yet") != nil || f.Answer(a.ID, decision, "") == nil {
			t.Fatal("an approval takes exactly one valid answer")
		}
	}
	contains(t, f.until(agent.Asking).Approval.Diff, "+++ b/hooks/pre-push", "+exit 0")
	f.Abort()
	f.until(agent.Done)
	contains(t, f.story(), "the user said no: not yet")
	if got := strings.Count(r.read("~/log"), "\n"); got != 3 || r.read("hooks/pre-push") != "" || len(f.State().Approvals) > 0 {
		t.Errorf("the command ran %d times; state %+v", got, f.State())
	}
}

func TestACallsTimeLeavesOutTheWaitForApproval(t *testing.T) {
	outside := model.Use("bash", args{"command": "echo ran", "unsandboxed": true})
	r := newRig(t, model.Steps(outside, model.Say("Done.")))
	var minutes atomic.Int64
	start := time.Now()
	r.opts.Env.Now = func() time.Time { return start.Add(time.Duration(minutes.Load()) * time.Minute) }
	f := r.open()
	f.send("Go.")
	a := f.until(agent.Asking).Approval
	minutes.Add(5)
	if err := f.Answer(a.ID, agent.Once, ""); err != nil {
		t.Fatal(err)
	}
	if call := f.until(agent.ToolEnd).Tool; call.Failed || call.Millis != 0 {
		t.Errorf("the clock moved only during the wait, yet the call is %+v", call)
	}
}

func TestNothingHidesInAnApproval(t *testing.T) {
	r := newRig(t, model.Steps(model.Use("bash", args{"command": "ls \x1b]0; touch x\a\r\u202e", "unsandboxed": true})))
	f := r.open()
	f.send("Go.")
	contains(t, f.until(agent.Asking).Approval.Command, `ls \x1b]0; touch x\a\r\u202e`)
}

func TestWithoutASandboxEveryCommandAsks(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only bubblewrap can be missing")
	}
	r := newRig(t, nil)
	r.write("bin/bwrap", "#!/bin/sh\n") // a project's own does not count
	r.link("/bin/sh", "~/sh")
	r.opts.Env.Vars["PATH"], r.opts.Unattended = filepath.Join(r.dir, "bin")+":"+r.opts.Env.Home, true
	r.play(r.open(), step{bash("ls"), "!nobody is there to give it. Every command asks, because there is no sandbox: install bubblewrap"})
}

func TestOurKeysAreNotInheritedOrShown(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	r.opts.Env.Vars["ANTHROPIC_API_KEY"], r.opts.Env.Vars["COPY"], r.opts.Env.Vars["EDITOR"] = "first-made-up-key", "first-made-up-key", "ed"
	r.write(".env", "PORT=80\nBRAVE_API_KEY=second-made-up-key\n")
	f := r.open()
	r.play(f,
		step{bash("echo \"[$ANTHROPIC_API_KEY$COPY$EDITOR]\""), "[ed]"},
		step{bash("cat .env"), "BRAVE_API_KEY=[redacted]"},
		step{model.Use("read", args{"path": ".env"}), "BRAVE_API_KEY=[redacted]"},
		step{write(".env", "PORT=81\nBRAVE_API_KEY=[redacted]\n"), "!would lose that key"},
		step{model.Use("edit", args{"path": ".env", "old_string": "80", "new_string": "81"}), "Saved"},
	)
	contains(t, fmt.Sprint(f.results(), string(r.last().Body), r.last().Header), "+PORT=81", "!made-up-key")
	contains(t, r.read(".env"), "second-made-up-key")
}

func TestCommandsAreBounded(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	f := r.open()
	r.play(f,
		step{model.Use("bash", args{"command": "sleep 1000 & echo $! > pid; echo started; wait", "timeout": 1}),
			"!started\nError: killed after 1 s"},
		step{bash("sleep 1000 & echo $! >> pid"), ""},
		step{bash(`for p in $(cat pid); do while ps -o stat= -p $p | grep -qv Z; do sleep 0.05; done; done; echo gone`), "gone"},
		step{bash("seq 1000000"), "999999\n1000000"},
		step{bash(`printf '\033[31mred\033[0m \377'; exit 3`), "!red \uFFFD\nCommand exited with code 3"},
	)
	if long := f.results()[3].Output; len(long) > 30_000 || !strings.HasPrefix(long, "1\n2\n") {
		t.Errorf("%d bytes, starting %.20q", len(long), long)
	}
}

func TestABackgroundServerCanBeReachedReadAndStopped(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.shareGoCache()
	r.write("server.go", `package main

import ("fmt"; "net"; "os")

func main() {
	l, _ := net.Listen("tcp", "127.0.0.1:0")
	os.WriteFile("port", fmt.Append(nil, l.Addr().(*net.TCPAddr).Port), 0o600)
	for { c, _ := l.Accept(); fmt.Println("served one"); fmt.Fprintln(c, "hello"); c.Close() }
}
`)
	const visit = "cat < /dev/tcp/127.0.0.1/$(cat port)"
	r.play(r.open(),
		step{model.Use("bash", args{"command": "go run server.go", "background": true}), "Job 1 is running"},
		step{bash("until [ -s port ]; do sleep 0.05; done; " + visit), "hello"},
		step{model.Use("bash", args{"job": 1}), "served one"},
		step{model.Use("bash", args{"job": "1", "stop": true}), "stopped"},
		step{bash("while " + visit + "; do sleep 0.05; done"), "refused"},
		step{model.Use("bash", args{"job": 2}), "!no job 2"},
	)
}

func TestAnImageReachesTheModel(t *testing.T) {
	for _, api := range []string{"anthropic", "chat", "responses", "gemini"} {
		t.Run(api, func(t *testing.T) {
			r := newRig(t, nil)
			r.opts.API = api
			r.write("shot.png", picture(2, 2))
			r.write("a.out", "\x7fELF\x00")
			r.play(r.open(), step{model.Use("read", args{"path": "a.out"}), "!not text"}, step{model.Use("read", args{"path": "shot.png"}), "image"})
			if r.last().Last().Images != 1 {
				t.Errorf("no image in %s", r.last().Body)
			}
		})
	}
}
