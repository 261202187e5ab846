//go:build hosts

package install_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

const (
	fact     = "Answers in Dutch."
	openTask = "Round half up"
)

var five = []isolate.Host{isolate.Opencode, isolate.Claude, isolate.Codex, isolate.Gemini, isolate.Pi}

// resume gives a host's arguments for one more prompt in its latest session.
func resume(h isolate.Host, prompt string) []string {
	switch h.Name {
	case "codex":
		return []string{"resume", "--last", prompt}
	case "gemini":
		return []string{prompt, "-r", "latest"}
	case "copilot", "qwen":
		return []string{prompt, "--continue"}
	case "goose":
		return []string{prompt, "--resume"}
	}
	return []string{"-c", prompt}
}

func (m *machine) prepareBriefing() {
	m.smol("call", "memory", "action=add", "target=user", "content="+fact)
	m.smol("call", "smol_plan", "topic=Rounding", "content=- [x] Find the fault\n- [ ] "+openTask+"\n")
	m.write("shop/.smol/codemap.md", "# shop\n\nThe shop sells tulips.\n")
}

// briefed checks a request that follows a compaction.
func (m *machine) briefed(r model.Request) {
	m.Helper()
	m.holds(r, fact, 1)
	m.holds(r, "The shop sells tulips.", 1)
	m.holds(r, openTask, 1)
	m.holds(r, "Find the fault", 0)
}

func TestOneInstallServesEveryHost(t *testing.T) {
	m := newMachine(t, five...)
	m.contains(m.smol("install"),
		"opencode: installed", "npm", "Claude Code: installed", "Codex: installed", "/hooks", "Gemini CLI: installed", "pi: installed")
	m.smol("call", "memory", "action=add", "content="+fact)

	facts := []string{fact}
	for _, h := range five {
		t.Run(h.Name, func(t *testing.T) {
			m := *m
			m.T = t
			saved := "A fact from " + h.Name + "."
			turns := m.session(h, calls(model.NewCall("memory", args{"action": "add", "content": saved})), "Remember this")
			m.offers(turns[0], true, seven...)
			m.contains(last(turns).Last().Text, "MEMORY.md")
			for _, r := range turns {
				m.holds(r, "# smol memory", 1)
			}
			for _, earlier := range facts {
				m.holds(turns[0], earlier, 1)
			}
			facts = append(facts, saved)

			resumed := m.session(h, calls(), resume(h, "Go on")...)[0]
			m.holds(resumed, "# smol memory", 1)
			m.contains(resumed.Text(), "Remember this")
		})
	}
	m.holds(m.session(five[0], calls(), "Hello")[0], last(facts), 1)

	report := m.smol("doctor")
	if got := strings.Count(report, "lists 7 tools"); got != len(five) {
		t.Errorf("doctor started %d servers, want %d:\n%s", got, len(five), report)
	}
	if found := m.smol("sessions", "search", "Dutch"); strings.Contains(found, fact) {
		t.Errorf("the archive holds injected memory:\n%s", found)
	}
}

func TestToolsOnlyStillBringsTheSnapshot(t *testing.T) {
	m := newMachine(t, isolate.Claude)
	m.smol("install", "claude")
	m.smol("install", "claude", "--tools-only")
	first := m.session(isolate.Claude, calls(), "Hello")[0]
	m.offers(first, true, seven...)
	m.holds(first, "# smol memory", 1)
	m.holds(first, "smol-reviewer", 0)
}

// With most of its own models Codex describes the tools inside one tool that runs JavaScript.
func TestCodexShowsTheToolsInCodeMode(t *testing.T) {
	m := newMachine(t, isolate.Codex)
	m.smol("install", "codex")
	first := m.session(isolate.Codex, calls(), "-m", "gpt-6-sol", "Hello")[0]
	runner, _ := first.Tool("exec")
	for _, tool := range seven {
		m.contains(runner.Description, "mcp__smol__"+tool)
	}
	m.holds(first, "# smol memory", 1)
}

