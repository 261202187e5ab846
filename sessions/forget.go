package sessions

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"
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
	defer a.explain(&err)
	if which == (Selection{}) {
		return nil, errors.New("name a session, a project or a date; nothing was forgotten")
	}
	if dir := filepath.Clean(which.Project); which.Project != "" && (dir == filepath.Dir(dir) || dir == filepath.Clean(a.env.Home)) {
		return nil, fmt.Errorf("%s is no project but holds them all; nothing was forgotten. Name one project's folder, or a date", dir)
	}
	_, err = a.index(ctx, nil, func(r *run) error {
		candidates := r.current.sessions
		if which.Session != "" {
			s, _, err := findSession(candidates, which.Session)
			if err != nil {
				return err
			}
			candidates = []*session{s}
		}
		chosen, project := map[*session]bool{}, newFolders(which.Project)
		for _, s := range candidates {
			if (which.Project == "" || project.hold(s.Project)) && (which.Before.IsZero() || s.Time.Before(which.Before)) {
				chosen[s], forgotten = !dryRun, append(forgotten, s.Session)
			}
		}
		for number, t := range r.current.byNumber {
			if chosen[r.current.owner[number]] {
				r.erase(t, r.rules)
				r.exec(`INSERT OR IGNORE INTO forgotten VALUES (?)`, digest(t.host, t.id))
			} else if t.Pieces == 0 && t.state == live && !dryRun { // It has no messages, but may name what is being forgotten.
				r.erase(t, r.rules)
			}
		}
		return nil
	})
	return forgotten, err
}
