package rank

import (
	"smol/sessions/query"
	"smol/sessions/transcript"
)

const (
	// sameError is the share of an error message's words that must stand in order for a text to be that error.
	sameError = 0.8
	// strayWords is how many more words than in the query may stand between two of them.
	strayWords = 4
	// shortestMessage is the fewest words that make a message, when the query goes on after them.
	shortestMessage = 3
)

// An errorMessage is the words by which a query's error is recognised.
type errorMessage struct {
	terms   []int // in the message's order
	certain int   // how many of the first are surely the message's, and no keywords after it
	all     query.Mask
	// position holds each term's index in terms, and weightUpTo the weight of those up to and with it.
	position            [query.MaxTerms]int
	weights, weightUpTo TermWeights
}

func (r *ranker) errorMessage() *errorMessage {
	e := &errorMessage{}
	e.terms, e.certain = r.Query.ErrorTerms()
	for i, term := range e.terms {
		e.all |= 1 << term
		e.position[term] = i
	}
	e.weights = *r.rarity(e.all)
	sum := 0.0
	for _, term := range e.terms {
		sum += e.weights[term]
		e.weightUpTo[term] = sum
	}
	return e
}

func (e *errorMessage) isIn(hits []Hit) bool {
	for _, hit := range hits {
		for _, m := range hit.Matches {
			if e.isInMatch(m) {
				return true
			}
		}
	}
	return false
}

// isInMatch reports whether a match has the error: most of its words in their order, or all of them
// close together, or a whole message with which the query's begins.
func (e *errorMessage) isInMatch(m Match) bool {
	isReport := m.Message.Kind == transcript.Output || m.Message.Kind == transcript.Prompt
	runs := e.runsInOrder(m.mentions)
	for i, mention := range m.mentions {
		if !e.all.Has(mention.Term) {
			continue
		}
		if runs[i] >= sameError || termsNear(m.mentions[i:])&e.all == e.all {
			return true
		}
		isLongEnough := e.position[mention.Term]+1 >= max(e.certain, shortestMessage)
		isBeginning := isLongEnough && runs[i] >= sameError*e.weightUpTo[mention.Term]
		if isReport && isBeginning && query.EndsMessage(m.Message.Text[mention.End:]) {
			return true
		}
	}
	return false
}

// runsInOrder returns, for each mention, the weight of the heaviest run that ends with it and has
// words of the message in their order.
func (e *errorMessage) runsInOrder(mentions []query.Mention) []float64 {
	runs := make([]float64, len(mentions))
	for i, m := range mentions {
		if !e.all.Has(m.Term) {
			continue
		}
		for j := i - 1; j >= 0 && m.Place-mentions[j].Place <= query.MaxTerms; j-- {
			// Numbers and paths are terms too, so the terms' own numbers say best how far apart two words were typed.
			typedApart := max(m.Term-mentions[j].Term, 1)
			isNext := e.position[m.Term] > e.position[mentions[j].Term]
			if isNext && m.Place-mentions[j].Place <= typedApart+strayWords {
				runs[i] = max(runs[i], runs[j])
			}
		}
		runs[i] += e.weights[m.Term]
	}
	return runs
}
