package agent_test

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"smol/agent"
	"smol/agent/workspace"
	"smol/fixtures/model"
	"smol/mcp"
)

type args = map[string]any

// A rig is a scratch home with a repository in it, and a scripted model.
type rig struct {
	*testing.T
	opts  agent.Options
	model *model.Server
	dir   string
}

func newRig(t *testing.T, script model.Script) *rig {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{T: t, model: model.StartStrict(script, func(objection string) { t.Error(objection) }), dir: filepath.Join(home, "shop")}
	t.Cleanup(r.model.Close)
	r.opts = agent.Options{
		BaseURL: r.model.URL + "/v1", Model: "m1", Context: 100_000,
		Env: agent.Env{
			Home: home, Dir: r.dir, Now: time.Now, HTTP: &http.Client{Transport: loopbackOnly{}},
			Vars: map[string]string{"HOME": home, "PATH": os.Getenv("PATH"), "SMOL_LOCAL_SERVERS": "none"},
		},
		Server: func(env agent.Env) (*server.MCPServer, io.Closer) {
			s := mcp.New(env, mcp.Options{Project: env.Dir, NoSnapshot: true})
			return s.MCP, s
		},
	}
	r.write("README.md", "A shop.\n")
	git := exec.Command("git", "init", "-q", r.dir)
	git.Env = r.opts.Env.Environ("HOME", "PATH")
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	return r
}

// loopbackOnly keeps a mistake in a test from reaching a real provider.
type loopbackOnly struct{}

