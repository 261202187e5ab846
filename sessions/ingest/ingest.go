// Package ingest brings the archive up to date with the hosts' stores. It finds what has changed,
// redacts it and writes it, each transcript wholly or not at all. Nothing reaches the store unredacted.
package ingest

import (
	"context"

	"smol/internal/config"
	"smol/sessions/store"
)

// An Ingester feeds one store. Its methods may be called side by side.
type Ingester struct {
	env     config.Env
	store   *store.Store
	running chan struct{} // holds a token during a run
}

// New returns an ingester for the hosts that env leads to.
func New(env config.Env, s *store.Store) *Ingester {
	return &Ingester{env: env, store: s, running: make(chan struct{}, 1)}
}

// A Report says what one run did, or what is left to do.
type Report struct {
	Read     int      `json:"read"`
	Waiting  int      `json:"-"`
	Total    int      `json:"total"`
	Problems []string `json:"problems,omitempty"` // stores and transcripts that could not be read
}

// Progress is told how many transcripts are done.
type Progress func(done, total int)

// Run takes in whatever has changed, after any other process has finished doing so. progress may be nil.
func (in *Ingester) Run(ctx context.Context, progress Progress) (Report, error) {
	return in.run(ctx, progress, nil)
}

// Pending reports what a run would have to read, without waiting for one that is under way.
func (in *Ingester) Pending(ctx context.Context) (Report, error) {
	p, err := in.scan(ctx)
	if err != nil {
		return Report{}, err
	}
	p.close()
	return Report{Waiting: len(p.jobs), Total: len(p.listed), Problems: p.problems}, nil
}

// AnyTranscripts reports whether any host has a transcript. It does not open the store.
func (in *Ingester) AnyTranscripts() bool {
	settings, err := LoadSettings(in.env)
	if err != nil {
		return false
	}
	for _, hostStore := range settings.hostStores(in.env) {
		sources, _ := hostStore.List() // A run reports what cannot be listed.
		hostStore.Close()
		if len(sources) > 0 {
			return true
		}
	}
	return false
}

// A run is one round of ingesting, under the store's lock.
type run struct {
	ingester  *Ingester
	plan      *plan
	writer    *store.Writer
	forgotten map[string]bool
	keys      []string // exact secrets, whatever their shape
	done      <-chan struct{}
	starved   chan struct{} // the writer had to wait for a batch
	read      int
	setAside  bool // a transcript was replaced, and its new version is still to be read
}

// run calls change, if it is given, while the store is current and still locked.
func (in *Ingester) run(ctx context.Context, progress Progress, change func(*run, *store.Catalog) error) (Report, error) {
	select {
	case in.running <- struct{}{}:
		defer func() { <-in.running }()
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
	p, err := in.scan(ctx)
	if err != nil {
		return Report{}, err
	}
	r := &run{ingester: in, plan: p}
	defer func() { r.plan.close() }()
	if change != nil || !p.idle(in.env.Now()) {
		err = r.execute(ctx, progress, change)
	}
	return Report{Read: r.read, Total: len(r.plan.listed), Problems: r.plan.problems}, err
}

func (r *run) execute(ctx context.Context, progress Progress, change func(*run, *store.Catalog) error) (err error) {
	r.writer, err = r.ingester.store.Write(ctx)
	if err != nil {
		return err
	}
	defer r.writer.Close()
	current, err := r.ingester.store.Catalog(ctx)
	if err == nil && current != r.plan.catalog { // Another process wrote meanwhile.
		err = r.rescan(ctx)
	}
	if err != nil {
		return err
	}
	if err := r.ingest(ctx, progress); err != nil {
		return err
	}
	if r.setAside {
		if err := r.rescan(ctx); err != nil {
			return err
		}
		if err := r.ingest(ctx, progress); err != nil {
			return err
		}
	}
	return r.cleanUp(ctx, change)
}

func (r *run) rescan(ctx context.Context) error {
	p, err := r.ingester.scan(ctx)
	if err != nil {
		return err
	}
	r.plan.close()
	r.plan = p
	return nil
}

func (r *run) ignores(t *store.Transcript) bool {
	return r.plan.settings.Excludes(t.Host, t.Project) || r.forgotten[t.SourceKey] ||
		r.forgotten[store.Digest(t.Host, t.ID)] || r.forgotten[store.Digest(t.Host, t.Parent)]
}

// cleanUp drops what has moved and purges what is due, now that every transcript has been seen.
func (r *run) cleanUp(ctx context.Context, change func(*run, *store.Catalog) error) error {
	catalog, err := r.ingester.store.Catalog(ctx)
	if err != nil {
		return err
	}
	for _, t := range catalog.Moved {
		r.writer.Remove(t)
	}
	for _, t := range dueForPurge(catalog, r.ingester.env.Now()) {
		r.erase(t)
		if t.State == store.Live { // A subagent's file or an older store's copy must not bring the session back.
			r.writer.Forget(t.SourceKey)
		}
	}
	if change != nil {
		r.writer.Fail(change(r, catalog))
	}
	if err := r.writer.Commit(); err != nil {
		return err
	}
	catalog, err = r.ingester.store.Catalog(ctx)
	if err != nil || !catalog.NeedsScrub {
		return err
	}
	return r.writer.Scrub(ctx)
}
