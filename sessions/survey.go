package sessions

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/sessions/transcript"
)

const (
	// A transcript that vanishes younger than this was not expired by its host, which waits 30 days.
	youngAge = 28 * 24 * time.Hour
	// PurgeAfter is how long a deleted session stays hidden, in case its transcript returns.
	PurgeAfter = 30 * 24 * time.Hour
)

// A survey compares the hosts' stores with the archive.
type survey struct {
	*settings
	catalog *catalog
	places  []place
	rules   string // a digest of the exclusions, under which a thread was ignored

	jobs     []*job    // transcripts to read, the oldest first
	changed  []thread  // threads whose transcript has gone
	stale    []*thread // stamps of ignored transcripts that have gone
	problems []string
	listed   map[string]bool // two stores may overlap
}

// A job is a transcript that is new or has changed.
type job struct {
	source        transcript.Source
	digest, store string
	old           *thread

	batches chan batch
	err     error // set before batches is closed
}

// stub is the thread of a transcript of which nothing is kept.
func (j *job) stub() *thread { return &thread{source: j.digest, store: j.store, state: ignored} }

func (a *Archive) survey(ctx context.Context) (*survey, error) {
	settings, err := a.settings()
	if err != nil {
		return nil, err
	}
	s := &survey{settings: settings, rules: "/" + digest(settings.excluded...), listed: map[string]bool{}}
	// The catalog comes first: one that was newer than the lists would hold threads that they lack.
	if err := a.view(ctx, func(_ *sql.Tx, c *catalog) error { s.catalog = c; return nil }); err != nil {
		return nil, err
	}
	s.places = a.places(settings)
	for _, p := range s.places {
		sources, err := p.List()
		present := s.compare(p, sources)
		if err != nil {
			s.problems = append(s.problems, fmt.Sprintf("%s: %v", p.Path, err))
		} else {
			s.judgeAbsent(p, present, a.env.Now())
		}
	}
	slices.SortFunc(s.jobs, func(a, b *job) int {
		return cmp.Or(a.source.Modified.Compare(b.source.Modified), strings.Compare(a.source.Name, b.source.Name))
	})
	return s, nil
}

func (s *survey) close() {
	for _, p := range s.places {
		p.Close()
	}
}

// compare makes jobs of a store's changed transcripts, and returns the threads whose transcript is there.
func (s *survey) compare(p place, sources []transcript.Source) (present map[*thread]bool) {
	store, present := digest(p.Path), make(map[*thread]bool, len(sources))
	for _, source := range sources {
		name := digest(source.Name)
		old := s.catalog.bySource[name]
		if old != nil {
			present[old] = true
		}
		if s.listed[name] {
			continue
		}
		s.listed[name] = true
		if old != nil {
			if old.state == live && old.stamp == source.Stamp || old.state == ignored && old.stamp == source.Stamp+s.rules {
				continue
			}
			if old.state == live && s.excludes(old.host, old.project) {
				continue
			}
		}
		s.jobs = append(s.jobs, &job{source: source, digest: name, store: store, old: old})
	}
	return present
}

// judgeAbsent decides why transcripts have left a store. Where it cannot be sure that the user
// deleted one, the archive keeps it.
func (s *survey) judgeAbsent(p place, present map[*thread]bool, now time.Time) {
	emptied, store := true, digest(p.Path)
	for t := range present {
		emptied = emptied && t.state != live && t.state != ignored
	}
	for _, t := range s.catalog.bySource {
		switch {
		case t.store != store || present[t] || t.state == kept || t.state == hidden:
		case t.Pieces == 0:
			s.stale = append(s.stale, t)
		default:
			gone := *t
			gone.state, gone.asking = kept, ""
			expired := p.Host.Expires && now.Sub(time.UnixMilli(min(t.modified, t.Updated))) >= youngAge
			if !emptied && !p.added && !expired {
				gone.state, gone.hiddenAt = hidden, now.UnixMilli()
			}
			s.changed = append(s.changed, gone)
		}
	}
}

// due returns the threads of the sessions that have been hidden for long enough to be purged.
func (c *catalog) due(now time.Time) (due []*thread) {
	overdue := func(t *thread) bool {
		since, deleted := c.deleted[t.number]
		return deleted && now.Sub(time.UnixMilli(since)) >= PurgeAfter
	}
	for number, s := range c.owner {
		if t := c.byNumber[number]; overdue(t) || overdue(s.threads[0]) {
			due = append(due, t)
		}
	}
	return due
}

func (s *survey) idle(now time.Time) bool {
	return len(s.jobs)+len(s.changed)+len(s.stale)+len(s.catalog.moved)+len(s.catalog.due(now)) == 0 && !s.catalog.unscrubbed
}
