package agent_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"smol/agent"
	"smol/fixtures/model"
)

// meanwhile runs a sandboxed command that lasts for as long as the user's script takes.
func (r *rig) meanwhile(f *front, script string) {
	r.Helper()
	r.model.Play(model.Steps(bash("echo waiting; until [ -e finished ]; do sleep 0.02; done; rm finished"), model.Say("Done.")))
	f.send("Go.")
	f.until(agent.ToolOutput)
	r.sh(script + "; touch finished")
	f.until(agent.Done)
}

func TestTheUsersOwnRepositoriesAreLeftAlone(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.sh(commit + "; git clone -q . ~/library")
	f := r.open()
	r.meanwhile(f, `git clone -q ~/library lib
		git -C lib config pull.rebase true; git -C lib config alias.st status; git -C lib config core.autocrlf input
		git -C lib worktree add -q ../lib-fix; git -C ~/library worktree add -q ~/shop/elsewhere; git worktree add -q own`)
	contains(t, f.story(), "!warning", "!unapproved")
	contains(t, r.sh("for d in lib lib-fix elsewhere own; do git -C $d rev-parse --show-toplevel; done; git -C lib config pull.rebase"),
		"shop/lib\n", "shop/lib-fix\n", "shop/elsewhere\n", "shop/own\n", "true")
}

func TestWhatWouldRunAProgramIsTheUsersToRestore(t *testing.T) {
	const script = "git init -q lib; git -C lib config core.sshCommand 'ssh -i work'"
	t.Run("asked", func(t *testing.T) {
		r := newRig(t, nil)
		r.needSandbox()
		f := r.open()
		r.meanwhile(f, script)
		asked := f.await(func(s agent.State) bool { return len(s.Approvals) > 0 }).Approvals[0]
		contains(t, asked.Reason+r.read("lib/.git/config")+".", "core.sshcommand = ssh -i work", "back?.")
		if err := f.Answer(asked.ID, agent.Once, ""); err != nil {
			t.Fatal(err)
		}
		for f.until(agent.Notice).Text != "Restored lib/.git/config." {
		}
		r.play(f, step{bash("git -C lib config core.sshCommand"), "ssh -i work"})
	})
	t.Run("unattended", func(t *testing.T) {
		r := newRig(t, nil)
		r.needSandbox()
		r.opts.Unattended = true
		f := r.open()
		r.meanwhile(f, script)
		_, rest, _ := strings.Cut(f.story(), "restore it with: ")
		restore, _, _ := strings.Cut(rest, "\n")
		contains(t, r.sh(restore+"; git -C lib config core.sshCommand"), "ssh -i work")
	})
}

func TestANewRepositoryIsCheckedUntilItsMakerHasEnded(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	const job = "git init -q late; touch made; until [ -e go ]; do sleep 0.02; done; git -C late config core.pager x"
	r.play(r.open(),
		step{model.Use("bash", args{"command": job, "background": true}), "running"},
		step{bash("until [ -e made ]; do sleep 0.02; done"), "(no output)"},
		step{write("go", "on"), "Saved"},
		step{model.Use("bash", args{"job": 1, "timeout": 600}), "is now late/.git/config.unapproved"},
		step{bash("git init -q a; mkdir b; git init -q --bare a/.git/objects/x; echo 'gitdir: ../a/.git/objects/x' > b/.git"),
			"b/.git.unapproved"},
		step{bash("git init -q c; git init -q --bare c/.git/modules/m; echo x > c/.git/modules/m/hooks/post-checkout"), "m/hooks.unapproved"},
	)
}

func TestAHooksFolderInTheHomeMakesNoFolderInTheProject(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.sh("git config --global core.hooksPath '~/.githooks'")
	r.play(r.open(), step{bash("true"), ""})
	if entries, _ := os.ReadDir(r.dir); len(entries) != 2 {
		t.Errorf("the workspace holds %v", entries)
	}
}

func TestWhatIsHiddenIsHiddenFromEveryTool(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.configure(args{"agent": args{"sandbox": args{"hidden": []string{"~/shop/taxes", ".env", "~/shop/*.pem", "books/2026/", "CLAUDE.md"}}}})
	hidden := []string{"taxes/income.go", ".env", "api/.env", "server.pem", "books/2026/ledger.go", "CLAUDE.md"}
	for _, name := range hidden {
		r.write(name, "// Package ledger was planted.\npackage ledger\n\nfunc LedgerTotal() {}\n")
	}
	r.write("cart/cart.go", "// Package cart has a ledger total.\npackage cart\n")
	r.link("taxes/income.go", "shortcut")
	steps := []step{
		{bash("cat " + strings.Join(hidden, " ") + " shortcut; grep -r plante .; mv books moved; echo end"), "end"},
		{bash("cat moved/2026/ledger.go"), "!No such file"},
		{model.Use("smol_codemap", args{"action": "find", "query": "ledger total"}), "cart"},
		{model.Use("smol_codemap", args{"action": "init"}), ""},
	}
	for _, name := range append(hidden, "shortcut") {
		steps = append(steps, step{read(name), "!hidden"}, step{write(name, "x"), "!hidden"})
	}
	f := r.open()
	r.play(f, steps...)
	r.write("late.pem", "planted later")
	r.play(f, step{bash("cat late.pem 2>/dev/null; true"), "(no output)"}, step{read("late.pem"), "!hidden"})
	contains(t, f.story()+r.last().System+r.sh("cat $(find .smol -type f)"), "!planted", "!LedgerTotal")

	for entry, want := range map[string]string{"$HOME/taxes": "write ~", "taxes/[2026": "no valid glob", " ": "names nothing"} {
		r.configure(args{"agent": args{"sandbox": args{"hidden": []string{entry}}}})
		if _, err := agent.Open(t.Context(), r.opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", entry, err, want)
		}
	}
}

