package rank

import (
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A field is a class of messages. A session is judged by its best message in each.
type field int

const (
	prose field = iota
	calls
	edits
	output
	fields
)

func fieldOf(kind transcript.Kind) field {
	switch kind {
	case transcript.Call:
		return calls
	case transcript.Edit:
		return edits
	case transcript.Output:
		return output
	}
	return prose
}

// bm25Of names the feature that rates each field's best message. Edits and output have none.
var bm25Of = map[field]Feature{prose: proseBM25, calls: callBM25}

// minCoverage is the share of a query's weight below which a session is discounted. Without it, much
// talk of a "problem" would beat the one log that has the rare word being asked about.
const minCoverage = 0.4

// Brevity discounts a message by its size class, since a long one holds more words by chance.
var Brevity = [store.SizeClasses]float64{1, 1, 1, 0.83, 0.71, 0.62, 0.55, 0.5}

// saturate is BM25's curve for a word that occurs count times in a text of a relative length.
func saturate(count, k, length float64) float64 { return count / (count + k*(0.25+0.75*length)) }

// measureIndex sets the features of a session that the index can tell, and guesses at the rest.
func (r *ranker) measureIndex(c *Candidate) {
	f := &c.Features
	var bestByField [fields]float64
	fullest := 0.0 // the greatest share of the query in one message
	answers := 0.0 // how many answers have the query, counting those with a part of it as a fraction
	for i := range c.Postings {
		p := &c.Postings[i]
		kind := p.Row.Kind()
		share := r.terms.InMessage.Of(p.Terms)
		fullest = max(fullest, share)
		p.score = share * Brevity[p.Row.SizeClass()]
		if kind == transcript.Answer {
			answers += p.score * p.score * p.score // Many answers with one stray word must add up to little.
		}
		if kind == transcript.Prompt || kind == transcript.Title {
			f.raise(bestPrompt, p.score)
		}
		bestByField[fieldOf(kind)] = max(bestByField[fieldOf(kind)], p.score)
	}
	relativeLength := float64(c.Session.Messages) * float64(len(r.Snapshot.Sessions)) / float64(r.Snapshot.Messages)
	f[answerDensity] = saturate(answers, 1, relativeLength)
	if r.Filter.IsHere(c.Session) {
		f[thisProject] = 1
	}
	if r.Query.Period.Near(c.Session.Started, c.Session.Time.UnixMilli()) {
		f[namedPeriod] = 1
	}
	covered := min(1, r.terms.InSession.Of(c.Terms)/minCoverage)
	c.Coverage = covered * covered

	// The features that need the text are guessed at half of what the index allows them.
	guess := *f
	guess[passage] = fullest * fullest / 2
	for field, feature := range bm25Of {
		guess[feature] = bestByField[field] / 2
	}
	c.estimate = c.Coverage * guess.dot(&r.weights)
}
