package sessions

import (
	"cmp"
	"context"
	"database/sql"
	"os"
)

// A Report says what one round of indexing did.
type Report struct {
	Read     int      `json:"read"`
	Total    int      `json:"total"`
	Problems []string `json:"problems,omitempty"` // stores and transcripts that could not be read
}

// Index takes in whatever has changed in the hosts' stores, after any other process has finished
// doing so. progress may be nil.
func (a *Archive) Index(ctx context.Context, progress func(done, total int)) (report Report, err error) {
	defer a.explain(&err)
	return a.index(ctx, progress, nil)
}

// Start indexes on behalf of a server that has just begun, so that its first search is quick and
// sessions are kept before they expire. With nothing to keep, it makes no archive.
func (a *Archive) Start(ctx context.Context) {
	_, err := os.Stat(a.Path())
	wanted := err == nil
	if settings, err := a.settings(); err == nil && !wanted {
		for _, p := range a.places(settings) {
			sources, _ := p.List()
			wanted = wanted || len(sources) > 0
			p.Close()
		}
	}
	if wanted {
		_, _ = a.index(ctx, nil, nil) // The first search meets any error again, and has someone to tell.
	}
}

// index calls then, if it is given, while the archive is current and still locked.
func (a *Archive) index(ctx context.Context, progress func(done, total int), then func(*run) error) (Report, error) {
	select {
	case a.indexing <- struct{}{}:
		defer func() { <-a.indexing }()
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
	s, err := a.survey(ctx)
	if err != nil {
		return Report{}, err
	}
	defer s.close()
	if then == nil && s.idle(a.env.Now()) {
		return Report{Total: len(s.listed), Problems: s.problems}, nil
	}
	lock := a.lock()
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return Report{}, err
	}
	defer func() { _ = lock.Unlock() }()
	db, err := a.open(ctx)
	if err != nil {
		return Report{}, err
	}
	r := &run{survey: s, writer: writer{db: db}, archive: a}
	if err := r.reload(ctx); err != nil {
		return Report{}, err
	}
	if r.current != s.catalog { // Another process wrote meanwhile.
		if r.survey, err = a.survey(ctx); err != nil {
			return Report{}, err
		}
		defer r.close()
	}
	if err = r.takeIn(ctx, progress); err == nil && r.setAside { // Those transcripts are now new ones.
		if r.survey, err = a.survey(ctx); err != nil {
			return Report{}, err
		}
		defer r.close()
		err = r.takeIn(ctx, progress)
	}
	if err == nil {
		err = r.tidy(ctx, then)
	}
	return Report{Read: r.read, Total: len(r.listed), Problems: r.problems}, err
}

// A run is one round of indexing, under the lock.
type run struct {
	*survey
	writer
	archive   *Archive
	current   *catalog
	forgotten map[string]bool
	keys      []string // exact secrets, whatever their shape
	done      <-chan struct{}
	starved   chan struct{} // the writer had to wait for a batch
	read      int
	setAside  bool
}

func (r *run) reload(ctx context.Context) error {
	return r.archive.view(ctx, func(_ *sql.Tx, c *catalog) error { r.current = c; return nil })
}

func (r *run) ignores(t *thread) bool {
	return r.excludes(t.host, t.project) || r.forgotten[t.source] || r.forgotten[digest(t.host, t.id)] || r.forgotten[digest(t.host, t.parent)]
}

// tidy drops what has moved and purges what is due, now that every transcript has been seen.
func (r *run) tidy(ctx context.Context, then func(*run) error) error {
	if err := r.reload(ctx); err != nil {
		return err
	}
	for _, t := range r.current.moved {
		r.remove(t)
	}
	for _, t := range r.current.due(r.archive.env.Now()) {
		r.erase(t, r.rules)
		if t.state == live { // A subagent's file or an older store's copy must not bring the session back.
			r.exec(`INSERT OR IGNORE INTO forgotten VALUES (?)`, t.source)
		}
	}
	if then != nil {
		r.err = cmp.Or(r.err, then(r))
	}
	if err := cmp.Or(r.commit(), r.reload(ctx)); err != nil || !r.current.unscrubbed {
		return err
	}
	return r.scrub(ctx)
}