func (loopbackOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	if !net.ParseIP(r.URL.Hostname()).IsLoopback() {
		return nil, errors.New("a test tried to reach " + r.URL.Host)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// write makes a file in the repository, or with ~/ in the home.
func (r *rig) write(name, content string) {
	r.Helper()
	path := r.opts.Env.Expand(name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) read(name string) string {
	data, _ := os.ReadFile(r.opts.Env.Expand(name))
	return string(data)
}

func (r *rig) configure(config args) {
	data, _ := json.Marshal(config)
	r.write("~/.smol/config.json", string(data))
}

func (r *rig) needSandbox() {
	r.Helper()
	w, err := workspace.Open(r.opts.Env, workspace.Policy{})
	if err == nil {
		defer w.Close()
		err = w.Sandbox()
	}
	if err != nil && os.Getenv("CI") == "true" && runtime.GOOS != "windows" {
		r.Fatal(err)
	} else if err != nil {
		r.Skip(err)
	}
}

// sh runs a script in the repository as its user would, beside the agent.
func (r *rig) sh(script string) string {
	r.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = r.opts.Env.Dir, r.opts.Env.Environ("HOME", "PATH")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

const commit = "git add -A; git -c user.name=Shop -c user.email=shop@example.com commit -qm start"

// restart closes a session and goes on with it, as a new run with no flags would.
func (r *rig) restart(f *front) *front {
	r.Helper()
	if err := f.Close(); err != nil {
		r.Fatal(err)
	}
	r.opts = agent.Options{Env: r.opts.Env, Server: r.opts.Server, Unattended: r.opts.Unattended, Resume: f.State().Session}
	return r.open()
}

// A front watches a session.
type front struct {
	*agent.Session
	t       *testing.T
	batches <-chan []agent.Event
	seen    []agent.Event
	next    int
}

func (r *rig) open() *front {
	r.Helper()
	s, err := agent.Open(r.Context(), r.opts)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() {
		if err := s.Close(); err != nil {
			r.Error(err)
		}
	})
	f := &front{Session: s, t: r.T, batches: s.Watch(r.Context())}
	f.until(agent.Changed)
	return f
}

// until reads events up to the next of a kind.
func (f *front) until(kind agent.Kind) agent.Event {
	f.t.Helper()
	for {
		for f.next < len(f.seen) {
			e := f.seen[f.next]
			f.next++
			if e.Type == kind {
				return e
			}
			if e.Type == agent.Done && kind != agent.Output {
				f.t.Fatalf("the work ended with no %s event:\n%s", kind, f.story())
			}
		}
		select {
		case batch := <-f.batches:
			f.seen = append(f.seen, batch...)
		case <-time.After(3 * time.Minute):
			f.t.Fatalf("no %s event came after:\n%s", kind, f.story())
		}
	}
}

func (f *front) send(input string) agent.Reply {
	f.t.Helper()
	reply, err := f.Send(f.t.Context(), input, "")
	if err != nil {
		f.t.Fatalf("%s: %v", input, err)
	}
	return reply
}

// do sends an input that starts work, and returns the error with which that ends.
func (f *front) do(input string) string {
	f.t.Helper()
	f.send(input)
	return f.until(agent.Done).Error
}

func (f *front) must(input string) {
	f.t.Helper()
	if failure := f.do(input); failure != "" {
		f.t.Fatalf("%s: %s\n%s", input, failure, f.story())
	}
}

func (f *front) refuses(input, why string) {
	f.t.Helper()
	if _, err := f.Send(f.t.Context(), input, ""); err == nil || !strings.Contains(err.Error(), why) {
		f.t.Errorf("%s: got the error %v, want one with %q", input, err, why)
	}
}

// results are the finished tool calls so far.
func (f *front) results() (all []agent.ToolUse) {
	for _, e := range f.seen {
		if e.Type == agent.ToolEnd {
			all = append(all, *e.Tool)
		}
	}
	return all
}

func (f *front) story() string { return story(f.seen) }

// now is the story that a front would get if it attached now.
func (f *front) now() string { return story(<-f.Watch(f.t.Context())) }

func story(events []agent.Event) string {
	var lines []string
	for _, e := range events {
		if e.Type == agent.ToolEnd {
			e.Text = e.Tool.Name + " " + e.Tool.Output
		}
		if e.Text+e.Error != "" {
			lines = append(lines, string(e.Type)+": "+e.Text+e.Error)
		}
	}
	return strings.Join(lines, "\n")
}

// last is the model's latest request.
func (r *rig) last() model.Request { return r.model.Requests()[len(r.model.Requests())-1] }

func bash(command string) model.Reply { return model.Use("bash", args{"command": command}) }

func read(path string) model.Reply { return model.Use("read", args{"path": path}) }

func edit(path, old, with string) model.Reply {
	return model.Use("edit", args{"path": path, "old_string": old, "new_string": with})
}

func write(path, content string) model.Reply {
	return model.Use("write", args{"path": path, "content": content})
}

// together makes one reply of the calls of several.
func together(replies ...model.Reply) (all model.Reply) {
	for _, reply := range replies {
		all.Calls = append(all.Calls, reply.Calls...)
	}
	return all
}

// A step is a call, and a part of its result; with a leading "!", of its failure.
type step struct {
	call model.Reply
	want string
}

func script(steps []step) model.Script {
	var replies []model.Reply
	for _, s := range steps {
		replies = append(replies, s.call)
	}
	return model.Steps(append(replies, model.Say("Done."))...)
}

// play has the model take the steps, and checks each result.
func (r *rig) play(f *front, steps ...step) {
	r.Helper()
	r.model.Play(script(steps))
	before := len(f.results())
	f.must("Go.")
	check(r.T, f.results()[before:], steps)
}

func check(t *testing.T, results []agent.ToolUse, steps []step) {
	t.Helper()
	if len(results) != len(steps) {
		t.Fatalf("got %d results, want %d: %v", len(results), len(steps), results)
	}
	for i, got := range results {
		if want, fails := strings.CutPrefix(steps[i].want, "!"); got.Failed != fails || !strings.Contains(got.Output, want) {
			t.Errorf("step %d, %s %s: failed=%v %q, want %q", i+1, got.Name, got.Title, got.Failed, got.Output, steps[i].want)
		}
	}
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if text, absent := strings.CutPrefix(want, "!"); strings.Contains(got, text) == absent {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func pick(t *testing.T, reply agent.Reply, label string) agent.Choice {
	t.Helper()
	if reply.Ask != nil {
		if i := slices.IndexFunc(reply.Ask.Choices, func(c agent.Choice) bool { return strings.Contains(c.Label, label) }); i >= 0 {
			return reply.Ask.Choices[i]
		}
	}
	t.Fatalf("no choice %q in %+v", label, reply.Ask)
	return agent.Choice{}
}
