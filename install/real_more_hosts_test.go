//go:build hosts

package install_test

import (
	"strings"
	"testing"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

func TestEachHostGetsToolsAndSnapshotAndFindsAnothersSession(t *testing.T) {
	for _, h := range []isolate.Host{isolate.Copilot, isolate.Qwen, isolate.Kilo, isolate.Goose} {
		t.Run(h.Name, func(t *testing.T) {
			m := newMachine(t, h, isolate.Pi)
			m.smol("install")
			m.write("shop/check.sh", "echo '--- FAIL: TestCheckout: total 1999, want 2000'; exit 1\n")
			save := model.NewCall("memory", args{"action": "add", "content": fact})
			m.session(isolate.Pi, calls(model.NewCall("bash", args{"command": "sh check.sh"}), save), "Look into the cart")

			search := model.NewCall("session_search", args{"query": "FAIL: TestCheckout"})
			turns := m.session(h, calls(search), "What broke last time?")
			m.offers(turns[0], true, seven...)
			for _, r := range turns {
				m.holds(r, "# smol memory", 1)
			}
			m.holds(turns[0], fact, 1)
			m.contains(last(last(turns).Results()).Text, "total 1999, want 2000", "pi")

			resumed := m.session(h, calls(), resume(h, "Go on")...)[0]
			m.holds(resumed, "# smol memory", 1)
			m.contains(resumed.Text(), "What broke last time?")

			if report := m.smol("doctor"); strings.Count(report, "lists 7 tools") != 2 {
				t.Errorf("the doctor did not start two servers:\n%s", report)
			}
		})
	}
}

func TestCopilotLoadsACommandAsASkill(t *testing.T) {
	m := newMachine(t, isolate.Copilot)
	m.smol("install", "copilot")
	turns := m.session(isolate.Copilot, model.Steps(model.Use("skill", args{"skill": "smol-review"}), model.Say("Finished.")), "/smol-review")
	m.contains(last(turns).Text(), "You are a Reviewer")
}

func TestTheFirstReplyBringsMemoryWhenAHookDoesNotRun(t *testing.T) {
	for _, c := range []struct {
		host          isolate.Host
		file, content string
	}{
		{isolate.Claude, "shop/.claude/settings.json", `{"disableAllHooks": true}`},
		{isolate.Pi, ".pi/agent/extensions/smol.js", "export default () => {} // --hook"},
		{isolate.Copilot, ".copilot/hooks/smol.json", `{"version": 1, "hooks": {}}`},
	} {
		t.Run(c.host.Name, func(t *testing.T) {
			m := newMachine(t, c.host)
			m.smol("install", c.host.Name)
			m.smol("call", "memory", "action=add", "content="+fact)
			m.write(c.file, c.content)
			list := model.NewCall("smol_plan", args{"action": "list"})
			turns := m.session(c.host, calls(list, list), "Hello")
			m.holds(turns[0], fact, 0)
			m.holds(last(turns), fact, 1)
			if c.host.Name != "copilot" { // it has no hook left to miss
				m.contains(m.failingDoctor(), "smol's hook in ~/", "has not run since")
			}
		})
	}
}
