// Package sessions keeps every host's conversations in one archive, and searches it.
package sessions

import (
	"context"
	"os"
	"sync"
	"time"

	"smol/internal/config"
	"smol/sessions/ingest"
	"smol/sessions/store"
)

// indexWait is how long a search waits for indexing before it answers from what is there.
const indexWait = 3 * time.Second

// A Session is one conversation, with its subagents.
type Session = store.SessionInfo

// A Report says what one round of indexing did.
type Report = ingest.Report

// Gaps says what an answer could not draw on.
type Gaps struct {
	Waiting, Total int      // transcripts that are still to be indexed, of how many
	Problems       []string // why others could not be
}

// An Archive is the archive of one home. Its methods may be called side by side.
type Archive struct {
	env      config.Env
	store    *store.Store
	ingester *ingest.Ingester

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

// Index takes in whatever has changed in the hosts' stores, after any other process has finished
// doing so. progress may be nil.
func (a *Archive) Index(ctx context.Context, progress func(done, total int)) (Report, error) {
	report, err := a.ingester.Run(ctx, progress)
	return report, a.store.Explain(err)
}

// Start indexes on behalf of a server that has just begun, so that its first search is quick and
// sessions are kept before they expire. With nothing to keep, it makes no archive.
func (a *Archive) Start(ctx context.Context) {
	if _, err := os.Stat(a.Path()); err == nil || a.ingester.AnyTranscripts() {
		_, _ = a.ingester.Run(ctx, nil) // The first search meets any error again, and has someone to tell.
	}
}

// readFresh brings the archive up to date, or as near as a caller can wait for, and runs read on it.
func (a *Archive) readFresh(ctx context.Context, read func(*view) error) (Gaps, error) {
	gaps, err := a.catchUp(ctx)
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

// catchUp starts indexing, and waits for it no longer than indexWait.
func (a *Archive) catchUp(ctx context.Context) (Gaps, error) {
	finished := make(chan []string, 1)
	a.background.Go(func() {
		report, err := a.Index(a.life, nil)
		if err != nil { // On a full disk, say, the past can still be searched.
			report.Problems = append(report.Problems, err.Error())
		}
		finished <- report.Problems
	})
	select {
	case problems := <-finished:
		return Gaps{Problems: problems}, nil
	case <-time.After(indexWait):
		pending, err := a.ingester.Pending(ctx) // The indexing may be another process's, so look afresh.
		return Gaps{pending.Waiting, pending.Total, pending.Problems}, err
	case <-ctx.Done():
		return Gaps{}, ctx.Err()
	}
}
