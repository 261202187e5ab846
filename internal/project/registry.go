package project

import (
	"context"
	"time"

	"smol/internal/config"
)

// A Registry is the one answer to "which project is this folder?". It remembers
// each project that smol has seen and every path that it has had, in projects.json.
//
// What it learns stays in memory until [Registry.Save]. It is for one goroutine.
type Registry struct {
	env     config.Env
	home    string
	records []*record

	unsaved []func(*Registry) // the changes since loading, to be made again on the file as it is then
	changed bool              // set by whatever changes a record
	latest  observation
	places  map[string][]owned // by the Key of their path; nil until it is needed
}

// An observation saves looking at the same project twice in a row.
type observation struct {
	project Project
	record  *record
}

// A record is one project: a repository with all its worktrees, or a folder outside any.
type record struct {
	// Root is the main working folder. It is empty once something else lies there and the project was not found.
	Root string `json:"root"`
	fingerprint
	Places []place `json:"places"`
	// Memory names the project's folder under memories/projects.
	Memory string `json:"memory,omitempty"`
}

// A place is a path at which a project, one of its worktrees or a link to it has been.
type place struct {
	Path  string    `json:"path"`
	Since time.Time `json:"since"`          // when smol first saw it there
	Until time.Time `json:"until,omitzero"` // zero while nothing shows that it has left
}

// Remember records the projects that hold these folders, so that they are recognised after a move.
func Remember(ctx context.Context, env config.Env, folders ...string) error {
	r, err := LoadRegistry(env)
	if err != nil {
		return err
	}
	r.Observe(folders...)
	return r.Save(ctx)
}

// update runs change, and keeps it for Save if it changed anything.
func (r *Registry) update(change func(*Registry)) {
	r.changed = false
	change(r)
	if r.changed {
		r.unsaved = append(r.unsaved, change)
		r.places = nil
		r.latest = observation{}
	}
}
