package rank

import (
	"math"

	"smol/sessions/query"
	"smol/sessions/store"
)

// rowBudget is about how many rows of the index one search reads. Words that do not fit it are common,
// and count only in messages that hold a rarer word of the query too.
const rowBudget = 60_000

// A Posting is a message that holds some of the query's words.
type Posting struct {
	Row   store.RowID
	Terms query.Mask
	score float64 // how promising it is, by the index alone
}

// A Candidate is a session that holds some of the query's words.
type Candidate struct {
	Session  *store.Session
	Postings []Posting  // in the order of their rows
	Terms    query.Mask // those of all its postings
	Matches  []Match    // the messages that were read, the best first

	Features Features
	// Coverage is a factor on the score, below 1 if the session lacks the words that matter.
	Coverage float64
	Score    float64

	estimate float64 // a guess at Score before any message is read
}

// retrieve returns the sessions that hold any of the query's words and pass the filter.
func (r *ranker) retrieve() ([]*Candidate, error) {
	lists, err := r.readIndex(rowBudget)
	if err != nil {
		return nil, err
	}
	candidates := r.gather(lists)
	if len(candidates) >= BatchSize || r.terms.Common == 0 {
		return candidates, nil
	}
	// Few sessions with a rare word pass the filter, so those with only common words count too.
	lists, err = r.readIndex(math.MaxInt)
	return r.gather(lists), err
}

// gather walks the terms' rows side by side, a transcript at a time, and groups them by session.
func (r *ranker) gather(lists [][]store.RowID) (candidates []*Candidate) {
	bySession := map[*store.Session]*Candidate{}
	for first := lowestRow(lists); first != noRow; first = lowestRow(lists) {
		session := r.Snapshot.SessionOf[first.Transcript()]
		visible := 0
		if session != nil {
			visible = r.Filter.Visible(r.Snapshot.Transcripts[first.Transcript()])
		}
		c := bySession[session]
		for row := first; row.Transcript() == first.Transcript(); row = lowestRow(lists) {
			p := takeRow(lists, row)
			if row.Number() >= visible || !r.Filter.AdmitsKind(row.Kind()) || !r.Query.Admits(p.Terms) {
				continue
			}
			if c == nil {
				c = &Candidate{Session: session}
				bySession[session] = c
				candidates = append(candidates, c)
			}
			c.Postings = append(c.Postings, p)
			c.Terms |= p.Terms
		}
	}
	return candidates
}

const noRow = store.RowID(math.MaxInt64)

func lowestRow(lists [][]store.RowID) store.RowID {
	lowest := noRow
	for _, list := range lists {
		if len(list) > 0 {
			lowest = min(lowest, list[0])
		}
	}
	return lowest
}

// takeRow takes a row off the front of the lists that begin with it.
func takeRow(lists [][]store.RowID, row store.RowID) Posting {
	p := Posting{Row: row}
	for i, list := range lists {
		if len(list) > 0 && list[0] == row {
			p.Terms |= 1 << i
			lists[i] = list[1:]
		}
	}
	return p
}
