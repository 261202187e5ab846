//go:build hosts

package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

// trusting adds what stands in for the user's trust of Codex's hooks.
func trusting(h isolate.Host, args ...string) []string {
	if h.Name == "codex" {
		return append([]string{"--dangerously-bypass-hook-trust"}, args...)
	}
	return args
}

func TestEighthPromptBringsAReminder(t *testing.T) {
	for _, h := range append([]isolate.Host{isolate.Opencode2, isolate.Copilot, isolate.Qwen}, five...) {
		t.Run(h.String(), func(t *testing.T) {
			m := newMachine(t, h)
			m.write("shop/.smol/smol.json", "{}")
			m.smol("install", h.Name)
			m.holds(m.session(h, calls(), trusting(h, "Hello")...)[0], "smol reminder:", 0)
			if _, err := os.Stat(filepath.Join(m.dir, ".smol", "wiki", "pitfalls.md")); err != nil {
				t.Error(err)
			}

			// The host has made the count. Setting it saves six slow starts.
			counts, _ := filepath.Glob(filepath.Join(m.home.Dir, ".smol", "cache", "hooks", h.Name+"-*"))
			if len(counts) != 1 {
				t.Fatalf("got the counts %v, want one", counts)
			}
			m.check(os.WriteFile(counts[0], []byte(`{"prompts":7}`), 0o600))
			eighth := m.session(h, calls(), trusting(h, resume(h, "Go on")...)...)[0]
			m.holds(eighth, "smol reminder:", 1)
			m.contains(eighth.Text(), "Go on")
			if found := m.smol("sessions", "search", "durable preference convention"); strings.Contains(found, "durable (a") {
				t.Errorf("the archive holds the reminder:\n%s", found)
			}
		})
	}
}

func TestHostsGoOnWithoutSmol(t *testing.T) {
	for _, h := range append([]isolate.Host{isolate.Opencode2, isolate.Copilot}, five...) {
		t.Run(h.String(), func(t *testing.T) {
			m := newMachine(t, h)
			m.home.Env = append(m.home.Env, "TMPDIR="+filepath.Dir(program)) // so that install makes a copy
			m.smol("install", h.Name)
			m.check(os.Remove(filepath.Join(m.home.Dir, ".smol", "bin", "smol")))
			m.contains(m.session(h, calls(), trusting(h, "Hello there")...)[0].Text(), "Hello there")
		})
	}
}

func TestBriefingFollowsACompaction(t *testing.T) {
	const summary = "<state_snapshot>Nothing of note.</state_snapshot>"
	// crowded reports a full context once, with an answer long enough to be worth compacting.
	crowded := func(tokens int) model.Script {
		return func(r model.Request) model.Reply {
			if len(r.Tools) == 0 || len(r.Messages) > 3 {
				return model.Say(summary)
			}
			return model.Reply{Text: strings.Repeat("A long answer. ", 8000), Usage: model.Usage{Input: tokens, Output: 10}}
		}
	}
	short := func(model.Request) model.Reply { return model.Say(summary) }
	start := func(t *testing.T, h isolate.Host) *machine {
		m := newMachine(t, h)
		m.smol("install", h.Name)
		m.prepareBriefing()
		return m
	}

	t.Run("claude", func(t *testing.T) {
		m := start(t, isolate.Claude)
		m.session(isolate.Claude, calls(), "Hello")
		m.session(isolate.Claude, short, "-c", "/compact")
		m.briefed(m.session(isolate.Claude, short, "-c", "Go on")[0])
	})
	t.Run("codex", func(t *testing.T) {
		m := start(t, isolate.Codex)
		m.session(isolate.Codex, crowded(900_000), trusting(isolate.Codex, "Hello")...)
		m.briefed(last(m.session(isolate.Codex, short, trusting(isolate.Codex, resume(isolate.Codex, "Go on")...)...)))
	})
	t.Run("gemini", func(t *testing.T) {
		m := start(t, isolate.Gemini)
		m.write("shop/.gemini/settings.json", `{"model": {"compressionThreshold": 0.02}}`)
		m.session(isolate.Gemini, crowded(900_000), "Hello")
		m.session(isolate.Gemini, short, resume(isolate.Gemini, "Go on")...)
		m.briefed(last(m.session(isolate.Gemini, short, resume(isolate.Gemini, "And on")...)))
	})
	t.Run("pi", func(t *testing.T) {
		m := start(t, isolate.Pi)
		m.session(isolate.Pi, crowded(125_000), "Hello")
		m.briefed(last(m.session(isolate.Pi, short, "-c", "Go on")))
	})
}
