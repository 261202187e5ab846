package web

import (
	"cmp"
	"context"
	"errors"

	"smol/agent"
	"smol/internal/project"
)

// Launch is what one run of `smol-agent --web` asks for, of its own server or of one that already runs.
type Launch struct {
	Dir, Resume     string
	Continue, Alone bool
	Model, Thinking string
	Mode            agent.Mode
	BaseURL         string
}

// LaunchOf takes a Launch from a command line's options.
func LaunchOf(o agent.Options) Launch {
	return Launch{
		Dir: o.Env.Dir, Resume: o.Resume, Continue: o.Continue, Alone: o.Server == nil,
		Model: o.Model, Thinking: o.Thinking, Mode: o.Mode, BaseURL: o.BaseURL,
	}
}

// Launch opens a session in the project around l.Dir, and returns the link to
// it, token included. Outside a project the link leads to the workspace picker.
func (s *Server) Launch(ctx context.Context, l Launch) (link string, err error) {
	// The server's SMOL_API_KEY is for its own --base-url only.
	if l.BaseURL != "" && l.BaseURL != s.opts.BaseURL || l.Alone && s.opts.Server != nil {
		return "", errors.New("the running server has another --base-url or --no-smol; " +
			"give this one a port of its own with --web PORT")
	}
	s.opening.Lock()
	defer s.opening.Unlock()
	link = "http://" + s.address + "/#token=" + s.token
	ws, err := s.register(l.Dir)
	if errors.Is(err, project.ErrNone) {
		return link + "&pick", nil
	} else if err != nil {
		return "", err
	}
	opts := ws.opts
	opts.Model = cmp.Or(l.Model, opts.Model)
	opts.Thinking = cmp.Or(l.Thinking, opts.Thinking)
	opts.Mode = cmp.Or(l.Mode, opts.Mode)
	first := opts
	first.Continue, first.Resume = l.Continue, l.Resume
	id, err := s.open(ctx, first)
	if err != nil {
		return "", err
	}
	ws.opts = opts
	go func() { _, _ = s.listFiles(ws, true) }() // The page gets the same result when it asks.
	return link + "&w=" + ws.ID + "&s=" + id[:min(len(id), 8)], s.saveWorkspaces(ctx)
}
