package workspace

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"smol/internal/config"
)

func TestEditIsLiteralAndKeepsLineEnds(t *testing.T) {
	for _, c := range []struct{ content, old, with, want string }{
		{"a.b a+b\n", "a+b", "$1 \\n", "a.b $1 \\n\n"},
		{"one\r\ntwo\r\n", "one\ntwo", "1\n2\n3", "1\r\n2\r\n3\r\n"},
		{"one\r\ntwo\r\n", "two", "2\n3", "one\r\n2\r\n3\r\n"},
		{"a\nb\nc\r\nd\ne\n", "c\nd", "C\nD", "a\nb\nC\r\nD\ne\n"},
		{"\uFEFFna\xefve\nend", "end", "", "\uFEFFna\xefve\n"},
	} {
		if got, err := replace(c.content, c.old, c.with, false); got != c.want || err != nil {
			t.Errorf("in %q: got %q, %v; want %q", c.content, got, err, c.want)
		}
	}
	for old, want := range map[string]string{"": "empty", "x": "not in the file", "a": "2 times"} {
		if _, err := replace("a a", old, "b", false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("replacing %q: got %v, want %q", old, err, want)
		}
	}
}

func TestLineEndsDoNotChangeWhatAnEditDoes(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab\né")), 1, 30, -1)
	rapid.Check(t, func(t *rapid.T) {
		old, with := text.Draw(t, "old"), text.Draw(t, "with")
		content := text.Draw(t, "before") + old + "\n" + text.Draw(t, "after")
		windows := strings.NewReplacer("\n", "\r\n").Replace
		want := strings.ReplaceAll(content, old, with)
		if got, _ := replace(content, old, with, true); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
		if got, _ := replace(windows(content), old, with, true); got != windows(want) {
			t.Fatalf("got %q, want %q", got, windows(want))
		}
	})
}

func scratch(t *testing.T) *Workspace {
	w, err := Open(config.Env{Home: t.TempDir(), Dir: t.TempDir(), Now: time.Now}, Policy{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAChangeMadeMeanwhileIsKept(t *testing.T) {
	w := scratch(t)
	change, err := w.Write("notes.txt", "the model's")
	if err != nil || os.WriteFile(filepath.Join(w.Root, "notes.txt"), []byte("the user's"), 0o600) != nil {
		t.Fatal(err)
	}
	err = w.Apply(t.Context(), change)
	if data, _ := w.Read("notes.txt"); err == nil || string(data) != "the user's" {
		t.Errorf("the file holds %q, after %v", data, err)
	}
}

func TestTheMacProfileHoldsNoPath(t *testing.T) {
	w := scratch(t)
	for _, dir := range []string{filepath.Join(w.Root, ".git"), filepath.Join(w.env.Home, ".ssh")} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	argv := w.seatbelt(Command{Access: Writable})
	profile := argv[len(argv)-3]
	for i := 2; argv[i-1] == "-D"; i += 2 {
		name, path, _ := strings.Cut(argv[i], "=")
		profile = strings.ReplaceAll(profile, `(subpath (param "`+name+`"))`, "<"+path+">")
		profile = strings.ReplaceAll(profile, `(literal (param "`+name+`"))`, "="+path)
	}
	allowed := strings.Index(profile, "(allow file-read* file-write* <"+w.Root+">)")
	denied := strings.Index(profile, "(deny file-write* <"+filepath.Join(w.Root, ".git")+">)")
	hidden := strings.Contains(profile, "(deny file-read* file-write* <"+resolve(filepath.Join(w.env.Home, ".ssh"))+">)")
	pinned := strings.Contains(profile, "(deny file-write-unlink ="+filepath.Dir(w.Root)+")")
	if allowed < 0 || denied < allowed || !hidden || !pinned || strings.Contains(argv[len(argv)-3], w.Root) {
		t.Errorf("the profile comes to:\n%s", profile)
	}
}

func TestOnWindowsTheShellIsGitsAndNotWSLs(t *testing.T) {
	w := scratch(t)
	program := func(path string) string {
		path = filepath.Join(w.env.Home, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o700)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	ending := map[bool]string{true: ".exe"}[runtime.GOOS == "windows"]
	launcher, git := program("System32/bash"+ending), program("Tools/Git/cmd/git"+ending)
	w.env.Vars = map[string]string{"PATH": filepath.Dir(launcher) + string(filepath.ListSeparator) + filepath.Dir(git)}
	if shell, err := w.findShell("windows"); err == nil {
		t.Errorf("found %s", shell)
	}
	w.env.Vars["PROGRAMFILES"] = filepath.Join(w.env.Home, "Program Files")
	for _, path := range []string{"Program Files/Git/bin/bash.exe", "Tools/Git/bin/bash.exe"} {
		want := program(path)
		if shell, err := w.findShell("windows"); shell != want {
			t.Errorf("found %s, %v; want %s", shell, err, want)
		}
	}
}

func TestALineReachesGitBashOutsideItsArguments(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs a bash that is not WSL's")
	}
	script, env := passLine("windows", "# A comment\n"+`echo 'a\\b "c" *' "[$SMOL_COMMAND]"; exit 3`)
	cmd := exec.Command(bash, "-c", script)
	cmd.Env = env
	if out, _ := cmd.Output(); string(out) != `a\\b "c" * []`+"\n" || cmd.ProcessState.ExitCode() != 3 || strings.Contains(script, `\`) {
		t.Errorf("got %q, %v", out, cmd.ProcessState)
	}
}

func TestOnlyASettingThatRunsAProgramCounts(t *testing.T) {
	for want, settings := range map[bool]string{
		false: `pull.rebase=true, core.fsmonitor=true, core.autocrlf=input, alias.lg=log --oneline --graph, protocol.version=2,
			submodule.lib.update=rebase, branch.main.mergeoptions=--no-ff, url.ssh://a.b/.insteadof=x, http.proxy=http://p, gpg.format=ssh`,
		true: `core.fsmonitor=./x, core.hookspath=h, alias.st=!x, alias.r=rebase -x ./x, alias.s=-c core.pager=x log, pager.log=x,
			credential.https://a.b.helper=x, includeif.gitdir:/.path=x, filter.a.smudge=x, diff.a.textconv=x, merge.a.driver=x,
			submodule.lib.update=!x, protocol.ext.allow=always, gpg.ssh.program=x, hook.a.command=x, sequence.editor=x`,
	} {
		for setting := range strings.SplitSeq(settings, ",") {
			if key, value, _ := strings.Cut(strings.TrimSpace(setting), "="); namesProgram(key, value) != want {
				t.Errorf("%s = %s should give %v", key, value, want)
			}
		}
	}
}
