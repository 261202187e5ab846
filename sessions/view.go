package sessions

import (
	"fmt"
	"slices"
	"strings"

	"smol/internal/text"
	"smol/sessions/ingest"
	"smol/sessions/store"
)

// A view is the archive as one call sees it.
type view struct {
	*store.Snapshot
	settings *ingest.Settings
}

func (v *view) shows(s *store.Session) bool {
	return !s.Hidden && !v.settings.Excludes(s.Transcripts[0])
}

// find returns a session that may be shown. For a subagent's id it is the parent, with that transcript's place in it.
func (v *view) find(id string) (*store.Session, int, error) {
	return findSession(slices.DeleteFunc(slices.Clone(v.Sessions), func(s *store.Session) bool { return !v.shows(s) }), id)
}

func findSession(among []*store.Session, id string) (found *store.Session, place int, err error) {
	id = strings.TrimSpace(id)
	var partial []*store.Session
	for _, s := range among {
		if s.ID == id {
			return s, 0, nil
		}
		if i := slices.IndexFunc(s.Transcripts, func(t *store.Transcript) bool { return t.ID == id }); i >= 0 {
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
		return nil, 0, fmt.Errorf("%d sessions have an id that starts with %q, such as %s and %s; give more of it",
			len(partial), id, partial[0].ID, partial[1].ID)
	}
	return nil, 0, fmt.Errorf("no session has the id %q; take one from a search or from the list of recent sessions", text.Clip(id, 80))
}
