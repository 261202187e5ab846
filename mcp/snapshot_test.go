package mcp

import (
	"strings"
	"testing"
	"time"

	"smol/internal/config"
	"smol/tools"
)

func TestALongPauseBeginsANewConversation(t *testing.T) {
	current := tools.New(config.Env{Home: t.TempDir(), Dir: t.TempDir(), Now: time.Now}, "")
	pending := pendingSnapshot{opts: Options{NoSnapshot: true, HookHasRun: func() bool { return false }}}
	start := time.Now()
	for _, c := range []struct {
		minute int
		want   bool
	}{{0, true}, {20, false}, {40, false}, {80, true}} {
		added := pending.take(current, false, false, start.Add(time.Duration(c.minute)*time.Minute))
		if got := strings.Contains(added, "# smol memory"); got != c.want {
			t.Errorf("minute %d: got %q", c.minute, added)
		}
	}
}
