// Package web is the agent's browser front: a page, and the calls and sockets
// behind it. It passes on commands and events and holds no agent logic.
//
// The page is a shell on the user's machine, so the server listens on loopback
// only and guard.go checks every request. The page's source is in page/; dist/
// is built from it.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"smol/agent"
)

//go:embed dist
var bundle embed.FS

// Server serves any number of workspaces and sessions to any number of windows.
type Server struct {
	opts    agent.Options
	address string // 127.0.0.1:port
	token   string // new with each run, since whoever has the port between two runs can read the page's storage
	port    int
	http    http.Server
	life    context.Context
	stop    context.CancelFunc
	release func() error // gives up the token's file
	changed bell         // rings when the overview may have changed
	past    past
	apps    apps

	// opening is held to open or close a session or workspace, so that no transcript
	// gets two writers. It also guards each workspace's opts and terminal.
	opening sync.Mutex

	mu         sync.Mutex // guards the rest
	workspaces []*openWorkspace
	sessions   []*agent.Session
	windows    map[*agent.Session]int // how many show each session
}

// Start serves on a port of 127.0.0.1; 0 picks a free one. Sessions open with opts, and the
// workspaces that were open on that port are open again. Close it when done.
func Start(ctx context.Context, opts agent.Options, port int, forget Forget) (*Server, error) {
	listener, err := listen(port)
	if err != nil {
		return nil, err
	}
	opts.Continue, opts.Resume = false, ""
	opts.SaveEmpty, opts.Downloads = true, true
	s := &Server{
		opts: opts, address: listener.Addr().String(), port: listener.Addr().(*net.TCPAddr).Port, token: rand.Text(),
		past: past{opts: opts, erase: forget}, windows: map[*agent.Session]int{},
	}
	if s.release, err = publishToken(ctx, opts.Env, s.port, s.token); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.life, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.restoreWorkspaces()
	s.http = http.Server{
		Handler: s.withApps(s.guard(s.routes())), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return s.life },
	}
	go func() { _ = s.http.Serve(listener) }() // it ends only by Close
	return s, nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	page, _ := fs.Sub(bundle, "dist") // the name is valid
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /icon.svg", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=86400") // else it is fetched with each change of the address
		http.ServeFileFS(w, r, page, "icon.svg")
	})
	mux.Handle("GET /api/overview", socket(s.streamOverview))
	mux.Handle("GET /api/events", socket(s.streamEvents))
	mux.Handle("GET /api/terminal", socket(s.streamTerminal))
	mux.Handle("GET /api/changes", socket(s.streamChanges))
	for name, c := range map[string]call{
		"ping":    func(context.Context, request) (any, error) { return nil, nil },
		"launch":  func(ctx context.Context, r request) (any, error) { return s.Launch(ctx, r.Launch) },
		"folders": s.folders,
		"add":     s.addWorkspace,
		"remove":  s.removeWorkspace,
		"tree":    s.tree,
		"open":    s.openSession,
		"app":     s.admitApp,
		"past":    s.readPast,
		"forget":  s.past.forget,

		"close":    s.inSession(s.closeSession),
		"send":     s.inSession(s.send),
		"abort":    s.inSession(abort),
		"answer":   s.inSession(answer),
		"commands": s.inSession(commands),
		"sessions": s.inSession(listSessions),
		"resource": s.inSession(resource),
		"read":     s.inSession(s.readFile),
		"save":     s.inSession(s.saveFile),
	} {
		mux.Handle("POST /api/"+name, c)
	}
	return mux
}

// Close stops the server, its sessions and its terminals, and all that they started.
func (s *Server) Close() error {
	s.stop()
	err := errors.Join(s.release(), s.http.Close(), s.past.close())
	return errors.Join(err, s.closeWorkspaces(func(*openWorkspace) bool { return true }))
}

// A bell wakes everyone who waits for it.
type bell struct {
	mu   sync.Mutex
	rung chan struct{}
}

// next returns a channel that closes at the next ring. Call it before reading
// the state that the bell reports on, so that no change is missed.
func (b *bell) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.rung == nil {
		b.rung = make(chan struct{})
	}
	return b.rung
}

func (b *bell) ring() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.rung != nil {
		close(b.rung)
		b.rung = nil
	}
}
