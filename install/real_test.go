//go:build hosts

package install_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

// These tests run real hosts from $SMOL_TEST_NODE_MODULES, with node on PATH,
// against a scripted model in a network namespace that has only loopback.
var (
	modules = os.Getenv("SMOL_TEST_NODE_MODULES")
	program string
)

var seven = []string{"web_search", "memory", "skill_manage", "session_search", "smol_codemap", "smol_wiki", "smol_plan"}

func TestMain(m *testing.M) {
	if err := withProgram(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withProgram(m *testing.M) error {
	if _, err := os.Stat(modules); err != nil {
		return fmt.Errorf("set SMOL_TEST_NODE_MODULES to the node_modules folder that holds the hosts: %w", err)
	}
	if err := isolate.Network(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "smol-hosts-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "smol")
	if out, err := exec.Command("go", "build", "-o", program, "smol/cmd/smol").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	m.Run()
	return nil
}

// A machine is a scratch home with the git project shop, some hosts and their model.
type machine struct {
	*testing.T
	home   *isolate.Home
	dir    string
	model  *model.Server
	agents map[string]*isolate.Agent
}

func newMachine(t *testing.T, hosts ...isolate.Host) *machine {
	m := &machine{T: t, model: model.Start(nil), agents: map[string]*isolate.Agent{}}
	t.Cleanup(m.model.Close)
	var err error
	m.home, err = isolate.NewHome(lingeringDir(t))
	m.check(err)
	m.dir = filepath.Join(m.home.Dir, "shop")
	m.write("shop/cart.go", "package shop\n\n// Checkout totals a cart.\nfunc Checkout() int { return 0 }\n")
	m.run("git", "init", "-q")
	for _, h := range hosts {
		m.agents[h.String()], err = h.Setup(m.home, modules, m.model.URL)
		m.check(err)
	}
	return m
}

// lingeringDir is t.TempDir for a folder that may still be written as the test ends: a server outlives
// its host by a moment, in which it indexes once more.
func lingeringDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "smol-hosts-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for try := 0; os.RemoveAll(dir) != nil && try < 50; try++ {
			time.Sleep(100 * time.Millisecond)
		}
	})
	return dir
}

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(name, content string) { m.check(m.home.Write(name, content)) }

func (m *machine) output(prepare func(context.Context) *exec.Cmd) string {
	m.Helper()
	ctx, cancel := context.WithTimeout(m.Context(), 90*time.Second)
	defer cancel()
	cmd := prepare(ctx)
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func (m *machine) smol(args ...string) string {
	m.Helper()
	return m.run(program, args...)
}

// failingDoctor returns the report of a doctor that finds a fault.
func (m *machine) failingDoctor() string {
	m.Helper()
	report, err := m.home.Command(m.Context(), m.dir, program, "doctor").CombinedOutput()
	if err == nil {
		m.Errorf("the doctor found no fault:\n%s", report)
	}
	return string(report)
}

func (m *machine) run(program string, args ...string) string {
	m.Helper()
	return m.output(func(ctx context.Context) *exec.Cmd { return m.home.Command(ctx, m.dir, program, args...) })
}

// session runs a host once, and returns the requests in which it offered tools.
func (m *machine) session(h isolate.Host, script model.Script, args ...string) []model.Request {
	m.Helper()
	m.model.Play(script)
	return m.turns(m.output(func(ctx context.Context) *exec.Cmd { return m.agents[h.String()].Ask(ctx, m.dir, args...) }))
}

// turns returns the requests that offered tools, since the script was set. out is what the host printed.
func (m *machine) turns(out string) (turns []model.Request) {
	m.Helper()
	for _, r := range m.model.Requests() {
		if len(r.Tools) > 0 {
			turns = append(turns, r)
		}
	}
	if turns == nil {
		m.Fatalf("the host offered the model no tools:\n%s", out)
	}
	return turns
}

// calls is a script that makes each call in turn, under the host's own name for the tool, and ends.
func calls(list ...model.Call) model.Script {
	return func(r model.Request) model.Reply {
		if len(r.Tools) == 0 || r.Step() >= len(list) {
			return model.Say("Finished.")
		}
		call := list[r.Step()]
		if tool, found := r.Tool(call.Name); found {
			call.Name, call.Namespace = tool.Name, tool.Namespace
		}
		return model.Reply{Calls: []model.Call{call}}
	}
}

type args = map[string]any

func last[T any](list []T) T { return list[len(list)-1] }

// holds checks how often a request's bytes hold a plain phrase.
func (m *machine) holds(r model.Request, phrase string, want int) {
	m.Helper()
	if got := strings.Count(string(r.Body), phrase); got != want {
		m.Errorf("the request holds %q %d times, want %d", phrase, got, want)
	}
}

func (m *machine) contains(text string, phrases ...string) {
	m.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			m.Errorf("%q is not in:\n%.3000s", phrase, text)
		}
	}
}

// offers checks that a request offers each tool, or none of them.
func (m *machine) offers(r model.Request, want bool, tools ...string) {
	m.Helper()
	for _, name := range tools {
		if _, got := r.Tool(name); got != want {
			m.Errorf("%s is offered: %v, want %v", name, got, want)
		}
	}
}
