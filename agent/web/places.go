package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"smol/agent"
	"smol/agent/workspace"
	"smol/internal/project"
)

// A place is a workspace that the page can show.
type place struct {
	ID   string `json:"id"` // the same in every run, so that a page's address outlives a restart
	Name string `json:"name"`
	Path string `json:"path"` // with ~ for the home folder

	root     string
	opts     agent.Options // for its new sessions
	terminal *terminal
	files    listing // the latest; guarded by Server.mu
}

var errNoPlace = errors.New("this workspace is not open; add it again")

// add makes a place of the project around dir, unless there is one.
func (s *Server) add(dir string) (*place, error) {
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
	sum := sha256.Sum256([]byte(ws.Root))
	id := hex.EncodeToString(sum[:5])
	defer s.changed.ring()
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.places, func(p *place) bool { return p.ID == id })
	if i < 0 {
		i, opts.Env.Dir = len(s.places), ws.Root
		s.places = append(s.places, &place{
			ID: id, Name: filepath.Base(ws.Root), Path: opts.Env.Tilde(ws.Root),
			root: ws.Root, opts: opts, files: s.list(ws.Root),
		})
	}
	return s.places[i], nil
}

func (s *Server) place(id string) (*place, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.places, func(p *place) bool { return p.ID == id }); i >= 0 {
		return s.places[i], nil
	}
	return nil, errNoPlace
}

func (s *Server) addPlace(_ context.Context, r request) (any, error) { return s.add(r.Path) }

func (s *Server) removePlace(_ context.Context, r request) (any, error) {
	return nil, s.dismiss(func(p *place) bool { return p.ID == r.Workspace })
}

// dismiss closes the chosen places, with their sessions and terminals.
func (s *Server) dismiss(chosen func(*place) bool) error {
	s.opening.Lock()
	defer s.opening.Unlock()
	defer s.changed.ring()
	var closing sync.WaitGroup
	s.mu.Lock()
	failures := make([]error, len(s.sessions))
	for _, p := range s.places {
		if chosen(p) && p.terminal != nil {
			closing.Go(p.terminal.close)
		}
		for i, session := range s.sessions {
			if chosen(p) && p.holds(session) {
				closing.Go(func() { failures[i] = s.end(session) })
			}
		}
	}
	s.places = slices.DeleteFunc(s.places, chosen)
	s.mu.Unlock()
	closing.Wait()
	return errors.Join(failures...)
}

func (p *place) holds(session *agent.Session) bool { return session.State().Workspace == p.root }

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
		if info, err := os.Stat(path); err == nil && info.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			_, err := os.Lstat(filepath.Join(path, ".git"))
			found = append(found, folder{entry.Name(), env.Tilde(path), err == nil})
		}
	}
	return found, nil
}
