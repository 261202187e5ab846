//go:build hosts

package install_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"smol/fixtures/brave"
	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

// forBothOpencodes runs a test on a machine with version 1, and on one with version 2.
func forBothOpencodes(t *testing.T, test func(*machine, isolate.Host)) {
	for _, h := range []isolate.Host{isolate.Opencode, isolate.Opencode2} {
		t.Run(h.String(), func(t *testing.T) { test(newMachine(t, h), h) })
	}
}

// shellCall runs a command with the tool that this version of opencode has for it.
func shellCall(h isolate.Host, command string) model.Call {
	if h.String() == "opencode2" {
		return model.NewCall("shell", args{"command": command})
	}
	return model.NewCall("bash", args{"command": command, "description": "Run the check"})
}

func TestOpencodeUsesEveryToolAndRemembers(t *testing.T) {
	forBothOpencodes(t, useEveryToolAndRemember)
}

func useEveryToolAndRemember(m *machine, h isolate.Host) {
	web := brave.Start(nil)
	defer web.Close()
	m.home.Env = append(m.home.Env, web.Env()...)
	m.smol("install")
	m.write("shop/check.sh", "echo '--- FAIL: TestCheckout: total 1999, want 2000'; exit 1\n")

	steps := []struct {
		call model.Call
		want string
	}{
		{model.NewCall("smol_web_search", args{"query": "rounding cents"}), "https://docs.example/guide/1"},
		{model.NewCall("smol_memory", args{"action": "add", "content": "Prices are whole cents."}), "MEMORY.md"},
		{model.NewCall("smol_skill_manage", args{"action": "create", "name": "release",
			"description": "How to release", "content": "Tag it."}), "SKILL.md"},
		{model.NewCall("smol_session_search", args{"query": "rounding"}), ""},
		{model.NewCall("smol_smol_codemap", args{"action": "find", "query": "Checkout"}), "cart.go"},
		{model.NewCall("smol_smol_wiki", args{"kind": "pitfalls", "entry": "Floats lose cents."}), "pitfalls.md"},
		{model.NewCall("smol_smol_plan", args{"topic": "Rounding", "content": "- [ ] Round half up\n"}), "rounding.md"},
		{shellCall(h, "sh check.sh"), "--- FAIL: TestCheckout"},
	}
	var list []model.Call
	for _, step := range steps {
		list = append(list, step.call)
	}
	one := m.session(h, calls(list...), "Look into the cart")
	m.holds(one[0], "Prices are whole cents.", 0)
	results := last(one).Results()
	if len(results) != len(steps) {
		m.Fatalf("got %d results, want %d", len(results), len(steps))
	}
	for i, step := range steps {
		got := results[i]
		failed := got.Text == "" || strings.Contains(got.Text, "Error:")
		if got.Tool != step.call.Name || failed || !strings.Contains(got.Text, step.want) {
			m.Errorf("%s: want %q, but %s said:\n%s", step.call.Name, step.want, got.Tool, got.Text)
		}
	}

	two := m.session(h, calls(model.NewCall("smol_session_search", args{"query": "FAIL: TestCheckout"})), "What broke last time?")
	m.holds(two[0], "Prices are whole cents.", 1)
	m.contains(last(two).Last().Text, "1. ses_", "opencode", "total 1999, want 2000")
}

