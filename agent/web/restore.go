package web

import (
	"context"
	"encoding/json"

	"smol/agent"
	"smol/internal/safefile"
)

// workspacesFile lists the folders of the workspaces that are open on the server's port.
func (s *Server) workspacesFile() safefile.File {
	return safefile.File{Path: portFile(s.opts.Env, s.port, ".workspaces.json")}
}

// saveWorkspaces notes the open workspaces for the next run.
func (s *Server) saveWorkspaces(ctx context.Context) error {
	env := s.opts.Env
	return safefile.New(env.Data(), env.Now).Edit(ctx, s.workspacesFile(), func([]byte) ([]byte, error) {
		roots := []string{}
		for _, ws := range s.overview().Workspaces {
			roots = append(roots, ws.root)
		}
		return json.Marshal(roots)
	})
}

// restoreWorkspaces opens those of the last run's workspaces that still exist.
func (s *Server) restoreWorkspaces() {
	var roots []string
	if data, err := s.workspacesFile().Read(); err != nil || json.Unmarshal(data, &roots) != nil {
		return // The user can add them again.
	}
	for _, root := range roots {
		// The user who started this run with --mode bypass meant the folder that they started it in.
		if ws, err := s.register(root); err == nil && ws.opts.Mode == agent.Bypass {
			ws.opts.Mode = ""
		}
	}
}
