package web

import (
	"context"
	"errors"
	"slices"
	"strings"

	"smol/agent"
)

// find returns the latest open session whose state fits, or nil.
func (s *Server) find(fits func(agent.State) bool) *agent.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, session := range slices.Backward(s.sessions) {
		if fits(session.State()) {
			return session
		}
	}
	return nil
}

func (s *Server) session(id string) (*agent.Session, error) {
	if session := s.find(func(state agent.State) bool { return state.Session == id }); session != nil {
		return session, nil
	}
	return nil, errors.New("this session is closed; pick it in the sidebar to go on")
}

// openSession returns the ID of the session that r names, and opens it if need be. If r names none, it starts one.
func (s *Server) openSession(ctx context.Context, r request) (any, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	ws, err := s.findWorkspace(r.Workspace)
	if err != nil {
		return nil, err
	}
	if session := s.find(func(state agent.State) bool {
		return r.Session != "" && state.Workspace == ws.root && strings.HasPrefix(state.Session, r.Session)
	}); session != nil {
		session.FindModel(ctx)
		return session.State().Session, nil
	}
	opts := ws.opts
	opts.Resume, opts.SessionFirst = r.Session, true
	id, err := s.open(ctx, opts)
	if r.Session == "" {
		go s.closeUnused(id)
	}
	return id, err
}

// closeUnused closes the empty sessions that no window shows, since each holds its own servers.
// Their ids still open them. The newest is spared, since its window is on its way.
func (s *Server) closeUnused(newest string) {
	s.opening.Lock()
	defer s.opening.Unlock()
	for _, session := range s.openSessions() {
		state := session.State()
		isEmpty := state.Title == "" && !state.Busy && len(state.Jobs) == 0
		if isEmpty && state.Session != newest && s.countWindows(session, 0) == 0 {
			_ = s.end(session) // It has nothing left to save.
		}
	}
}

func (s *Server) openSessions() []*agent.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sessions)
}

// countWindows adds change to the number of windows that show a session, and returns that number.
func (s *Server) countWindows(session *agent.Session, change int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := s.windows[session] + change
	s.windows[session] = count
	if count == 0 {
		delete(s.windows, session)
	}
	return count
}

// open starts a session, which runs whether or not a page watches it. It needs s.opening held.
func (s *Server) open(ctx context.Context, opts agent.Options) (id string, err error) {
	if err := s.life.Err(); err != nil {
		return "", err
	}
	session, err := agent.Open(ctx, opts)
	if err != nil {
		return "", err
	}
	id, original := session.State().Session, session.State().CopyOf
	if s.find(func(state agent.State) bool { return state.Session == original }) != nil { // It is open in this very server.
		return original, session.Close()
	}
	s.mu.Lock()
	s.sessions = append(s.sessions, session)
	s.mu.Unlock()
	go s.follow(session, session.State().Model != "")
	return id, nil
}

// follow passes on a session's changes of state until it closes.
func (s *Server) follow(session *agent.Session, hadModel bool) {
	for batch := range session.Watch(s.life) {
		if !slices.ContainsFunc(batch, func(e agent.Event) bool { return e.Type == agent.Changed }) {
			continue
		}
		s.changed.ring()
		hasModel := session.State().Model != ""
		if hasModel && !hadModel { // The user may have saved a key, which the other sessions can use too.
			for _, other := range s.openSessions() {
				other.FindModel(s.life)
			}
		}
		hadModel = hasModel
	}
}

func (s *Server) end(session *agent.Session) error {
	defer s.changed.ring()
	err := session.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions = slices.DeleteFunc(s.sessions, func(other *agent.Session) bool { return other == session })
	return err
}

// inSession makes a call of a function on the request's session.
func (s *Server) inSession(f func(context.Context, *agent.Session, request) (any, error)) call {
	return func(ctx context.Context, r request) (any, error) {
		session, err := s.session(r.Session)
		if err != nil {
			return nil, err
		}
		return f(ctx, session, r)
	}
}

func (s *Server) closeSession(_ context.Context, session *agent.Session, _ request) (any, error) {
	return nil, s.end(session)
}

// send outlives its request, so that a reload does not cut a command short. Its reply names the session
// that the sending window is now in, which is another after /fork.
func (s *Server) send(_ context.Context, session *agent.Session, r request) (any, error) {
	reply, err := session.Send(s.life, r.Text, r.Delivery)
	return struct {
		agent.Reply
		Session string `json:"session"`
	}{reply, session.State().Session}, err
}

func abort(_ context.Context, session *agent.Session, _ request) (any, error) {
	return session.Abort(), nil
}

func answer(_ context.Context, session *agent.Session, r request) (any, error) {
	return nil, session.Answer(r.Approval, r.Decision, r.Text)
}

func commands(ctx context.Context, session *agent.Session, _ request) (any, error) {
	return session.Commands(ctx), nil
}

func listSessions(ctx context.Context, session *agent.Session, r request) (any, error) {
	return session.Sessions(ctx, r.Text)
}

func resource(ctx context.Context, session *agent.Session, r request) (any, error) {
	return session.Resource(ctx, r.Text)
}