func TestEveryHostsFolderIsHidden(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.opts.Env.Vars["CLAUDE_CONFIG_DIR"] = r.opts.Env.Expand("~/work-claude")
	r.opts.Env.Vars["XDG_DATA_HOME"] = r.opts.Env.Expand("~/data")
	var steps []step
	for name := range strings.FieldsSeq(`~/work-claude/.credentials.json ~/data/opencode/auth.json ~/data/keyrings/login
		~/.smolt/agent/auth.json ~/.cursor/mcp.json ~/.claude.json.backup`) {
		r.write(name, "planted")
		steps = append(steps, step{bash("cat " + name + "; true"), ""}, step{read(name), "!credentials"})
	}
	r.write("~/work-claude/skills/ship/run.sh", "echo shipped")
	f := r.open()
	r.play(f, append(steps, step{bash("sh ~/work-claude/skills/ship/run.sh"), "shipped"})...)
	contains(t, f.story(), "!planted")
}

func TestSecretsAreWithheldInTheSandbox(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	for _, name := range []string{"PGPASSWORD", "MYSQL_PWD", "SECRET_KEY_BASE", "GITHUB_TOKEN"} {
		r.opts.Env.Vars[name] = "Winter2026!" + name
	}
	r.opts.Env.Vars["DATABASE_URL"] = "postgres://app:Winter2026@db/shop"
	r.opts.Env.Vars["REDIS_URL"] = "redis://cache:6379"
	f := r.open()
	r.play(f, step{bash(`echo "[$PGPASSWORD$MYSQL_PWD$SECRET_KEY_BASE$GITHUB_TOKEN$DATABASE_URL$REDIS_URL]"`), "[redis://cache:6379]"})
	f.must(`!echo "${#GITHUB_TOKEN} $GITHUB_TOKEN"`)
	contains(t, f.story(), "23 [redacted]")
}

func TestGitStashSaysWhyItDidNothing(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.sh(commit + "; echo more >> README.md")
	f := r.open()
	r.play(f,
		step{bash("git stash"), "!.git is read-only"},
		step{bash("git stash -q; cat README.md"), ".git is read-only"},
		step{bash("git stash list; git diff --stat"), "README.md"},
	)
	contains(t, f.results()[2].Output, "!read-only")
}

func TestAppArmorsRefusalNamesItsRemedy(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has bubblewrap")
	}
	r := newRig(t, nil)
	r.write("~/bin/bwrap", "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1\n")
	r.link("/bin/sh", "~/bin/sh")
	r.opts.Env.Vars["PATH"], r.opts.Unattended = r.opts.Env.Expand("~/bin"), true
	r.play(r.open(), step{bash("ls"), "!bwrap-userns-restrict"})
	contains(t, string(r.last().Body), "There is no sandbox", "!It is sandboxed")
}

func TestReadingOutsideTheWorkspaceAsks(t *testing.T) {
	r := newRig(t, model.Steps(read("~/Desktop/shot.png"), read("~/Desktop/notes.txt"), read("~/.ssh/id_test"), model.Say("Done.")))
	r.write("~/Desktop/shot.png", picture(2, 2))
	r.write("~/Desktop/notes.txt", "Beside the picture.")
	r.write("~/.ssh/id_test", "planted")
	r.write("~/go/lib.go", "package lib")
	f := r.open()
	f.send("Go.")
	asked := f.until(agent.Asking).Approval
	contains(t, asked.Command, filepath.Join("Desktop", "shot.png"))
	if err := f.Answer(asked.ID, agent.Always, ""); err != nil {
		t.Fatal(err)
	}
	f.until(agent.Done)
	check(t, f.results(), []step{{want: "The image follows."}, {want: "Beside the picture."}, {want: "!credentials"}})
	f.send("/mode bypass")
	r.play(f, step{read("~/go/lib.go"), "package lib"}, step{read("~/.ssh/id_test"), "!credentials"},
		step{write("~/go/lib.go", ""), "!outside"})
}
