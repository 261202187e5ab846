package sessions

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/internal/text"
)

// patience is how long a search waits for indexing before it answers from what is there.
const patience = 3 * time.Second

// Gaps says what an answer could not draw on.
type Gaps struct {
	Waiting, Total int      // transcripts that are still to be indexed, of how many
	Problems       []string // why others could not be
}

// A view is the archive as one call sees it.
type view struct {
	*catalog
	*settings
	shelf
}

func (v *view) shows(s *session) bool { return !s.hidden && !v.excludes(s.Host, s.Project) }

// consult brings the archive up to date, or as near as a caller can wait for, and runs read on it.
func (a *Archive) consult(ctx context.Context, read func(*view) error) (gaps Gaps, err error) {
	defer a.explain(&err)
	settings, err := a.settings()
	if err != nil {
		return gaps, err
	}
	finished := make(chan []string, 1)
	a.background.Go(func() {
		report, err := a.Index(a.life, nil)
		if err != nil { // On a full disk, say, the past can still be searched.
			report.Problems = append(report.Problems, err.Error())
		}
		finished <- report.Problems
	})
	select {
	case gaps.Problems = <-finished:
	case <-time.After(patience):
		s, err := a.survey(ctx) // The indexing may be another process's, so look afresh.
		if err != nil {
			return gaps, err
		}
		s.close()
		gaps = Gaps{len(s.jobs), len(s.listed), s.problems}
	case <-ctx.Done():
		return gaps, ctx.Err()
	}
	return gaps, a.view(ctx, func(tx *sql.Tx, c *catalog) error { return read(&view{c, settings, shelf{tx: tx}}) })
}

// find returns a session that may be shown. For a subagent's id it is the parent, with that thread's place in it.
func (v *view) find(id string) (*session, int, error) {
	return findSession(slices.DeleteFunc(slices.Clone(v.sessions), func(s *session) bool { return !v.shows(s) }), id)
}

func findSession(among []*session, id string) (found *session, place int, err error) {
	id = strings.TrimSpace(id)
	var partial []*session
	for _, s := range among {
		if s.ID == id {
			return s, 0, nil
		}
		if i := slices.IndexFunc(s.threads, func(t *thread) bool { return t.id == id }); i >= 0 {
			found, place = s, i
		}
		if id != "" && strings.HasPrefix(s.ID, id) {
			partial = append(partial, s)
		}
	}
	switch {
	case found != nil:
		return found, place, nil
	case len(partial) == 1:
		return partial[0], 0, nil
	case len(partial) > 1:
		return nil, 0, fmt.Errorf("%d sessions have an id that starts with %q, such as %s and %s; give more of it", len(partial), id, partial[0].ID, partial[1].ID)
	}
	return nil, 0, fmt.Errorf("no session has the id %q; take one from a search or from the list of recent sessions", text.Clip(id, 80))
}
