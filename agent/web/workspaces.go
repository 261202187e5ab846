package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"smol/agent"
	"smol/agent/workspace"
	"smol/internal/disk"
	"smol/internal/project"
	"smol/internal/text"
)

// An openWorkspace is a project that the page can show.
type openWorkspace struct {
	ID   string `json:"id"`   // the same in every run, so that a page's address outlives a restart
	Path string `json:"path"` // with ~ for the home folder

	root     string
	opts     agent.Options // for its new sessions
	terminal *terminal
	files    listing // the latest listing; guarded by Server.mu
}

var errNoWorkspace = errors.New("this workspace is not open; add it again")

// register opens the project around dir as a workspace, unless it is open already.
func (s *Server) register(dir string) (*openWorkspace, error) {
	opts := s.opts
	opts.Env.Dir = opts.Env.Expand(dir)
	ws, err := workspace.Open(opts.Env, workspace.Policy{})
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	if !ws.Project {
		return nil, fmt.Errorf("%s is %w; pick a folder inside it", opts.Env.Tilde(ws.Root), project.ErrNone)
	}
	id := text.Digest(10, ws.Root)
	defer s.changed.ring()
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.workspaces, func(open *openWorkspace) bool { return open.ID == id })
	if i < 0 {
		i = len(s.workspaces)
		opts.Env.Dir = ws.Root
		s.workspaces = append(s.workspaces, &openWorkspace{
			ID: id, Path: opts.Env.Tilde(ws.Root),
			root: ws.Root, opts: opts, files: s.list(ws.Root),
		})
	}
	return s.workspaces[i], nil
}

func (s *Server) findWorkspace(id string) (*openWorkspace, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.workspaces, func(ws *openWorkspace) bool { return ws.ID == id }); i >= 0 {
		return s.workspaces[i], nil
	}
	return nil, errNoWorkspace
}

func (s *Server) addWorkspace(ctx context.Context, r request) (any, error) {
	ws, err := s.register(r.Path)
	if err != nil {
		return nil, err
	}
	return ws, s.saveWorkspaces(ctx)
}

func (s *Server) removeWorkspace(ctx context.Context, r request) (any, error) {
	err := s.closeWorkspaces(func(ws *openWorkspace) bool { return ws.ID == r.Workspace })
	return nil, errors.Join(err, s.saveWorkspaces(ctx))
}

// closeWorkspaces closes the chosen workspaces, with their sessions and terminals.
func (s *Server) closeWorkspaces(chosen func(*openWorkspace) bool) error {
	s.opening.Lock()
	defer s.opening.Unlock()
	defer s.changed.ring()
	var closing sync.WaitGroup
	s.mu.Lock()
	failures := make([]error, len(s.sessions))
	for _, ws := range s.workspaces {
		if chosen(ws) && ws.terminal != nil {
			closing.Go(ws.terminal.close)
		}
		for i, session := range s.sessions {
			if chosen(ws) && ws.holds(session) {
				closing.Go(func() { failures[i] = s.end(session) })
			}
		}
	}
	s.workspaces = slices.DeleteFunc(s.workspaces, chosen)
	s.mu.Unlock()
	closing.Wait()
	return errors.Join(failures...)
}

func (ws *openWorkspace) holds(session *agent.Session) bool {
	return session.State().Workspace == ws.root
}

// folders lists a folder's folders for the workspace picker.
func (s *Server) folders(_ context.Context, r request) (any, error) {
	type folder struct {
		Name    string `json:"name"`
		Path    string `json:"path"`
		Project bool   `json:"project"`
	}
	env := s.opts.Env
	dir := env.Expand(cmp.Or(strings.TrimSpace(r.Path), "~"))
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%s is no folder that can be read", env.Tilde(dir))
	}
	found := []folder{}
	if above := filepath.Dir(dir); above != dir {
		found = append(found, folder{Name: "..", Path: env.Tilde(above)})
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if disk.IsDir(path) && !strings.HasPrefix(entry.Name(), ".") {
			_, err := os.Lstat(filepath.Join(path, ".git"))
			found = append(found, folder{entry.Name(), env.Tilde(path), err == nil})
		}
	}
	return found, nil
}
