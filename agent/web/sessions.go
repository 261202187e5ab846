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

// openSession returns the ID of the session that r names, or of an unused one, and opens it if need be.
func (s *Server) openSession(ctx context.Context, r request) (any, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	ws, err := s.findWorkspace(r.Workspace)
	if err != nil {
		return nil, err
	}
	if session := s.find(func(state agent.State) bool {
		unused := state.Title == "" && !state.Busy
		return state.Workspace == ws.root && strings.HasPrefix(state.Session, r.Session) && (r.Session != "" || unused)
	}); session != nil {
		return session.State().Session, nil
	}
	opts := ws.opts
	opts.Resume, opts.SessionFirst = r.Session, true
	return s.open(ctx, opts)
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
	go func() {
		for batch := range session.Watch(s.life) {
			if slices.ContainsFunc(batch, func(e agent.Event) bool { return e.Type == agent.Changed }) {
				s.changed.ring()
			}
		}
	}()
	return id, nil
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

// send outlives its request, so that a reload does not cut a command short.
func (s *Server) send(_ context.Context, session *agent.Session, r request) (any, error) {
	return session.Send(s.life, r.Text, r.Delivery)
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
