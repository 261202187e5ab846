package store

import (
	"cmp"
	"slices"
)

// copies are the versions of one transcript: where it lies now, where it lay before, in a synced
// folder, or as it was before it was cut short.
type copies []*Transcript

// sort puts first the copy that says whether the session is live, kept or hidden.
func (all copies) sort() {
	rank := func(t *Transcript) int {
		switch {
		case t.Leftover:
			return 2
		case t.State != Live:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b *Transcript) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(b.Updated, a.Updated), int(a.State-b.State), b.Messages-a.Messages)
	})
}

// dedupe returns the sorted copies that add something to the others, and those that are gone from
// their store but wholly present in a live one.
func (all copies) dedupe(chunks *chunkCache) (distinct, moved copies) {
	for i, t := range all {
		repeated := t.Leftover != all[0].Leftover
		inLiveCopy := false
		for j, other := range all {
			if i != j && other.Leftover == all[0].Leftover && beginsWith(other, t, chunks) {
				repeated = repeated || j < i || other.Messages > t.Messages
				inLiveCopy = inLiveCopy || other.State == Live
			}
		}
		if !repeated {
			distinct = append(distinct, t)
		} else if inLiveCopy && t.State != Live {
			moved = append(moved, t)
		}
	}
	return distinct, moved
}

// beginsWith reports whether whole begins with all of part. It compares both ends, since two copies
// that went separate ways still share their beginning.
func beginsWith(whole, part *Transcript, chunks *chunkCache) bool {
	sameStart := whole.Lineage == part.Lineage
	switch {
	case part.Messages > whole.Messages || part.Messages >= LineageMessages && !sameStart:
		return false
	case part.Messages == whole.Messages && part.Updated == whole.Updated && sameStart:
		return true
	}
	last, err := chunks.message(part.Number, part.Messages)
	if err != nil {
		return false
	}
	same, err := chunks.message(whole.Number, part.Messages)
	return err == nil && same.Text == last.Text
}
