package web

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/x/xpty"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"smol/agent"
)

// scrollback is the least of a terminal's output that is kept for a page that attaches or lags.
const scrollback = 512 << 10

// A terminal is the user's own shell in a workspace. It outlives the pages that show it.
type terminal struct {
	pty   xpty.Pty
	close func() // ends the shell and all that it started
	ended chan struct{}
	grew  bell

	mu     sync.Mutex
	output []byte // the end of the shell's output
	total  int    // bytes of output so far
	// screens are the sizes of the windows that show it. The shell has the last, which is the one last used.
	screens []*screen
}

// A screen is the size of the terminal in one window.
type screen struct{ cols, rows int }

func startTerminal(env agent.Env) (*terminal, error) {
	pty, err := xpty.NewPty(80, 24)
	if err != nil {
		return nil, err
	}
	cmd := shell(env)
	cmd.Dir = env.Dir
	cmd.Env = env.Environ(slices.Collect(maps.Keys(env.Vars))...)
	cmd.Env = append(cmd.Env, "PWD="+env.Dir, "TERM=xterm-256color", "COLORTERM=truecolor")
	if err := pty.Start(cmd); err != nil {
		_ = pty.Close()
		return nil, err
	}
	t := &terminal{pty: pty, ended: make(chan struct{})}
	exited := make(chan struct{})
	t.close = sync.OnceFunc(func() {
		hangUp(cmd)
		select {
		case <-exited: // it has saved its history
		case <-time.After(time.Second):
		}
		killAll(cmd)
		_ = pty.Close()
		close(t.ended)
	})
	go t.record()
	go func() {
		_ = xpty.WaitProcess(context.Background(), cmd) // its status is that of the user's last command
		close(exited)
		t.close()
	}()
	return t, nil
}

func (t *terminal) record() {
	piece := make([]byte, 32<<10)
	for {
		n, err := t.pty.Read(piece)
		if err != nil {
			return
		}
		t.mu.Lock()
		if len(t.output) > 2*scrollback {
			t.output = slices.Clone(t.output[scrollback:])
		}
		t.output = append(t.output, piece[:n]...)
		t.total += n
		t.mu.Unlock()
		t.grew.ring()
	}
}

// since returns what is kept of the output after its first seen bytes, and the new count.
func (t *terminal) since(seen int) ([]byte, int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.output[max(0, len(t.output)-(t.total-seen)):], t.total
}

// terminal returns a workspace's shell, and starts one if none runs.
func (s *Server) terminal(id string) (*terminal, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	ws, err := s.findWorkspace(id)
	if err != nil {
		return nil, err
	}
	if ws.terminal != nil {
		select {
		case <-ws.terminal.ended:
		default:
			return ws.terminal, nil
		}
	}
	ws.terminal, err = startTerminal(ws.opts.Env)
	return ws.terminal, err
}

// streamTerminal sends the output so far, and then more whenever the page has
// drawn what it got: so a flood of output cannot bury the page, or Ctrl+C.
func (s *Server) streamTerminal(ctx context.Context, conn *websocket.Conn, query url.Values) error {
	t, err := s.terminal(query.Get("workspace"))
	if err != nil {
		return conn.Write(ctx, websocket.MessageBinary, []byte("The shell did not start: "+err.Error()+"\r\n"))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	drawn := make(chan struct{}, 1)
	go func() {
		defer cancel()
		t.forwardInput(ctx, conn, drawn)
	}()
	for seen := 0; ; {
		grew := t.grew.next()
		var output []byte
		output, seen = t.since(seen)
		if err := conn.Write(ctx, websocket.MessageBinary, output); err != nil {
			return err
		}
		for _, next := range []<-chan struct{}{drawn, grew} {
			select {
			case <-next:
			case <-t.ended:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

// forwardInput passes the page's keys and size to the shell, until the page leaves.
func (t *terminal) forwardInput(ctx context.Context, conn *websocket.Conn, drawn chan struct{}) {
	var own *screen
	defer func() { t.replaceScreen(own, nil) }()
	for {
		var message struct {
			Keys       string
			Cols, Rows uint16
			Drawn      bool
		}
		if wsjson.Read(ctx, conn, &message) != nil {
			return
		}
		switch {
		case message.Drawn && len(drawn) == 0:
			drawn <- struct{}{}
		case message.Cols > 0 && message.Rows > 0:
			resized := &screen{int(message.Cols), int(message.Rows)}
			t.replaceScreen(own, resized)
			own = resized
		case message.Keys != "":
			t.replaceScreen(own, own)
			_, _ = t.pty.Write([]byte(message.Keys)) // It fails only when the shell has ended, which streamTerminal sees.
		}
	}
}

// replaceScreen drops one screen and makes another the last used. Either may be nil.
func (t *terminal) replaceScreen(old, next *screen) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := len(t.screens); old == next && n > 0 && t.screens[n-1] == next {
		return
	}
	t.screens = slices.DeleteFunc(t.screens, func(s *screen) bool { return s == old })
	if next != nil {
		t.screens = append(t.screens, next)
	}
	if n := len(t.screens); n > 0 {
		_ = t.pty.Resize(t.screens[n-1].cols, t.screens[n-1].rows) // As for a write.
	}
}
