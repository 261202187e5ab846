package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"smol/agent"
)

const protocol = "smol"

// previewEvents is how many of a long conversation's last events go ahead of it, for the page to draw meanwhile.
const previewEvents = 200

// errMoved ends a stream whose agent.Session has gone on to another conversation, as after /fork.
// The window then opens its own again, so that only the one which sent the command moves.
var errMoved = errors.New("the session has moved on")

// A socket streams to the page until either side ends it. The page reconnects whatever the cause.
// Streams are sockets because a browser allows only six open requests to a server.
type socket func(context.Context, *websocket.Conn, url.Values) error

func (stream socket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{protocol}})
	if err != nil {
		return // Accept has answered
	}
	conn.SetReadLimit(maxRequest)
	if err := stream(r.Context(), conn, r.URL.Query()); err != nil {
		_ = conn.CloseNow()
		return
	}
	_ = conn.Close(websocket.StatusNormalClosure, "")
}

// streamEvents sends a session's events in batches, the conversation so far first.
func (s *Server) streamEvents(ctx context.Context, conn *websocket.Conn, query url.Values) error {
	id := query.Get("session")
	session, err := s.session(id)
	if err != nil {
		return err
	}
	s.countWindows(session, 1)
	defer s.countWindows(session, -1)
	ctx, cancel := context.WithCancel(conn.CloseRead(ctx))
	defer cancel()
	go poll(ctx, func() { session.RefreshPlan(s.life) })
	for batch := range session.Watch(ctx) {
		if slices.ContainsFunc(batch, func(e agent.Event) bool { return e.State != nil && e.State.Session != id }) {
			return errMoved
		}
		if len(batch) > 2*previewEvents && batch[0].Type == agent.Reset {
			if err := wsjson.Write(ctx, conn, slices.Concat(batch[:1], batch[len(batch)-previewEvents:])); err != nil {
				return err
			}
		}
		if err := wsjson.Write(ctx, conn, batch); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// An overview is what the sidebar shows of all that is open.
type overview struct {
	Workspaces []*openWorkspace `json:"workspaces"`
	Sessions   []sessionSummary `json:"sessions"`
}

type sessionSummary struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	Title     string `json:"title"`
	Busy      bool   `json:"busy"`
	Asking    bool   `json:"asking"`
}

func (s *Server) streamOverview(ctx context.Context, conn *websocket.Conn, _ url.Values) error {
	ctx = conn.CloseRead(ctx)
	for {
		changed := s.changed.next()
		if err := wsjson.Write(ctx, conn, s.overview()); err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Server) overview() overview {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := overview{Workspaces: append([]*openWorkspace{}, s.workspaces...), Sessions: []sessionSummary{}}
	for _, ws := range s.workspaces {
		for _, session := range s.sessions {
			if state := session.State(); ws.holds(session) {
				all.Sessions = append(all.Sessions, sessionSummary{
					ID: state.Session, Workspace: ws.ID, Title: state.Title,
					Busy: state.Busy, Asking: len(state.Approvals) > 0,
				})
			}
		}
	}
	return all
}
