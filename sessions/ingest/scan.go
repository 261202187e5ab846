package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	// ExpiryAge is the age from which a transcript that vanishes was expired by its host, which waits 30 days.
	ExpiryAge = 28 * 24 * time.Hour
	// PurgeAfter is how long a deleted session stays hidden, in case its transcript returns.
	PurgeAfter = 30 * 24 * time.Hour
)

// A plan is the difference between the hosts' stores and the archive.
type plan struct {
	settings   *Settings
	catalog    *store.Catalog
	hostStores []hostStore
	exclusions string // a digest of the exclusions, which ends the stamp of an ignored transcript

	jobs     []*job              // transcripts to read, the oldest first
	missing  []store.Transcript  // transcripts that have left their store, in their new state
	stale    []*store.Transcript // empty or ignored transcripts that have left their store
	problems []string
	listed   map[string]bool // by source key, since two stores may overlap
}

// A job is a transcript that is new or has changed.
type job struct {
	source              transcript.Source
	sourceKey, storeKey string
	old                 *store.Transcript

	parts chan part
	err   error // set before parts is closed
}

// scan lists the hosts' stores and compares them with the archive.
func (in *Ingester) scan(ctx context.Context) (*plan, error) {
	settings, err := LoadSettings(in.env)
	if err != nil {
		return nil, err
	}
	// The catalog comes first: one that was newer than the lists would hold transcripts that they lack.
	catalog, err := in.store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	p := &plan{
		settings: settings, catalog: catalog, hostStores: settings.hostStores(in.env),
		exclusions: "/" + store.Digest(settings.excluded...), listed: map[string]bool{},
	}
	for _, from := range p.hostStores {
		sources, err := from.List()
		present := p.compare(from, sources)
		if err != nil {
			p.problems = append(p.problems, fmt.Sprintf("%s: %v", from.Path, err))
		} else {
			p.classifyMissing(from, present, in.env.Now())
		}
	}
	slices.SortFunc(p.jobs, func(a, b *job) int {
		return cmp.Or(a.source.Modified.Compare(b.source.Modified), strings.Compare(a.source.Name, b.source.Name))
	})
	return p, nil
}

func (p *plan) close() {
	for _, from := range p.hostStores {
		from.Close()
	}
}

// compare makes jobs of a store's changed transcripts, and returns the archived ones that it still has.
func (p *plan) compare(from hostStore, sources []transcript.Source) map[*store.Transcript]bool {
	storeKey := store.Digest(from.Path)
	present := make(map[*store.Transcript]bool, len(sources))
	for _, source := range sources {
		key := store.Digest(source.Name)
		old := p.catalog.BySource[key]
		if old != nil {
			present[old] = true
		}
		if !p.listed[key] && p.needsReading(source, old) {
			p.jobs = append(p.jobs, &job{source: source, sourceKey: key, storeKey: storeKey, old: old})
		}
		p.listed[key] = true
	}
	return present
}

func (p *plan) needsReading(source transcript.Source, old *store.Transcript) bool {
	switch {
	case old == nil:
		return true
	case old.State == store.Live:
		return old.Stamp != source.Stamp && !p.settings.Excludes(old.Host, old.Project)
	case old.State == store.Ignored:
		return old.Stamp != source.Stamp+p.exclusions
	}
	return true
}

// classifyMissing decides why transcripts have left a store. Where it cannot be sure that the user
// deleted one, the archive keeps it.
func (p *plan) classifyMissing(from hostStore, present map[*store.Transcript]bool, now time.Time) {
	emptied, storeKey := true, store.Digest(from.Path)
	for t := range present {
		emptied = emptied && t.State != store.Live && t.State != store.Ignored
	}
	for _, t := range p.catalog.BySource {
		switch {
		case t.StoreKey != storeKey || present[t] || t.State == store.Kept || t.State == store.Hidden:
		case t.Messages == 0:
			p.stale = append(p.stale, t)
		default:
			gone := *t
			gone.State, gone.Asking = store.Kept, ""
			expired := from.Host.Expires && now.Sub(time.UnixMilli(min(t.Modified, t.Updated))) >= ExpiryAge
			if !emptied && !from.added && !expired {
				gone.State, gone.HiddenAt = store.Hidden, now.UnixMilli()
			}
			p.missing = append(p.missing, gone)
		}
	}
}

// dueForPurge returns the transcripts of the sessions that have been hidden for long enough.
func dueForPurge(c *store.Catalog, now time.Time) (due []*store.Transcript) {
	overdue := func(t *store.Transcript) bool {
		since, deleted := c.Deleted[t.Number]
		return deleted && now.Sub(time.UnixMilli(since)) >= PurgeAfter
	}
	for number, s := range c.SessionOf {
		if t := c.Transcripts[number]; overdue(t) || overdue(s.Transcripts[0]) {
			due = append(due, t)
		}
	}
	return due
}

func (p *plan) idle(now time.Time) bool {
	changes := len(p.jobs) + len(p.missing) + len(p.stale) + len(p.catalog.Moved) + len(dueForPurge(p.catalog, now))
	return changes == 0 && !p.catalog.NeedsScrub
}
