package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"smol/fixtures/model"
	"smol/internal/config"
	"smol/internal/disk"
)

// A copy of this test program that is named bash.exe stands in for Git's, which does not run under Wine.
// It prints its command. For "sleep" it also starts a child that holds the file "held" open, and waits.
// With the argument "serve", the program is a smol server on stdio.
func init() {
	if env, _ := config.Process(); slices.Contains(os.Args, "serve") {
		env.Dir = os.Args[len(os.Args)-1]
		smol, _ := startServer(env)
		_ = server.ServeStdio(smol)
		os.Exit(0)
	}
	if filepath.Base(os.Args[0]) != "bash.exe" {
		return
	}
	switch line := os.Getenv("SMOL_COMMAND"); {
	case len(os.Args) == 1:
		_, _ = os.Create("held")
		time.Sleep(time.Hour)
	case line == "sleep":
		time.Sleep(time.Second) // The agent encloses a command just after its start.
		_ = exec.Command(os.Args[0]).Run()
	default:
		fmt.Println("ran", line)
	}
	os.Exit(0)
}

// newWindowsDesk needs no git, and has none of the machine's shells. Its workspace has a space and a letter outside ASCII.
func newWindowsDesk(t *testing.T, script model.Script) *desk {
	d := newEmptyDesk(t, script)
	d.put("Zoë's shop/.git/HEAD", "ref: refs/heads/main\n")
	d.dir = filepath.Join(d.home.Dir, "Zoë's shop")
	d.home.Env = append(d.home.Env, "PATH="+filepath.Join(os.Getenv("SYSTEMROOT"), "System32"), "PROGRAMFILES="+d.home.Dir)
	return d
}

func (d *desk) installBash() {
	self, _ := os.Executable()
	program, err := os.ReadFile(self)
	if err != nil {
		d.Fatal(err)
	}
	d.put("Git/bin/bash.exe", string(program))
}

// results runs print mode, and returns what the model got for each call.
func (d *desk) results(mode string, calls ...model.Reply) (texts []string) {
	d.Helper()
	d.model.Play(model.Steps(append(calls, model.Say("Done."))...))
	if answer, _ := d.run(d.agent("--mode", mode, "-p", "Go."), 0); answer != "Done.\n" {
		d.Fatalf("the answer is %q", answer)
	}
	requests := d.model.Requests()
	for _, result := range requests[len(requests)-1].Results() {
		texts = append(texts, result.Text)
	}
	return texts
}

func TestPrintModeOnWindowsTakesEverySpellingOfAPath(t *testing.T) {
	d := newWindowsDesk(t, nil)
	d.put("Zoë's shop/src/cart.go", "package cart\r\n\r\nconst a = 1\r\nconst b = 1\r\n")
	file := filepath.Join(d.dir, "src", "cart.go")
	fromTop := file[len("C:"):]
	inGitBash := "/" + strings.ToLower(file[:1]) + filepath.ToSlash(fromTop)
	spellings := []string{`src\cart.go`, fromTop, inGitBash, `\\?\` + file, strings.ToUpper(file)}
	calls := []model.Reply{model.Use("read", object{"path": file})}
	for i, path := range spellings {
		before, after := fmt.Sprintf("a = %d\nconst b", i+1), fmt.Sprintf("a = %d\nconst b", i+2)
		calls = append(calls, model.Use("edit", object{"path": path, "old_string": before, "new_string": after}))
	}
	results := d.results("edit", calls...)
	if got := d.get("Zoë's shop/src/cart.go"); got != "package cart\r\n\r\nconst a = 6\r\nconst b = 1\r\n" {
		t.Errorf("the file holds %q, after %q", got, results)
	}

	for path, want := range map[string]string{
		`docs\new.md`: "Saved docs/new.md", "/x/out.txt": "outside", `\x\out.txt`: "outside", "nul": "outside", "src/cart.go:stream": "outside",
		`.GIT\config`: "git's own", `.git.\config`: "git's own", `~\.SSH\config`: "credentials",
	} {
		d.holds(d.results("edit", model.Use("write", object{"path": path, "content": "x"}))[0], want)
	}
}

func TestPrintModeOnWindowsRemembersAndFindsItsPast(t *testing.T) {
	d := newWindowsDesk(t, nil)
	d.results("edit",
		model.Use("write", object{"path": "cents.go", "content": "package shop\n\nfunc RoundCents() {}\n"}),
		model.Use("memory", object{"action": "add", "content": "Prices round half up."}),
	)
	results := d.results("edit",
		model.Use("session_search", object{"query": "RoundCents", "scope": "project"}),
		model.Use("smol_codemap", object{"action": "find", "query": "RoundCents"}),
	)
	d.holds(results[0], `~\Zoë's shop`)
	d.holds(results[1], "cents.go")
	d.holds(d.model.Requests()[len(d.model.Requests())-1].System, "Prices round half up.")
}

func TestPrintModeOnWindowsStartsAnExtensionThatIsABatchFile(t *testing.T) {
	d := newWindowsDesk(t, nil)
	self, _ := os.Executable()
	d.put("My Tools/second.cmd", `@"`+self+`" %*`+"\r\n")
	d.put(".smol/config.json", `{"mcpServers": {"second": {"command": "~/My Tools/second.cmd", "args": ["serve", "${workspace}"]}}}`)
	d.put("Zoë's shop/cents.go", "package shop\n\nfunc RoundCents() {}\n")
	d.holds(d.results("bypass", model.Use("second_smol_codemap", object{"action": "find", "query": "RoundCents"}))[0], "cents.go")
}

func TestPrintModeOnWindowsRunsCommandsInGitBash(t *testing.T) {
	d := newWindowsDesk(t, nil)
	echo := model.Use("bash", object{"command": `echo 'a\\b é'`})
	d.holds(d.results("edit", echo)[0], "install Git for Windows")
	if told := string(d.model.Requests()[0].Body); strings.Contains(told, "sandboxed:") || !strings.Contains(told, "There is no sandbox") {
		t.Errorf("the model is told %s", told)
	}

	d.installBash()
	d.holds(d.results("edit", echo)[0], "there is no sandbox for windows", "--mode bypass")
	d.holds(d.results("bypass", echo)[0], `ran echo 'a\\b é'`)
}

func TestPrintModeOnWindowsEndsACommandsChildren(t *testing.T) {
	d := newWindowsDesk(t, nil)
	d.installBash()
	held := filepath.Join(d.dir, "held")
	await := func(done func() bool) bool {
		for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
			if done() {
				return true
			}
		}
		return false
	}
	d.model.Play(func(q model.Request) model.Reply {
		switch len(q.Results()) {
		case 0:
			return model.Use("bash", object{"command": "sleep", "background": true})
		case 1:
			await(func() bool { return disk.Exists(held) })
			return model.Use("bash", object{"job": 1, "stop": true})
		}
		return model.Say(fmt.Sprint(await(func() bool { return os.Remove(held) == nil })))
	})
	if answer, _ := d.run(d.agent("--mode", "bypass", "-p", "Go."), 0); answer != "true\n" {
		t.Error("the child still holds its file")
	}
}
