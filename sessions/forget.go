package sessions

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"smol/sessions/ingest"
	"smol/sessions/store"
)

// A Selection names the sessions to forget. One must meet every condition that is set.
type Selection struct {
	Session string    // an id, or a unique prefix
	Project string    // a folder, with everything below it
	Before  time.Time // its last message is earlier
}

// Forget erases sessions, leaving no trace in the archive's bytes, and never reads them again. It
// also reaches sessions that are hidden or excluded. With dryRun it only returns them.
func (a *Archive) Forget(ctx context.Context, which Selection, dryRun bool) (forgotten []Session, err error) {
	if which == (Selection{}) {
		return nil, errors.New("name a session, a project or a date; nothing was forgotten")
	}
	if dir := filepath.Clean(which.Project); which.Project != "" && (dir == filepath.Dir(dir) || dir == filepath.Clean(a.env.Home)) {
		return nil, fmt.Errorf("%s is no project but holds them all; nothing was forgotten. Name one project's folder, or a date", dir)
	}
	err = a.ingester.Forget(ctx, func(catalog *store.Catalog) ([]*store.Session, error) {
		chosen, err := which.choose(catalog.Sessions)
		for _, s := range chosen {
			forgotten = append(forgotten, s.SessionInfo)
		}
		if dryRun {
			return nil, err
		}
		return chosen, err
	})
	return forgotten, a.store.Explain(err)
}

func (which Selection) choose(among []*store.Session) (chosen []*store.Session, err error) {
	if which.Session != "" {
		s, _, err := findSession(among, which.Session)
		if err != nil {
			return nil, err
		}
		among = []*store.Session{s}
	}
	project := ingest.NewFolders(which.Project)
	for _, s := range among {
		if (which.Project == "" || project.Hold(s.Project)) && (which.Before.IsZero() || s.Time.Before(which.Before)) {
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}
