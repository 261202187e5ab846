package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A plan is the difference between the hosts' stores and the archive.
type plan struct {
	settings   *Settings
	catalog    *store.Catalog
	hostStores []hostStore
	copies     func() map[transcriptID][]*store.Transcript // made on first use

	jobs      []*job // transcripts to read, in order
	unindexed []*store.Transcript
	rereads   map[int64]*job      // unchanged transcripts that are outdated, by number
	upgrades  []*store.Transcript // outdated transcripts that this run brings up to date
	postponed int                 // how many it leaves
	missing   []store.Transcript  // transcripts that have left their store, in their new state
	stale     []*store.Transcript // empty or ignored transcripts that have left their store

	listed   map[string]string // the sources' names by their keys, since two stores may overlap
	problems []Problem
	damaged  *damagedSources
}

// scan lists the hosts' stores and compares them with the archive. upgrade is how many messages of
// outdated transcripts to plan for.
func (in *Ingester) scan(ctx context.Context, upgrade int) (*plan, error) {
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
		rereads: map[int64]*job{}, listed: make(map[string]string, len(catalog.BySource)), damaged: &in.damaged,
	}
	p.copies = sync.OnceValue(func() map[transcriptID][]*store.Transcript { return transcriptsByID(catalog) })
	var stores []*transcript.Store
	for _, from := range p.hostStores {
		stores = append(stores, from.Store)
	}
	whole := map[string]hostStore{} // the stores that could be listed, by key
	for i, listing := range transcript.ListAll(stores) {
		from := p.hostStores[i]
		storeKey := store.Digest(from.Path)
		p.compare(storeKey, listing.Sources)
		if listing.Err != nil {
			p.addProblem(hostProblem(from.Store, from.Path, listing.Err))
		} else {
			whole[storeKey] = from
		}
	}
	p.classifyMissing(whole, in.env.Now())
	p.chooseUpgrades(upgrade)
	p.orderJobs()
	return p, nil
}

// orderJobs puts the oldest transcripts first. A store with an enormous number waiting goes last, so that no other waits for it.
func (p *plan) orderJobs() {
	const enormous = 10_000
	waiting := map[*transcript.Store]int{}
	for _, j := range p.jobs {
		waiting[j.source.Store]++
	}
	slices.SortFunc(p.jobs, func(a, b *job) int {
		byBacklog := cmp.Compare(waiting[a.source.Store]/enormous, waiting[b.source.Store]/enormous)
		return cmp.Or(byBacklog, a.source.Modified.Compare(b.source.Modified), strings.Compare(a.source.Name, b.source.Name))
	})
}

func (p *plan) close() {
	for _, from := range p.hostStores {
		from.Close()
	}
}

// compare makes jobs of the transcripts in one store that are new, changed or outdated.
func (p *plan) compare(storeKey string, sources []transcript.Source) {
	for _, source := range sources {
		key := store.Digest(source.Name)
		if p.listed[key] != "" {
			continue
		}
		p.listed[key] = source.Name
		old := p.catalog.BySource[key]
		changed := old == nil || old.Stamp != source.Stamp || old.ExcludedBy != "" && !p.settings.hasRule(old.ExcludedBy)
		if !changed && (old.State != store.Live || !isOutdated(old, source)) {
			continue
		}
		if old != nil && old.State == store.Live && p.settings.Excludes(old) {
			continue
		}
		j := &job{source: source, sourceKey: key, storeKey: storeKey, old: old}
		if !changed {
			p.rereads[old.Number] = j
		} else if problem, isDamaged := p.damaged.find(key, source.Stamp); isDamaged {
			p.addProblem(problem)
		} else {
			p.jobs = append(p.jobs, j)
		}
	}
}

// upToDate reports whether a search would find what it should.
func (p *plan) upToDate() bool {
	return len(p.jobs)+len(p.upgrades)+len(p.missing)+len(p.unindexed) == 0
}

// idle reports whether there is nothing to tidy either.
func (p *plan) idle() bool {
	return p.upToDate() && len(p.stale)+len(p.catalog.Moved) == 0 && (!p.catalog.NeedsScrub || p.postponed > 0)
}

func (p *plan) report() Report {
	return Report{Total: len(p.listed), Problems: p.problems, Outdated: p.postponed}
}
