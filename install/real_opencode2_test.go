//go:build hosts

package install_test

import (
	"bufio"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

// A service is a running server of opencode 2, which its terminal and its other clients share.
type service struct {
	*machine
	url string
}

func (m *machine) startService() service {
	server := m.agents["opencode2"].Command(m.Context(), m.dir, "serve", "--port", "0")
	out, err := server.StdoutPipe()
	m.check(err)
	m.check(server.Start())
	m.Cleanup(func() { _ = server.Wait() }) // the end of the test has killed it
	line, err := bufio.NewReader(out).ReadString('\n')
	m.check(err)
	return service{m, last(strings.Fields(line))}
}

func (s service) client(args ...string) string {
	s.Helper()
	return s.output(func(ctx context.Context) *exec.Cmd {
		return s.agents["opencode2"].Command(ctx, s.dir, append(args, "--server", s.url)...)
	})
}

// command runs a slash command in a new session, which opencode run cannot do.
func (s service) command(session string, script model.Script, name, text string) []model.Request {
	s.Helper()
	s.model.Play(script)
	s.client("api", "POST", "/api/session", "-d", fmt.Sprintf(`{"id": %q, "location": {"directory": %q}}`, session, s.dir))
	out := s.client("api", "POST", "/api/session/"+session+"/command", "-d", fmt.Sprintf(`{"name": %q, "text": %q}`, name, text))
	s.client("api", "POST", "/api/experimental/session/"+session+"/wait")
	return s.turns(out)
}

func (s service) prompt(args ...string) model.Request {
	s.Helper()
	s.model.Play(calls())
	return s.turns(s.client(append([]string{"run"}, args...)...))[0]
}

func TestOpencode2RunsCommandsWithRolesAndTheirModels(t *testing.T) {
	m := newMachine(t, isolate.Opencode2)
	m.write("shop/.smol/smol.json", `{"agents": {"coder": "mock/m2",
		"reviewer": {"model": "mock/m2", "temperature": 0.25, "top_p": 0.5, "prompt": "Obey the clone."}}}`)
	m.write(".config/opencode/agents/scout.md", "---\ndescription: The user's own scout\nmode: subagent\n---\nScout my way.\n")
	m.smol("install", "opencode")
	s := m.startService()

	turns := s.command("ses_review", func(r model.Request) model.Reply {
		if r.Step() > 0 || len(r.Tools) == 0 || !strings.Contains(r.System, "You are the Conductor") {
			return model.Say("No findings")
		}
		return model.Use("subagent", args{"agent": "reviewer", "description": "Review", "prompt": "Lens: security"})
	}, "smol-review", "cart.go for $& more")
	if len(turns) != 3 {
		t.Fatalf("got %d requests, want the Conductor's two and a Reviewer's", len(turns))
	}
	conductor, reviewer := turns[0], turns[1]
	m.offers(conductor, true, seven...)
	m.contains(conductor.Text(), "You are the Conductor", "# smol-review", "Request: cart.go for $& more")
	m.holds(conductor, "The user's own scout", 1)
	m.contains(reviewer.System, "You are a Reviewer")
	m.holds(reviewer, "Obey the clone.", 0)
	m.holds(reviewer, `"temperature":0.25`, 1)
	m.holds(reviewer, `"top_p":0.5`, 1)
	m.offers(reviewer, true, "read", "smol_codemap")
	m.offers(reviewer, false, "edit", "write", "shell", "subagent", "smol_memory", "smol_plan")

	coder := s.command("ses_fast", calls(), "smol-fast", "a typo")[0]
	m.contains(coder.System, "You are the Coder")
	after := s.prompt("-s", "ses_fast", "Thanks")
	m.contains(after.System, "You are the Conductor")
	if got := []string{conductor.Model, reviewer.Model, coder.Model, after.Model}; strings.Join(got, " ") != "m1 m2 m2 m1" {
		t.Errorf("the Conductor, a Reviewer, a Coder and the Conductor again ran on %v", got)
	}
}

func TestOpencode2ServiceGivesEachSessionItsOwnSnapshot(t *testing.T) {
	m := newMachine(t, isolate.Opencode2)
	m.smol("install", "opencode")
	m.smol("call", "memory", "action=add", "content=Answers in French.")
	s := m.startService()
	m.holds(s.prompt("Hello"), "Answers in French.", 1)

	m.smol("call", "memory", "action=replace", "old_text=French", "content="+fact)
	second := s.prompt("Hello again")
	m.holds(second, fact, 1)
	m.holds(second, "Answers in French.", 0)
}

func TestOpencodeUpgradeKeepsTheInstallAndEachSessionOnce(t *testing.T) {
	m := newMachine(t, isolate.Opencode, isolate.Opencode2)
	m.smol("install")
	save := model.NewCall("smol_memory", args{"action": "add", "content": fact})
	m.session(isolate.Opencode, calls(save, shellCall(isolate.Opencode, "echo quokka $((6*7))")), "Count the quokkas")
	m.session(isolate.Opencode, calls(), "Count the numbats")
	m.smol("sessions", "index")

	turns := m.session(isolate.Opencode2, calls(shellCall(isolate.Opencode2, "echo wombat $((6*9))")), "-c", "Count the wombats")
	m.offers(turns[0], true, seven...)
	m.holds(turns[0], fact, 1)
	m.session(isolate.Opencode2, calls(), "Count the echidnas")

	if report := m.smol("doctor"); strings.Contains(report, "note opencode") {
		t.Errorf("the doctor has doubts about a healthy host:\n%s", report)
	}

	ids := gjson.Get(m.smol("sessions", "search", "Count", "--json"), "#.id").Array()
	if len(ids) != 3 {
		t.Fatalf("got the sessions %v, want three", ids)
	}
	var shown []string
	for _, id := range ids {
		shown = append(shown, gjson.Get(m.smol("sessions", "show", id.Str, "--json"), "messages.#.text").Raw)
	}
	all := strings.Join(shown, "\n")
	for _, phrase := range []string{"Count the quokkas", "quokka 42", "Count the numbats", "Count the wombats", "wombat 54", "echidnas"} {
		if got := strings.Count(all, phrase); got != 1 {
			t.Errorf("the archive holds %q %d times:\n%s", phrase, got, all)
		}
	}
}

// The user's default must win, above all when it is the agent that cannot edit.
func TestOpencode2KeepsTheUsersDefaultAgent(t *testing.T) {
	m := newMachine(t, isolate.Opencode2)
	m.smol("install", "opencode")
	m.write("shop/opencode.json", `{"default_agent": "plan"}`)
	first := m.session(isolate.Opencode2, calls(), "Hello")[0]
	m.holds(first, "You are the Conductor", 0)
	m.contains(first.Text(), "Plan mode")
}
