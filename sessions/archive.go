package sessions

import (
	"context"
	"os"
	"sync"
	"time"

	"smol/internal/config"
	"smol/sessions/ingest"
	"smol/sessions/internal/blame"
	"smol/sessions/store"
)

const (
	// indexWait is how long a search waits for indexing before it answers from what is there.
	indexWait = 3 * time.Second
	// followEvery is how often a running server takes in what has changed, and lastCatchUp how long it may take for that as it ends.
	followEvery = 30 * time.Second
	lastCatchUp = 250 * time.Millisecond
)

// A Session is one conversation, with its subagents.
type Session = store.SessionInfo

// A Report says what one round of indexing did.
type Report = ingest.Report

// A Problem is a reason why some sessions could not be indexed.
type Problem = ingest.Problem

// Gaps says what an answer could not draw on.
type Gaps struct {
	Waiting, Total int       // transcripts that are still to be indexed, of how many
	Problems       []Problem // why others could not be
}

// An Archive is the archive of one home. Its methods may be called side by side.
type Archive struct {
	env       config.Env
	store     *store.Store
	ingester  *ingest.Ingester
	blameMemo blame.Memo
	indexed   *Report // of IndexOnce, if that went well

	life       context.Context // ends with Close; indexing outlasts the search that began it
	end        context.CancelFunc
	background sync.WaitGroup
}

// New returns the archive in smol's folder. It opens nothing until it is used.
func New(env config.Env) *Archive {
	life, end := context.WithCancel(context.Background())
	s := store.New(env.Data())
	return &Archive{env: env, store: s, ingester: ingest.New(env, s), life: life, end: end}
}

// Path is the archive's file.
func (a *Archive) Path() string { return a.store.Path() }

// Close stops any indexing, which the next use carries on.
func (a *Archive) Close() error {
	a.end()
	a.background.Wait()
	return a.store.Close()
}

// Index takes in whatever has changed in the hosts' stores or is outdated in the archive, after any
// other process has finished doing so. progress may be nil.
func (a *Archive) Index(ctx context.Context, progress func(done, total int)) (Report, error) {
	report, err := a.ingester.Run(ctx, progress)
	return report, a.store.Explain(err)
}

// IndexOnce is Index for a program that reads and then ends: its reads do not look at the hosts'
// stores again. It must not run beside another method. If it fails, the next read meets the error.
func (a *Archive) IndexOnce(ctx context.Context, progress func(done, total int)) {
	if report, err := a.Index(ctx, progress); err == nil {
		a.indexed = &report
	}
}

// Rebuild is Index, and also makes the index again from the archive's text.
func (a *Archive) Rebuild(ctx context.Context, progress func(done, total int)) (Report, error) {
	report, err := a.ingester.Rebuild(ctx, progress)
	return report, a.store.Explain(err)
}

// HasAnything reports whether there is an archive, or any transcript to make one from. It makes none.
func (a *Archive) HasAnything() bool {
	_, err := os.Stat(a.Path())
	return err == nil || a.ingester.AnyTranscripts()
}

// Start indexes on behalf of a server that has just begun, so that its first search is quick and
// sessions are kept before they expire. With nothing to keep, it makes no archive.
func (a *Archive) Start(ctx context.Context) {
	if !a.HasAnything() {
		return
	}
	// The first search meets any error again, and has someone to tell.
	if report, err := a.ingester.CatchUp(ctx); err == nil && report.Outdated > 0 {
		a.ingester.Upgrade(ctx)
	}
}

// Follow does what Start does, and then keeps up with the hosts until ctx ends, and once more then.
// The next session's snapshot and hints wait for no indexing, so they know only what was taken in before.
func (a *Archive) Follow(ctx context.Context) {
	a.Start(ctx)
	if ctx.Err() != nil {
		return
	}
	ticker := time.NewTicker(followEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			a.Start(ctx)
		case <-ctx.Done():
			last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastCatchUp)
			defer cancel()
			a.Start(last)
			return
		}
	}
}

// readFresh brings the archive up to date, or as near as a caller can wait for, and runs read on it.
func (a *Archive) readFresh(ctx context.Context, read func(*view) error) (Gaps, error) {
	report, err := a.catchUp(ctx)
	gaps := Gaps{Waiting: report.Waiting, Problems: report.Problems}
	if gaps.Waiting > 0 {
		gaps.Total = report.Total
	}
	if err != nil {
		return gaps, a.store.Explain(err)
	}
	return gaps, a.readStored(ctx, read)
}

// readStored runs read on the archive as it is, without looking at the hosts' stores.
func (a *Archive) readStored(ctx context.Context, read func(*view) error) error {
	settings, err := ingest.LoadSettings(a.env)
	if err != nil {
		return err
	}
	err = a.store.Read(ctx, func(snapshot *store.Snapshot) error { return read(&view{snapshot, settings}) })
	return a.store.Explain(err)
}

// catchUp starts indexing, and waits for it no longer than indexWait. Outdated transcripts are
// upgraded afterwards, in the background.
func (a *Archive) catchUp(ctx context.Context) (Report, error) {
	if a.indexed != nil {
		return *a.indexed, nil
	}
	finished := make(chan Report, 1)
	a.background.Go(func() {
		report, err := a.ingester.CatchUp(a.life)
		if err != nil { // On a full disk, say, the past can still be searched.
			report.Problems = append(report.Problems, Problem{Cause: a.store.Explain(err).Error()})
		}
		finished <- report
		if err == nil && report.Outdated > 0 {
			a.ingester.Upgrade(a.life)
		}
	})
	select {
	case report := <-finished:
		return report, nil
	case <-time.After(indexWait):
		return a.ingester.Pending(ctx) // The indexing may be another process's, so look afresh.
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
}
