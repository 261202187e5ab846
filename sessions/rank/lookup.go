package rank

import (
	"cmp"
	"slices"

	"smol/sessions/query"
	"smol/sessions/store"
)

// indexTerm says what to look up for a term of the query.
func indexTerm(t query.Term) store.Term {
	switch {
	case t.Hash:
		return store.Term{Stem: t.Stem, Prefix: t.Spelling[:query.ShortestHash]}
	case t.Prefix:
		return store.Term{Stem: t.Stem, Prefix: t.Spelling}
	}
	return store.Term{Stem: t.Stem}
}

// A lookup is one term on its way through the index.
type lookup struct {
	term   store.Term
	count  int // of its rows in all; an estimate unless they were all read
	rows   []store.RowID
	isRead bool
}

// read fetches the term's rows or, given other terms, only those that hold one of these too.
func (l *lookup) read(s *store.Snapshot, beside ...store.Term) (err error) {
	l.rows, err = s.Postings(l.term, beside...)
	l.isRead = true
	if len(beside) == 0 {
		l.count = len(l.rows)
	}
	return err
}

// readIndex returns each term's rows, and weighs the terms.
func (r *ranker) readIndex(budget int) (lists [][]store.RowID, err error) {
	lookups, err := r.estimate()
	if err != nil {
		return nil, err
	}
	r.terms = TermStats{}
	rare, unread := r.chooseCommon(lookups, budget)
	slices.Reverse(unread) // With the longest first, both cores end at about the same time.
	err = r.Snapshot.SideBySide(len(unread), func(s *store.Snapshot, n int) error {
		i := unread[n]
		if r.terms.Common&(1<<i) != 0 {
			return lookups[i].read(s, rare...)
		}
		return lookups[i].read(s)
	})
	if err != nil {
		return nil, err
	}
	for i, l := range lookups {
		r.weighTerm(i, l.count, l.rows)
		lists = append(lists, l.rows)
	}
	r.discountTalk(lists)
	lists, err = r.addSpelling(lists)
	r.terms.InMessage.normalise()
	r.terms.InSession.normalise()
	return lists, err
}

// estimate counts each term's rows, roughly. A term that has too few for an estimate is read at once.
func (r *ranker) estimate() ([]lookup, error) {
	lookups := make([]lookup, len(r.Query.Terms))
	err := r.Snapshot.SideBySide(len(lookups), func(s *store.Snapshot, i int) (err error) {
		l := &lookups[i]
		l.term = indexTerm(r.Query.Terms[i])
		if len(lookups) > 1 {
			l.count, err = s.EstimatePostings(l.term)
		}
		if err != nil || l.count > 0 {
			return err
		}
		return l.read(s)
	})
	return lookups, err
}

// chooseCommon spends the budget on the rarest terms, and marks those that do not fit it as common.
// It returns the others, and the numbers of all terms that are still to be read, the rarest first.
func (r *ranker) chooseCommon(lookups []lookup, budget int) (rare []store.Term, unread []int) {
	rows := 0
	for i, l := range lookups {
		if l.isRead {
			rows += l.count
			rare = append(rare, l.term)
		} else {
			unread = append(unread, i)
		}
	}
	slices.SortStableFunc(unread, func(a, b int) int { return cmp.Compare(lookups[a].count, lookups[b].count) })
	for _, i := range unread {
		standsAlone := r.Query.Terms[i].Group == 1<<i
		if rows > 0 && lookups[i].count > budget-rows && standsAlone {
			r.terms.Common |= 1 << i
		} else {
			rows += lookups[i].count
			rare = append(rare, lookups[i].term)
		}
	}
	return rare, unread
}

// spellingTerm is the number that addSpelling gives its term.
const spellingTerm = 1

// addSpelling makes a lone word's exact spelling a term of its own, so that it comes before the
// other words of its stem.
func (r *ranker) addSpelling(lists [][]store.RowID) ([][]store.RowID, error) {
	t := r.Query.Terms[0]
	if len(r.Query.Terms) > 1 || t.Prefix || t.Hash || t.Spelling == t.Stem || len(t.Stem) >= store.LongStem {
		return lists, nil
	}
	spelling := store.Term{Stem: t.Spelling}
	if count, err := r.Snapshot.EstimatePostings(spelling); err != nil || count > rowBudget/4 {
		return lists, err
	}
	rows, err := r.Snapshot.Postings(spelling)
	r.weighTerm(spellingTerm, len(rows), rows)
	return append(lists, rows), err
}
