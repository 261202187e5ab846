package ingest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"smol/internal/config"
	"smol/internal/project"
	"smol/sessions/store"
)

// projects is the registry of projects, loaded on first use and open to several goroutines.
type projects struct {
	env config.Env

	mu       sync.Mutex
	registry *project.Registry
	observed map[string]bool
}

func (p *projects) use(do func(*project.Registry)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.registry == nil {
		p.registry, _ = project.LoadRegistry(p.env) // Without a registry, projects go by their paths; the doctor reports it.
		p.observed = map[string]bool{}
	}
	do(p.registry)
}

// observe notes the project that holds a folder today, so that it is known again after a move.
func (p *projects) observe(folder string) {
	p.use(func(registry *project.Registry) {
		if !p.observed[folder] {
			p.observed[folder] = true
			registry.Observe(folder)
		}
	})
}

// names returns a recorded folder's names at all places of its project, its name in the main working
// folder, and how far it lies below the project's root.
func (p *projects) names(folder string, at int64) (all []string, main string, depth int) {
	p.use(func(registry *project.Registry) {
		all = registry.Names(folder, time.UnixMilli(at))
		main, depth = registry.Main(folder, time.UnixMilli(at))
	})
	return all, main, depth
}

// save stores what was observed. If that fails it is observed again another time.
func (p *projects) save(ctx context.Context) {
	if p.registry != nil {
		_ = p.registry.Save(ctx)
	}
}

// Scope returns the test of whether a session is of the project at root. It knows the project's
// worktrees, links and former names, and a path that another repository has taken over.
func (s *Settings) Scope(root string) func(*store.Session) bool {
	p, err := project.NewFinder(s.projects.env, root).Resolve("")
	if err != nil { // The project's folder is not on this machine.
		p = project.Project{Root: root}
	}
	var holds func(string, time.Time) bool
	s.projects.use(func(registry *project.Registry) { holds = registry.Scope(p) })
	return func(session *store.Session) bool { return holds(session.Project, time.UnixMilli(session.Started)) }
}

// Locate returns where a session's folder is today, or else the recorded one and false. It looks at
// the disk, so it is for the few sessions that are shown.
func (s *Settings) Locate(session *store.Session) (folder string, found bool) {
	s.projects.use(func(registry *project.Registry) {
		folder, found = registry.Locate(session.Project, time.UnixMilli(session.Started))
	})
	return folder, found
}

// Below returns the test of whether a session began in or below a folder, or in a worktree or under a
// former name of a project that lies there. It is narrower than an exclusion, since it decides what is
// erased: a worktree does not stand for its repository, nor a path for the project that has left it to another.
func (s *Settings) Below(folder string) func(*store.Session) bool {
	s.projects.observe(folder)
	resolved, err := filepath.EvalSymlinks(folder)
	if err != nil {
		resolved = folder
	}
	within := func(name string) bool { return project.Within(name, folder) || project.Within(name, resolved) }
	return func(session *store.Session) bool {
		s.projects.observe(session.Project)
		_, main, _ := s.projects.names(session.Project, session.Started)
		if !within(session.Project) || within(main) {
			return within(main)
		}
		today, _ := s.Locate(session)
		_, err := os.Stat(session.Project)
		return within(today) || err != nil
	}
}
