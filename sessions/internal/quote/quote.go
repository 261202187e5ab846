// Package quote chooses the passages of a few sessions that most likely answer a query.
//
// The answer is seldom where the question's words are: it follows the prompt, ends the turn, or comes
// after the failure. So messages are first rated by the shape of the conversation around the words,
// which needs only the index. The best are read and cut into sentences, each sentence gets the odds
// that it holds the answer, and the budget goes to those with the best odds for their length.
package quote

import (
	"smol/sessions/query"
	"smol/sessions/rank"
	"smol/sessions/store"
)

// A Request asks for passages from the hits of a ranking.
type Request struct {
	Snapshot *store.Snapshot
	Query    *query.Expression
	Filter   rank.Filter
	Weights  *rank.TermWeights
	Hits     []rank.Hit
	// Required lists the messages that must be quoted, whatever their odds.
	Required []Place
	// Budget is the most bytes of all passages together, counting a short label for each.
	Budget int
}

// A Place is a message of a hit, and the bytes of its text that matter, if any do.
type Place struct {
	Hit        int // among the request's
	Transcript *store.Transcript
	Number     int
	Start, End int
}

// A Passage is whole sentences of one message, on one line. An ellipsis stands for what is left out between them.
type Passage struct {
	Place
	Message store.Message
	// Text is empty for a required message that only repeats an earlier passage.
	Text string
}

// A message is one that may hold the answer.
type message struct {
	Place
	required bool
	features features // those that do not depend on the sentence
	estimate float64  // of its best sentence's score, before it is read

	stored    store.Message
	text      string // what is quoted from: the stored text, or what an edit changed
	heading   string // what must stand before any quotation from text
	sentences []sentence
	quoted    bool // one of them is chosen
}

// Choose returns the passages, in no order.
func (r *Request) Choose() ([]Passage, error) {
	shortlist, err := r.shortlist()
	if err != nil {
		return nil, err
	}
	var messages []*message
	for _, m := range shortlist {
		if m.stored, err = r.Snapshot.Message(m.Transcript, m.Number); err != nil {
			return nil, err
		}
		if m.required || r.Filter.AdmitsMessage(m.stored) && !r.Query.Refuses(m.stored.Text) {
			r.measure(m)
			messages = append(messages, m)
		}
	}
	fill(messages, r.Budget)
	return passages(messages), nil
}
