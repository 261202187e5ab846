package web

import (
	"context"
	"sync"

	"smol/internal/project"
)

// A listing gives the sorted paths of a workspace's files, once they have been read.
type listing func() ([]string, error)

// list returns a listing that reads a workspace's files when it is first called.
func (s *Server) list(root string) listing {
	return sync.OnceValues(func() ([]string, error) {
		files, err := project.Files(s.life, s.opts.Env, root, project.Filter{})
		paths := make([]string, len(files))
		for i, file := range files {
			paths[i] = file.Path
		}
		return paths, err
	})
}

// listFiles returns a workspace's latest listing if kept is set, and else makes a new one.
func (s *Server) listFiles(ws *openWorkspace, kept bool) ([]string, error) {
	s.mu.Lock()
	if !kept {
		ws.files = s.list(ws.root)
	}
	read := ws.files
	s.mu.Unlock()
	return read()
}

// tree lists a workspace's files. A page first asks for the kept listing,
// since a large tree takes longer to read than a page to load.
func (s *Server) tree(_ context.Context, r request) (any, error) {
	ws, err := s.findWorkspace(r.Workspace)
	if err != nil {
		return nil, err
	}
	return s.listFiles(ws, r.Kept)
}
