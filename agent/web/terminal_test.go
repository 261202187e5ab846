//go:build unix

package web_test

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// terminal attaches to the shell, sends the messages, and reads until the output holds want.
func (c *client) terminal(want string, messages ...args) {
	c.Helper()
	ctx, conn := c.dial("terminal")
	defer conn.Close(websocket.StatusGoingAway, "")
	for _, message := range messages {
		c.must(wsjson.Write(ctx, conn, message))
	}
	for seen := ""; !strings.Contains(seen, want); {
		_, output, err := conn.Read(ctx)
		if err != nil {
			c.Fatalf("%q did not come: %v\n%s", want, err, seen)
		}
		seen = seen[max(0, len(seen)-1000):] + string(output)
		c.must(wsjson.Write(ctx, conn, args{"drawn": true}))
	}
}

func TestTheTerminalIsAPtyThatOutlivesItsPage(t *testing.T) {
	c := newClient(t)
	c.terminal("31 97", args{"cols": 97, "rows": 31}, args{"keys": "kept=$((6*7)); pwd; stty size\r"})
	c.terminal(c.path("shop"))
	c.terminal("flood\r\nflood", args{"keys": "yes flood\r"})
	c.terminal("^C", args{"keys": "\x03"})
	c.terminal("is 42", args{"keys": "echo is $kept\r"})
}

func TestClosingEndsWhatTheTerminalStarted(t *testing.T) {
	c := newClient(t)
	c.must(syscall.Mkfifo(c.path("shop/alive"), 0o600))
	c.terminal("started", args{"keys": "trap '' HUP; sleep 3600 >alive & echo start''ed\r"})
	alive, err := os.Open(c.path("shop/alive"))
	c.must(err)
	defer alive.Close()
	c.must(c.server.Close())
	_, err = io.ReadAll(alive) // ends when the job has
	c.must(err)
}
