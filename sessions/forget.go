package sessions

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"smol/internal/project"
	"smol/sessions/ingest"
	"smol/sessions/store"
)

// A Selection names some sessions. One must meet every condition that is set.
type Selection struct {
	Session string    // an id, or a unique prefix
	Project string    // a folder, with everything below it and with its worktrees
	Before  time.Time // its last message is earlier
	Hidden  bool      // the user deleted it from its host
}

// Forget erases sessions, leaving no trace in the archive's bytes, and never reads them again. It
// also reaches sessions that are hidden or excluded. With dryRun it only returns them.
func (a *Archive) Forget(ctx context.Context, which Selection, dryRun bool) (forgotten []Session, err error) {
	if which == (Selection{}) {
		return nil, errors.New("name a session, a project or a date; nothing was forgotten")
	}
	which.Project = ingest.TrimBelow(which.Project)
	if which.Project != "" && a.holdsAllProjects(which.Project) {
		return nil, fmt.Errorf("%s is no project but holds them all; nothing was forgotten. Name one project's folder, or a date", which.Project)
	}
	err = a.ingester.Forget(ctx, func(catalog *store.Catalog) ([]*store.Session, error) {
		chosen, err := a.choose(which, catalog)
		forgotten = infos(chosen)
		if dryRun {
			return nil, err
		}
		return chosen, err
	})
	return forgotten, a.store.Explain(err)
}

// holdsAllProjects reports whether a folder is the home folder, one above it, or the top of a drive.
func (a *Archive) holdsAllProjects(folder string) bool {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil && project.Within(a.env.Home, resolved) {
		return true
	}
	top := path.Dir(project.Key(folder)) == "." || project.Key(folder) == "/"
	return top || project.Within(a.env.Home, folder)
}

// A HiddenSession is one that the user deleted from its host. It is kept, but no search finds it.
type HiddenSession struct {
	Session
	HiddenAt time.Time `json:"hidden_at"`
}

// Hidden lists the hidden sessions, the latest first.
func (a *Archive) Hidden(ctx context.Context) (hidden []HiddenSession, err error) {
	hidden = []HiddenSession{}
	_, err = a.readFresh(ctx, func(v *view) error {
		for _, s := range v.Sessions {
			if s.Hidden && !v.settings.Excludes(s.Transcripts[0]) {
				hidden = append(hidden, HiddenSession{s.SessionInfo, time.UnixMilli(s.HiddenAt)})
			}
		}
		return nil
	})
	return hidden, err
}

// Restore brings back the hidden sessions among those selected, so that searches find them again.
func (a *Archive) Restore(ctx context.Context, which Selection) (restored []Session, err error) {
	which.Hidden = true
	err = a.ingester.Restore(ctx, func(catalog *store.Catalog) ([]*store.Session, error) {
		chosen, err := a.choose(which, catalog)
		restored = infos(chosen)
		return chosen, err
	})
	return restored, a.store.Explain(err)
}

func (a *Archive) choose(which Selection, catalog *store.Catalog) ([]*store.Session, error) {
	chosen := slices.Clone(catalog.Sessions)
	if which.Session != "" {
		s, _, err := findSession(chosen, which.Session)
		if err != nil {
			return nil, err
		}
		if which.Hidden && !s.Hidden {
			return nil, fmt.Errorf("session %s is not hidden; nothing was changed", s.ID)
		}
		chosen = []*store.Session{s}
	}
	inProject := func(*store.Session) bool { return true }
	if which.Project != "" {
		settings, err := ingest.LoadSettings(a.env)
		if err != nil {
			return nil, err
		}
		inProject = settings.Below(which.Project)
	}
	return slices.DeleteFunc(chosen, func(s *store.Session) bool {
		tooLate := !which.Before.IsZero() && !s.Time.Before(which.Before)
		return tooLate || which.Hidden && !s.Hidden || !inProject(s)
	}), nil
}

func infos(sessions []*store.Session) []Session {
	all := []Session{}
	for _, s := range sessions {
		all = append(all, s.SessionInfo)
	}
	return all
}
