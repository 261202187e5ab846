//go:build hosts

package install_test

import (
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
	"smol/fixtures/terminal"
)

func TestWorkBegunInClaudeCodeIsContinuedInOpencode(t *testing.T) {
	for _, opencode := range []isolate.Host{isolate.Opencode, isolate.Opencode2} {
		t.Run(opencode.String(), func(t *testing.T) {
			m := newMachine(t, isolate.Claude, opencode)
			write := model.NewCall("Write", args{"file_path": filepath.Join(m.dir, "tax.go"), "content": "const standardRate = 21\n"})
			m.session(isolate.Claude, calls(write), "Add the tax rate, and then the reduced one")
			m.contains(m.smol("sessions", "blame", "tax.go:1"), "Wrote line 1", "user: Add the tax rate")

			firstTurn := make(chan model.Request, 1)
			m.model.Play(func(r model.Request) model.Reply {
				if len(r.Tools) > 0 && len(firstTurn) == 0 {
					firstTurn <- r
				}
				return model.Say("Taken up.")
			})
			installed := m.agents[opencode.String()].Command(t.Context(), m.dir).Path
			if opencode.String() == "opencode2" {
				installed += " --standalone" // Otherwise it starts a server that outlives the test.
			}
			bin := t.TempDir()
			m.check(os.WriteFile(filepath.Join(bin, "opencode"), []byte("#!/bin/sh\nexec "+installed+` "$@"`), 0o700))
			m.home.Env = append(m.home.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			carryOn := m.home.Command(t.Context(), m.dir, program, "sessions", "continue", "--in", "opencode")
			window, err := terminal.Start(carryOn, 120, 40, color.Black)
			m.check(err)
			defer window.Close()
			select {
			case r := <-firstTurn:
				m.contains(r.Text(), "Take up this work", "user: Add the tax rate, and then the reduced one", "Edited: tax.go", m.dir)
			case <-time.After(2 * time.Minute):
				t.Fatalf("opencode asked the model nothing:\n%s", strings.TrimSpace(window.Screen()))
			}
		})
	}
}
