package web

import (
	"context"
	"sync"

	"smol/internal/project"
)

// A listing gives the sorted paths of a workspace's files, once they have been read.
type listing func() ([]string, error)

// list starts to read a workspace's files.
func (s *Server) list(root string) listing {
	read := sync.OnceValues(func() ([]string, error) {
		files, err := project.Files(s.life, s.opts.Env, root, project.Filter{})
		paths := make([]string, len(files))
		for i, file := range files {
			paths[i] = file.Path
		}
		return paths, err
	})
	go func() { _, _ = read() }() // whoever asks gets the same result
	return read
}

// tree lists a workspace's files. A page first asks for the kept listing,
// since a large tree takes longer to read than a page to load.
func (s *Server) tree(_ context.Context, r request) (any, error) {
	ws, err := s.findWorkspace(r.Workspace)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	if !r.Kept {
		ws.files = s.list(ws.root)
	}
	read := ws.files
	s.mu.Unlock()
	return read()
}
