//go:build hosts

package install_test

import (
	"strings"
	"testing"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
	"smol/internal/notice"
)

// runs is a script that runs each command with the host's shell tool.
func runs(h isolate.Host, commands ...string) model.Script {
	var list []model.Call
	for _, command := range commands {
		switch h.Name {
		case "claude":
			list = append(list, model.NewCall("Bash", args{"command": command}))
		case "codex":
			list = append(list, model.NewCall("exec_command", args{"cmd": command}))
		case "gemini", "qwen":
			list = append(list, model.NewCall("run_shell_command", args{"command": command, "is_background": false}))
		case "pi":
			list = append(list, model.NewCall("bash", args{"command": command}))
		default:
			list = append(list, shellCall(h, command))
		}
	}
	return calls(list...)
}

func TestARepeatedFailureBringsItsHint(t *testing.T) {
	const cure = "SHOP_DB=memory` before the command"
	for _, h := range append([]isolate.Host{isolate.Opencode2, isolate.Copilot, isolate.Qwen}, five...) {
		t.Run(h.String(), func(t *testing.T) {
			m := newMachine(t, h)
			m.write("shop/check.sh", `[ -n "$SHOP_DB" ] || { echo "error: SHOP_DB is required" >&2; exit 3; }; echo fine`)
			m.smol("install", h.Name)
			first := m.session(h, runs(h, "sh check.sh", "SHOP_DB=memory sh check.sh"), trusting(h, "Check the quokkas")...)
			m.holds(last(first), notice.Hint, 0)
			m.smol("sessions", "index") // The next server would do it too, but races the failure.

			second := m.session(h, runs(h, "sh check.sh", "sh check.sh"), trusting(h, "Check again")...)
			m.holds(second[0], "This project has 1 earlier session", 1)
			m.holds(second[0], "Check the quokkas", 1)
			m.holds(second[0], cure, 0)
			m.holds(second[1], cure, 1)
			m.holds(last(second), cure, 1)

			third := m.session(h, calls(), trusting(h, "CI says:\nerror: SHOP_DB is required\nWhat now?")...)
			m.holds(third[0], cure, 1)
			if found := m.smol("sessions", "search", "hint record cured"); strings.Contains(found, "cured by") {
				t.Errorf("the archive holds the hint:\n%s", found)
			}
		})
	}
}
