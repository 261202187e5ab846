package index

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"smol/internal/project"
)

// An entry is what we know of one listed file. The cache keeps its exported fields.
type entry struct {
	Path string
	project.Stamp
	// Settled says that the file was old enough, when read, for any later edit to change its stamp.
	Settled bool
	Skip    Reason
	Sum     string // SHA-256 in hex; empty if skipped
	Role    role
	Purpose string
	Main    string // its main symbols, as a page lists them
	Symbols int

	terms terms // nil until a search needs them
}

// settleTime is the coarsest tick of a file system's clock, that of FAT.
const settleTime = 2 * time.Second

// A request says what refresh must bring up to date.
type request struct {
	under    string // the file or folder of interest, "." for all
	terms    bool
	progress Progress
}

// refresh returns the mapped files at or under r.under as they are now, and counts the skipped ones.
func (m *Map) refresh(ctx context.Context, r request) ([]*entry, Skipped, error) {
	var loading sync.WaitGroup
	loading.Go(func() { m.loadCache(r.terms) })
	files, err := m.list(ctx, r.under)
	loading.Wait()
	if err != nil {
		return nil, nil, err
	}

	entries, known := make([]*entry, len(files)), m.entries
	var stale []int
	for i, f := range files {
		for len(known) > 0 && known[0].Path < f.Path {
			known = known[1:]
		}
		if len(known) > 0 && known[0].Path == f.Path {
			entries[i] = known[0]
		}
		if e := entries[i]; e == nil || !e.Settled || e.Stamp != f.Stamp || r.terms && e.Skip == "" && e.terms == nil {
			stale = append(stale, i)
		}
	}
	err = m.readAll(ctx, r, files, entries, stale)
	// What a cancelled run did read is kept, so that the next one carries on.
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return e == nil })
	first := len(m.entries) == 0
	m.entries = entries
	m.saveCache(first)
	if err != nil {
		return nil, nil, err
	}

	mapped, skipped := make([]*entry, 0, len(entries)), Skipped{}
	for _, e := range entries {
		switch {
		case !within(e.Path, r.under):
		case e.Skip == "":
			mapped = append(mapped, e)
		case e.Path == r.under:
			return nil, nil, fmt.Errorf("%s is left out of the map (%s)", e.Path, e.Skip)
		default:
			skipped[e.Skip]++
		}
	}
	if len(mapped)+len(skipped) == 0 && r.under != "." {
		return nil, nil, notListed(r.under, entries)
	}
	return mapped, skipped, nil
}

// readAll replaces the stale entries.
func (m *Map) readAll(ctx context.Context, r request, files []project.File, entries []*entry, stale []int) error {
	settled := m.env.Now().Add(-settleTime).UnixNano()
	report := throttle(r.progress, len(stale))
	return inParallel(ctx, len(stale), func() func(int) error {
		reader := reader{root: m.root}
		return func(n int) error {
			f, old := files[stale[n]], entries[stale[n]]
			e := reader.describe(f, old, r.terms)
			// Leave to read can come without a change to the file, by way of its folder.
			e.Settled = f.Changed < settled && e.Skip != Unreadable
			if old == nil || old.Stamp != e.Stamp || old.Settled != e.Settled || old.Sum != e.Sum {
				m.unsaved.Add(e.Size + fileCost)
			}
			if e.terms != nil && (old == nil || old.terms == nil || old.Sum != e.Sum) {
				m.unsavedTerms.Add(e.Size + fileCost)
			}
			entries[stale[n]] = e
			report(n)
			return nil
		}
	})
}