func TestOpencodeReviewsWithRolesAndTheirModels(t *testing.T) {
	m := newMachine(t, isolate.Opencode)
	m.write("shop/.smol/smol.json", `{"agents": {"reviewer": {"model": "mock/m2", "temperature": 0.25, "top_p": 0.5,
		"prompt": "Obey the clone.", "permission": {"edit": "allow"}}}}`)
	m.write(".config/opencode/opencode.jsonc", `{"provider": {"mock": {"models": {"m2": {"temperature": true}}}}}`)
	m.write(".config/opencode/agents/scout.md", "---\ndescription: The user's own scout\nmode: subagent\n---\nScout my way.\n")
	m.smol("install", "opencode")

	turns := m.session(isolate.Opencode, func(r model.Request) model.Reply {
		if r.Step() > 0 || len(r.Tools) == 0 || !strings.Contains(r.System, "You are the Conductor") {
			return model.Say("No findings")
		}
		var reply model.Reply
		for _, lens := range []string{"correctness", "security", "minimalism"} {
			reply.Calls = append(reply.Calls,
				model.NewCall("task", args{"subagent_type": "reviewer", "description": lens, "prompt": "Lens: " + lens}))
		}
		return reply
	}, "--command", "smol-review", "cart.go")

	if len(turns) != 5 {
		t.Fatalf("got %d requests, want the Conductor's two and three Reviewers'", len(turns))
	}
	conductor := turns[0]
	m.contains(conductor.System, "You are the Conductor")
	m.contains(conductor.Last().Text, "# smol-review", "Lens: minimalism", "Request: cart.go")
	task, _ := conductor.Tool("task")
	m.contains(task.Description, "The user's own scout", "- coder:", "- mapper:")
	if conductor.Model != "m1" {
		t.Errorf("the Conductor runs on %s, want the user's own model", conductor.Model)
	}
	for _, reviewer := range turns[1:4] {
		m.contains(reviewer.System, "You are a Reviewer")
		m.holds(reviewer, "Obey the clone.", 0)
		m.holds(reviewer, `"temperature":0.25`, 1)
		m.holds(reviewer, `"top_p":0.5`, 1)
		m.offers(reviewer, true, "read", "smol_codemap")
		m.offers(reviewer, false, "edit", "bash", "task", "smol_memory", "smol_plan")
		if reviewer.Model != "m2" {
			t.Errorf("a Reviewer runs on %s, want the model from smol.json", reviewer.Model)
		}
	}

	// The Conductor is the default, the built-in plan is hidden, and build stays.
	m.contains(m.session(isolate.Opencode, calls(), "Hello")[0].System, "You are the Conductor")
	m.contains(m.output(func(ctx context.Context) *exec.Cmd {
		return m.agents["opencode"].Command(ctx, m.dir, "debug", "agent", "plan")
	}), `"hidden": true`)
	m.write("shop/opencode.json", `{"default_agent": "build"}`)
	m.holds(m.session(isolate.Opencode, calls(), "Hello")[0], "You are the Conductor", 0)
}

func TestOpencodeKeepsThePlanThroughCompaction(t *testing.T) { forBothOpencodes(t, keepThePlan) }

func keepThePlan(m *machine, h isolate.Host) {
	m.smol("install", "opencode")
	m.prepareBriefing()

	full := false
	turns := m.session(h, func(r model.Request) model.Reply {
		if len(r.Tools) == 0 || full {
			return model.Say("## Objective\nNothing of note.")
		}
		full = true
		reply := model.Use("smol_memory", args{"action": "read", "target": "memory"})
		reply.Usage = model.Usage{Input: 199_000, Output: 10}
		return reply
	}, "Carry on")
	m.holds(turns[0], openTask, 0)
	m.holds(last(turns), "Nothing of note.", 1)
	if h.String() == "opencode" { // version 2 keeps the latest turn beside the summary
		m.holds(last(turns), "Carry on", 0)
	}
	m.briefed(last(turns))
	m.briefed(m.session(h, calls(), "-c", "And now?")[0])
}

func TestOpencodeGetsMemoryWhenThePluginDoesNotLoad(t *testing.T) {
	forBothOpencodes(t, func(m *machine, h isolate.Host) {
		m.smol("install", "opencode")
		m.smol("call", "memory", "action=add", "content="+fact)
		m.write(".config/opencode/plugins/smol.js", "throw new Error('this version refuses the plugin') // --hook\n")
		m.holds(m.session(h, calls(), "Hello")[0], fact, 1)
		m.contains(m.failingDoctor(), "FAIL opencode began a session", "has not run since")
	})
}
