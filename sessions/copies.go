package sessions

import (
	"cmp"
	"slices"
)

// copies are the threads that were read from one transcript: where it lies now, where it lay before,
// in a synced folder, or as it was before it was cut short.
type copies []*thread

// sort puts first the copy that says whether the session is live, kept or deleted.
func (all copies) sort() {
	rank := func(t *thread) int {
		switch {
		case t.leftover:
			return 2
		case t.state != live:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b *thread) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(b.Updated, a.Updated), int(a.state-b.state), b.Pieces-a.Pieces)
	})
}

// sift returns the sorted copies that add something to the others, and those that are gone from their
// store but wholly present in a live one.
func (all copies) sift(s *shelf) (distinct, moved copies) {
	for i, t := range all {
		repeated, present := t.leftover != all[0].leftover, false
		for j, other := range all {
			if i != j && other.leftover == all[0].leftover && s.repeats(other, t) {
				repeated, present = repeated || j < i || other.Pieces > t.Pieces, present || other.state == live
			}
		}
		if !repeated {
			distinct = append(distinct, t)
		} else if present && t.state != live {
			moved = append(moved, t)
		}
	}
	return distinct, moved
}

// repeats reports whether whole begins with all of part. It compares both ends, since two copies that
// went separate ways still share their beginning.
func (s *shelf) repeats(whole, part *thread) bool {
	sameStart := whole.Lineage == part.Lineage
	switch {
	case part.Pieces > whole.Pieces || part.Pieces >= lineagePieces && !sameStart:
		return false
	case part.Pieces == whole.Pieces && part.Updated == whole.Updated && sameStart:
		return true
	}
	last, err := s.piece(part, part.Pieces)
	if err != nil {
		return false
	}
	same, err := s.piece(whole, part.Pieces)
	return err == nil && same.Text == last.Text
}