func TestUserAndProjectInstallsBringOneSnapshot(t *testing.T) {
	for _, h := range five {
		t.Run(h.Name, func(t *testing.T) {
			m := newMachine(t, h)
			m.write("shop/.opencode/node_modules/.keep", "")
			m.write("shop/.opencode/package-lock.json", `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`)
			prompt := []string{"Hello"}
			switch h.Name {
			case "codex":
				m.appendTo(".codex/config.toml", fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", m.dir))
			case "pi":
				prompt = append(prompt, "--approve")
			}
			copied := filepath.Join(m.home.Dir, "bin", "smol") // so that the hooks' commands differ
			m.run("install", "-D", program, copied)
			for _, step := range [][]string{
				{program, "install", "--project", "."},
				{copied, "install"},
				{program, "install", "--project", ".", "--tools-only"},
				{copied, "uninstall"},
				{copied, "install"},
				{program, "install", "--project", "."},
				{copied, "install", "--tools-only"},
			} {
				t.Log(m.run(step[0], append(step[1:], h.Name)...))
				if h.Name == "pi" && step[1] == "uninstall" {
					continue // it has only the tools, and shows no instructions
				}
				first := m.session(h, calls(), trusting(h, prompt...)...)[0]
				m.offers(first, true, seven...)
				m.holds(first, "# smol memory", 1)
			}
		})
	}
}

func TestGeminiKeepsTheCommandsNamesWithBothInstalls(t *testing.T) {
	m := newMachine(t, isolate.Gemini)
	m.smol("install", "gemini", "--project", ".")
	m.smol("install", "gemini")
	m.holds(m.session(isolate.Gemini, calls(), "/smol-plan rounding")[0], "Request: rounding", 1)
}

func TestProjectInstallServesASubfolder(t *testing.T) {
	for _, h := range []isolate.Host{isolate.Opencode, isolate.Claude} {
		t.Run(h.Name, func(t *testing.T) {
			m := newMachine(t, h)
			m.write("shop/.opencode/node_modules/.keep", "")
			m.write("shop/.opencode/package-lock.json", `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`)
			m.write("shop/cart/doc.go", "package cart\n")
			m.smol("install", h.Name, "--project", ".")
			m.dir = filepath.Join(m.dir, "cart")
			first := m.session(h, calls(), "Hello")[0]
			m.offers(first, true, seven...)
			m.holds(first, "# smol memory", 1)
		})
	}
}

func (m *machine) appendTo(name, content string) {
	old, err := os.ReadFile(filepath.Join(m.home.Dir, name))
	m.check(err)
	m.write(name, string(old)+content)
}

func TestCommandsReachTheModel(t *testing.T) {
	for _, c := range []struct {
		host   isolate.Host
		prompt string
		want   []string
	}{
		{isolate.Claude, "/smol-review the whole cart", []string{"You are the Conductor", "`smol-reviewer` subagent", "Request: the whole cart"}},
		{isolate.Codex, "$smol-review the whole cart", []string{"You are the Conductor", "You are a Reviewer", "in turn"}},
		{isolate.Gemini, "/smol-review the whole cart", []string{"You are a Reviewer", "in turn", "Request: the whole cart"}},
		{isolate.Qwen, "/smol-review the whole cart", []string{"You are a Reviewer", "in turn", "Request: the whole cart"}},
		{isolate.Pi, "/smol-review the whole cart", []string{"You are a Reviewer", "in turn", "Request: the whole cart"}},
	} {
		t.Run(c.host.Name, func(t *testing.T) {
			m := newMachine(t, c.host)
			m.smol("install", c.host.Name)
			m.contains(m.session(c.host, calls(), c.prompt)[0].Text(), c.want...)
		})
	}
}

func TestClaudeReviewerCannotEdit(t *testing.T) {
	m := newMachine(t, isolate.Claude)
	m.smol("install", "claude")
	delegate := calls(model.NewCall("Agent", args{"subagent_type": "smol-reviewer", "description": "Review", "prompt": "Lens: security"}))
	reviewed := false
	for _, r := range m.session(isolate.Claude, func(r model.Request) model.Reply {
		if strings.Contains(r.System, "You are a Reviewer") || len(r.Results()) > 0 {
			return model.Say("No findings")
		}
		return delegate(r)
	}, "Review it") {
		if strings.Contains(r.System, "You are a Reviewer") {
			reviewed = true
			m.offers(r, true, "Read", "smol_codemap")
			m.offers(r, false, "Edit", "Write", "Bash", "Agent", "memory", "smol_plan")
		}
	}
	if !reviewed {
		t.Error("no request was the Reviewer's")
	}
}
