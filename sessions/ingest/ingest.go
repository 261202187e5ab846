// Package ingest brings the archive up to date with the hosts' stores. It finds what has changed,
// redacts it and writes it, each transcript wholly or not at all. Nothing reaches the store
// unredacted, and only Forget erases a session.
package ingest

import (
	"context"
	"math"
	"sync"
	"time"

	"smol/internal/config"
	"smol/sessions/store"
)

// An Ingester feeds one store. Its methods may be called side by side.
type Ingester struct {
	env       config.Env
	store     *store.Store
	running   chan struct{} // holds a token during a run
	upgrading sync.Mutex
	damaged   damagedSources
}

// New returns an ingester for the hosts that env leads to.
func New(env config.Env, s *store.Store) *Ingester {
	return &Ingester{env: env, store: s, running: make(chan struct{}, 1)}
}

// A Report says what one run did, or what is left to do.
type Report struct {
	Read     int       `json:"read"`
	Total    int       `json:"total"`
	Problems []Problem `json:"problems,omitempty"` // stores and transcripts that could not be read

	// Waiting counts the transcripts that a search would still miss. Outdated counts those that are
	// searched, but are still to be read by today's reader or redacted by today's rules.
	Waiting  int `json:"-"`
	Outdated int `json:"-"`
}

// Progress is told how many transcripts are done.
type Progress func(done, total int)

// A task is what a run does besides taking in what has changed.
type task struct {
	upgrade  int // how many messages of outdated transcripts to take in again
	rebuild  bool
	progress Progress
	// change is called while the store is current and still locked.
	change func(*run, *store.Catalog) error
}

// Run takes in whatever has changed or is outdated, after any other process has finished doing so.
// progress may be nil.
func (in *Ingester) Run(ctx context.Context, progress Progress) (Report, error) {
	return in.run(ctx, task{upgrade: math.MaxInt, progress: progress})
}

// Rebuild is Run, and also makes the index again from the archive's text.
func (in *Ingester) Rebuild(ctx context.Context, progress Progress) (Report, error) {
	return in.run(ctx, task{upgrade: math.MaxInt, rebuild: true, progress: progress})
}

// CatchUp takes in only what a search would otherwise miss. If there is nothing, it waits for no other run.
func (in *Ingester) CatchUp(ctx context.Context) (Report, error) {
	if len(in.running) > 0 {
		p, err := in.scan(ctx, 0)
		if err != nil {
			return Report{}, err
		}
		p.close()
		if p.upToDate() {
			return p.report(), nil
		}
	}
	return in.run(ctx, task{})
}

const (
	// upgradeStep is how many messages Upgrade takes in again before it lets others write: about half a second's work.
	upgradeStep = 20_000
	// upgradePause is long enough for a process that polls for the lock to get it.
	upgradePause = 30 * time.Millisecond
)

// Upgrade takes in the outdated transcripts again, in steps between which searches can catch up.
// It returns at once if another call is doing so. A later call meets any error again.
func (in *Ingester) Upgrade(ctx context.Context) {
	if !in.upgrading.TryLock() {
		return
	}
	defer in.upgrading.Unlock()
	for left := math.MaxInt; ; {
		report, err := in.run(ctx, task{upgrade: upgradeStep})
		if err != nil || report.Outdated == 0 || report.Outdated >= left {
			return
		}
		left = report.Outdated
		time.Sleep(upgradePause)
	}
}

// Pending reports what is left to do, without waiting for a run that is under way.
func (in *Ingester) Pending(ctx context.Context) (Report, error) {
	p, err := in.scan(ctx, 0)
	if err != nil {
		return Report{}, err
	}
	p.close()
	report := p.report()
	waiting := map[string]bool{}
	for _, j := range p.jobs {
		waiting[j.sourceKey] = true
	}
	for _, t := range p.unindexed {
		waiting[t.SourceKey] = true
	}
	report.Waiting = len(waiting)
	report.Total = max(report.Total, report.Waiting, len(p.catalog.SessionOf))
	return report, nil
}

// AnyTranscripts reports whether any host has a transcript. It does not open the store.
func (in *Ingester) AnyTranscripts() bool {
	settings, err := LoadSettings(in.env)
	if err != nil {
		return false
	}
	for _, from := range settings.hostStores(in.env) {
		sources, _ := from.List() // A run reports what cannot be listed.
		from.Close()
		if len(sources) > 0 {
			return true
		}
	}
	return false
}
