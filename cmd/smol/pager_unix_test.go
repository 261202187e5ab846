//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/xpty"
)

func TestOnlyLongOutputOnATerminalIsPaged(t *testing.T) {
	t.Parallel()
	home := writeHistory(t, 1)
	paged := filepath.Join(home, "paged")
	run := func(args ...string) string {
		terminal, err := xpty.NewPty(200, 24)
		if err != nil {
			t.Skip("no pseudo-terminal:", err)
		}
		defer terminal.Close()
		cmd := smolCommand(t, home, home, args...)
		cmd.Env = append(cmd.Env, "PAGER=dd of="+paged)
		if err := terminal.Start(cmd); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(paged)
		return string(content)
	}
	if got := run("sessions", "list"); got != "" {
		t.Errorf("a short list was paged:\n%s", got)
	}
	if got := run("sessions", "show", fmt.Sprintf("%036d", 0)); !strings.Contains(got, "#40 user") {
		t.Errorf("the pager got:\n%.500s", got)
	}
}
