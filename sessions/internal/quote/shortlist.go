package quote

import (
	"cmp"
	"slices"

	"smol/sessions/query"
	"smol/sessions/rank"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	// maxMessages is how many messages are read. Twice as many answered no more questions.
	maxMessages = 32
	// matchFade is what remains of afterMatch with each further message.
	matchFade = 0.8
	// minLink is how much of the query a message must hold or follow to be quoted at all.
	// An error has one story, so a message that shares only a word or two with it is of no use.
	minLink, minErrorLink = 0.05, 0.4
)

var kindFeatures = map[transcript.Kind]feature{
	transcript.Prompt: prompt, transcript.Answer: answer, transcript.Reasoning: reasoning, transcript.Summary: summary,
	transcript.Call: call, transcript.Edit: edit, transcript.Output: output,
}

// shortlist returns the required messages, and those that are most worth reading.
func (r *Request) shortlist() ([]*message, error) {
	var all []*message
	for i, hit := range r.Hits {
		if i > 0 && hit.Candidate == r.Hits[0].Candidate { // All are messages of one session.
			break
		}
		for _, t := range hit.Session.Transcripts {
			postings := postingsIn(hit.Postings, t)
			if len(postings) == 0 {
				continue
			}
			outline, err := r.Snapshot.Outline(t)
			if err != nil {
				return nil, err
			}
			all = r.rate(all, Place{Hit: i, Transcript: t}, outline, postings)
		}
	}
	var messages []*message
	for _, place := range r.Required {
		m := &message{Place: place, required: true}
		if i := slices.IndexFunc(all, func(other *message) bool { return other.IsAt(place) }); i >= 0 {
			m.features = all[i].features
			all = slices.Delete(all, i, i+1)
		}
		messages = append(messages, m)
	}
	slices.SortStableFunc(all, func(a, b *message) int { return cmp.Compare(b.estimate, a.estimate) })
	messages = append(messages, all[:min(len(all), maxMessages)]...)
	return messages, nil
}

// IsAt reports whether two places are in one message.
func (p Place) IsAt(other Place) bool {
	return p.Transcript == other.Transcript && p.Number == other.Number
}

// postingsIn returns those of some sorted postings that lie in a transcript.
func postingsIn(postings []rank.Posting, t *store.Transcript) []rank.Posting {
	byRow := func(p rank.Posting, row store.RowID) int { return cmp.Compare(p.Row, row) }
	start, _ := slices.BinarySearchFunc(postings, store.FirstRow(t.Number, 0), byRow)
	end, _ := slices.BinarySearchFunc(postings, store.FirstRow(t.Number+1, 0), byRow)
	return postings[start:end]
}

// A turn is what a walk through a transcript knows of the turn that it is in.
type turn struct {
	asked   query.Mask // the terms in its prompt
	failure float64    // the greatest share of the query in an error so far
}

// rate walks through a transcript, and appends the messages that have a link to the query: they hold its
// words, or follow a prompt, a match or a failure that does. Shares are squared or cubed so that a stray word links little.
func (r *Request) rate(all []*message, place Place, outline store.Outline, postings []rank.Posting) []*message {
	hit := r.Hits[place.Hit]
	var ofSession features
	ofSession[scoreGap] = r.bestScore() - hit.Score
	ofSession.set(subagent, place.Transcript.ID != hit.Session.ID)

	var current turn
	recentMatch := 0.0
	for i, shape := range outline[:min(len(outline), r.Filter.Visible(place.Transcript)-1)] {
		f := ofSession
		var terms query.Mask
		if len(postings) > 0 && postings[0].Row.Number() == i+1 {
			terms = postings[0].Terms
			f[inMessage] = r.Weights.Of(terms) * rank.Brevity[postings[0].Row.SizeClass()]
			postings = postings[1:]
		}
		if shape.Kind() == transcript.Prompt && !shape.Continued() {
			current = turn{}
		}
		if shape.Kind() == transcript.Prompt {
			current.asked |= terms
		}
		f[inPrompt] = r.Weights.Of(current.asked &^ terms)
		f[afterMatch] = recentMatch
		if concludes(outline, i) {
			f[conclusion], f[afterFailure] = 1, current.failure
		}

		recentMatch *= matchFade
		if shape.Kind() != transcript.Output || shape.Failed() { // What was only read leads nowhere.
			recentMatch = max(recentMatch, f[inMessage]*f[inMessage])
		}
		if share := r.Weights.Of(terms); shape.Failed() || r.Query.Intent.Error {
			current.failure = max(current.failure, share*share*share)
		}

		kind, quotable := kindFeatures[shape.Kind()]
		link := f[inMessage] + f[inPrompt] + f[afterMatch] + f[afterFailure]
		if !quotable || !r.Filter.AdmitsKind(shape.Kind()) || link < r.leastLink() {
			continue
		}
		f[kind] = 1
		f.set(continued, shape.Continued())
		f.set(opening, i == 0 && f[subagent] == 0)
		f.set(usersWords, r.Query.Intent.UserWords && kind == prompt && f[subagent] == 0)
		place.Number = i + 1
		all = append(all, &message{Place: place, features: f, estimate: f.score() + weights[inSentence]*f[inMessage]})
	}
	return all
}

func (r *Request) leastLink() float64 {
	if r.Query.Intent.Error {
		return minErrorLink
	}
	return minLink
}

func (r *Request) bestScore() float64 {
	return slices.MaxFunc(r.Hits, func(a, b rank.Hit) int { return cmp.Compare(a.Score, b.Score) }).Score
}

// concludes reports whether a message is, or is part of, the answer that ends a turn.
func concludes(outline store.Outline, i int) bool {
	if outline[i].Kind() != transcript.Answer {
		return false
	}
	for _, next := range outline[i+1:] {
		if !next.Continued() {
			return next.Kind() == transcript.Prompt
		}
	}
	return true
}
