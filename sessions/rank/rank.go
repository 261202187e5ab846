// Package rank orders the sessions of an archive by how well they answer a query.
//
// A search has four steps. Retrieval reads each term's rows from the index. Every session that has
// any gets the features that the index alone can tell. The most promising have their best messages
// read, which gives the rest of their features. A session's score is then the sum of its features,
// each times its weight in the table of features.go.
//
// The order never depends on how many results are wanted.
package rank

import (
	"cmp"
	"context"
	"slices"

	"smol/sessions/query"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	// BatchSize is how many sessions are read and put in order together. A search that wants more
	// reads further batches, which follow the first.
	BatchSize = 10
	// maxMisses bounds the messages that one search opens in vain, for a phrase of common words that is nowhere.
	maxMisses = 4000
)

// An Order is a way to sort results.
type Order string

// The orders.
const (
	Relevance Order = "relevance"
	Newest    Order = "newest"
	Oldest    Order = "oldest"
)

// IsByTime reports whether an order goes by time, and not by score.
func (o Order) IsByTime() bool { return o == Newest || o == Oldest }

// A Filter says which messages may be hits.
type Filter interface {
	// Visible returns the number below which a transcript's messages may be hits, or 0 if none may.
	Visible(*store.Transcript) int
	// AdmitsKind tests what the index knows of a message, and AdmitsMessage also what only its chunk does.
	AdmitsKind(transcript.Kind) bool
	AdmitsMessage(store.Message) bool
	// IsHere reports whether a session is of the asker's project.
	IsHere(*store.Session) bool
}

// A Request is one search.
type Request struct {
	Snapshot *store.Snapshot
	Query    *query.Expression
	Filter   Filter
	Order    Order
	// Wanted is the least number of hits to return, if there are so many.
	Wanted int
	// ByMessage makes each matching message a hit, for a filter that admits only one session.
	ByMessage bool
}

// A Hit is a session and one message of it: the best, unless the request is ByMessage.
type Hit struct {
	*Candidate
	Match
}

// A Ranking is the answer to a Request.
type Ranking struct {
	Hits []Hit
	// Total is how many hits there are in all. Unless Exact, some that were counted were not read,
	// and may fail the query's phrases or its period.
	Total int
	Exact bool
	// Absent is set if no hit is more than a near miss: the error or the matter is in no session.
	Absent bool
	// Terms describes each term of the query, and Weights says what each feature counted for it.
	Terms   TermStats
	Weights Features

	byMessage bool
}

// A ranker is one Request at work.
type ranker struct {
	Request
	terms   TermStats
	weights Features
	misses  int // messages that were read and were no match
}

// Rank answers a request.
func Rank(ctx context.Context, request Request) (Ranking, error) {
	r := &ranker{Request: request, weights: weightsFor(request.Query)}
	candidates, err := r.retrieve()
	if err != nil {
		return Ranking{}, err
	}
	ranking := Ranking{Absent: true, Terms: r.terms, Weights: r.weights, byMessage: r.ByMessage}
	if len(candidates) == 0 {
		return ranking, nil
	}
	for _, c := range candidates {
		r.measureIndex(c)
	}
	if r.ByMessage {
		err = r.rankMessages(ctx, candidates[0], &ranking)
	} else {
		err = r.rankSessions(ctx, r.shortlist(candidates), &ranking)
	}
	ranking.Absent = r.isAbsent(ranking.Hits[:min(len(ranking.Hits), BatchSize)])
	return ranking, cmp.Or(err, ctx.Err())
}

// Retrieve does only the first step of a search: it returns the sessions that hold any of the query's
// words, in no order, with nothing read or scored.
func Retrieve(request Request) ([]*Candidate, TermStats, error) {
	r := &ranker{Request: request}
	candidates, err := r.retrieve()
	return candidates, r.terms, err
}

func (r *ranker) mayRead(ctx context.Context) bool { return r.misses < maxMisses && ctx.Err() == nil }

// shortlist puts the candidates in the order in which to read them. In order of time, only the
// sessions that match most fully take part: nearly every session has one word of a question.
func (r *ranker) shortlist(candidates []*Candidate) []*Candidate {
	slices.SortFunc(candidates, func(a, b *Candidate) int {
		return cmp.Or(b.Session.Time.Compare(a.Session.Time), cmp.Compare(a.Session.ID, b.Session.ID))
	})
	if !r.Order.IsByTime() {
		slices.SortStableFunc(candidates, func(a, b *Candidate) int { return cmp.Compare(b.estimate, a.estimate) })
		return candidates
	}
	if r.Order == Oldest {
		slices.Reverse(candidates)
	}
	return fullest(r.Query, candidates, func(c *Candidate) query.Mask { return c.Terms })
}

// fullest keeps the items that lack the fewest words of the query.
func fullest[T any](q *query.Expression, items []T, terms func(T) query.Mask) []T {
	fewest := query.MaxTerms
	for _, item := range items {
		fewest = min(fewest, len(q.Missing(terms(item))))
	}
	return slices.DeleteFunc(items, func(item T) bool { return len(q.Missing(terms(item))) > fewest })
}

// rankSessions reads candidates a batch at a time, until there are enough hits.
func (r *ranker) rankSessions(ctx context.Context, candidates []*Candidate, ranking *Ranking) error {
	for len(ranking.Hits) < r.Wanted && len(candidates) > 0 && r.mayRead(ctx) {
		start := len(ranking.Hits)
		for len(ranking.Hits) < start+BatchSize && len(candidates) > 0 && r.mayRead(ctx) {
			c := candidates[0]
			candidates = candidates[1:]
			if err := r.readBest(c, ranking.Hits); err != nil {
				return err
			}
			if len(c.Matches) > 0 {
				ranking.Hits = append(ranking.Hits, Hit{c, c.Matches[0]})
			}
		}
		r.rerank(ranking.Hits[start:])
	}
	ranking.Total = len(ranking.Hits) + len(candidates)
	ranking.Exact = len(candidates) == 0 && r.misses < maxMisses
	return nil
}

// rerank scores a batch of sessions that have been read, and sorts it.
func (r *ranker) rerank(batch []Hit) {
	markLater(batch)
	for _, hit := range batch {
		hit.Score = hit.Coverage * hit.Features.dot(&r.weights)
	}
	if !r.Order.IsByTime() {
		slices.SortStableFunc(batch, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	}
}

// rankMessages does for the messages of one session what rankSessions does for sessions.
func (r *ranker) rankMessages(ctx context.Context, c *Candidate, ranking *Ranking) error {
	postings := r.byPromise(c.Postings)
	if r.Order.IsByTime() {
		postings = fullest(r.Query, slices.Clone(c.Postings), func(p Posting) query.Mask { return p.Terms })
	}
	if r.Order == Newest {
		slices.Reverse(postings)
	}
	for len(c.Matches) < r.Wanted && len(postings) > 0 && r.mayRead(ctx) {
		start := len(c.Matches)
		for len(c.Matches) < start+2*BatchSize && len(postings) > 0 && r.mayRead(ctx) {
			if _, err := r.read(c, postings[0], nil); err != nil {
				return err
			}
			postings = postings[1:]
		}
		if !r.Order.IsByTime() {
			sortMatches(c.Matches[start:])
		}
	}
	for _, match := range c.Matches {
		ranking.Hits = append(ranking.Hits, Hit{c, match})
	}
	ranking.Total = len(c.Matches) + len(postings)
	ranking.Exact = len(postings) == 0
	return nil
}
