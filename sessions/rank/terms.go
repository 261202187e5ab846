package rank

import (
	"math"
	"math/bits"

	"smol/internal/words"
	"smol/sessions/query"
	"smol/sessions/store"
)

const (
	// minorShare is what a minor term counts beside another.
	minorShare = 0.5

	talkPrior = 5    // a word in fewer messages than this is taken to be much like the query's others
	talkFloor = 0.1  // a word that was only ever said still counts
	talkPower = 0.75 // how closely a weight follows the word's share of commands and edits
)

// TermWeights holds a weight for each term of a query.
type TermWeights [query.MaxTerms]float64

// Of adds up the weights of some terms.
func (w *TermWeights) Of(terms query.Mask) (sum float64) {
	for ; terms != 0; terms &= terms - 1 {
		sum += w[bits.TrailingZeros64(uint64(terms))]
	}
	return sum
}

// normalise makes the weights add up to 1.
func (w *TermWeights) normalise() {
	total := w.Of(1<<query.MaxTerms - 1)
	for i := range w {
		if total > 0 {
			w[i] /= total
		}
	}
}

// TermStats says what the index knows of a query's terms.
type TermStats struct {
	// InMessage and InSession rate the terms by how few messages, and how few sessions, hold them.
	// Each adds up to 1.
	InMessage, InSession TermWeights
	// Rows is about how many messages of the archive hold each term.
	Rows [query.MaxTerms]int
	// Common holds the terms that were looked up only beside rarer ones.
	Common query.Mask
}

// weighTerm rates a term that is in count messages, of which rows are those that were read.
func (r *ranker) weighTerm(term, count int, rows []store.RowID) {
	all := len(r.Snapshot.SessionOf)
	transcripts := 0
	for i, row := range rows {
		if i == 0 || row.Transcript() != rows[i-1].Transcript() {
			transcripts++
		}
	}
	if count > len(rows) {
		transcripts = min(count, all)
	}
	share := 1.0
	if term < len(r.Query.Terms) && r.Query.Terms[term].Minor {
		share = minorShare
	}
	r.terms.Rows[term] = max(count, len(rows))
	r.terms.InMessage[term] = share * words.IDF(float64(r.Snapshot.Messages), float64(count))
	if count > 0 { // A word that is nowhere tells no session from another.
		r.terms.InSession[term] = share * words.IDF(float64(all), float64(transcripts))
	}
}

// discountTalk lowers the words that occur in talk but seldom in commands and edits, such as "sure"
// or "properly". They can be as rare as the names of things, yet say nothing of what the work was.
func (r *ranker) discountTalk(lists [][]store.RowID) {
	var byTerm [query.MaxTerms][fields]float64
	var overall [fields]float64
	for term, rows := range lists {
		for _, row := range rows {
			byTerm[term][fieldOf(row.Kind())]++
			overall[fieldOf(row.Kind())]++
		}
	}
	usualShare := (overall[calls] + overall[edits]) / max(overall[calls]+overall[edits]+overall[prose], 1)
	for term := range lists {
		work := byTerm[term][calls] + byTerm[term][edits]
		share := (work + talkPrior*usualShare) / (work + byTerm[term][prose] + talkPrior)
		factor := math.Pow(talkFloor+share, talkPower)
		r.terms.InMessage[term] *= factor
		r.terms.InSession[term] *= factor
	}
}
