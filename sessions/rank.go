package sessions

import (
	"cmp"
	"math"
	"math/bits"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A field is a class of pieces. A session is judged by its best piece in each.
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

// A recipe says how much each sign of relevance counts. Each sign runs from 0 to about 1.
type recipe struct {
	// From the index, for every session that has a word of the query:
	cover    float64 // it has the words somewhere
	said     float64 // its best piece of prose
	dwelt    float64 // for its length, many of its answers have most of the words
	asked    float64 // its best prompt
	titled   float64 // its title or branch
	together float64 // one piece has nearly all the words

	// From the text, for the first few:
	passage       float64         // the words stand close together, and in order
	outputPassage float64         // the share of that which a passage of output gets
	dense         [fields]float64 // BM25 of each field's best piece
	verbatim      [fields]float64 // a piece holds the query as it was typed
}

// Someone who asks in a sentence wants the session that talked about the matter and worked on it,
// not one that saw it scroll by. Someone who pastes text wants the place where it stands.
var (
	sentenceRecipe = recipe{
		cover: 4.5, said: 2, dwelt: 5, asked: 3, titled: 1.5, together: 0.5, passage: 4.5, outputPassage: 0.25,
		dense:    [fields]float64{prose: 2.5, calls: 3.5, edits: 5, output: 1},
		verbatim: [fields]float64{prose: 0.5, calls: 3, edits: 2, output: 2.5},
	}
	pastedRecipe = recipe{
		cover: 3.5, asked: 0.5, titled: 0.5, together: 5, passage: 7, outputPassage: 1,
		dense:    [fields]float64{prose: 3, calls: 2, edits: 2, output: 5},
		verbatim: [fields]float64{prose: 3, calls: 3, edits: 3, output: 3},
	}
)

// blend returns the recipe that lies a share of the way from r to other.
func (r recipe) blend(other recipe, share float64) recipe {
	mix := func(a, b float64) float64 { return a + share*(b-a) }
	for f := range fields {
		r.dense[f], r.verbatim[f] = mix(r.dense[f], other.dense[f]), mix(r.verbatim[f], other.verbatim[f])
	}
	return recipe{
		mix(r.cover, other.cover), mix(r.said, other.said), mix(r.dwelt, other.dwelt),
		mix(r.asked, other.asked), mix(r.titled, other.titled), mix(r.together, other.together),
		mix(r.passage, other.passage), mix(r.outputPassage, other.outputPassage), r.dense, r.verbatim,
	}
}

const (
	hereBonus   = 0.3 // enough to win a close call
	periodBonus = 5   // for a session from the time that the question names
	neighbourly = 0.3 // the share that a word gets for being in the message before or after
	// enough is the share of a query's weight below which a session is discounted. Without it, much
	// talk of a "problem" would beat the one log that has the rare word being asked about.
	enough = 0.3
)

// termWeights holds a weight for each term, and one for a lone word's exact spelling.
type termWeights [maxTerms]float64

func (w *termWeights) of(terms mask) (sum float64) {
	for ; terms != 0; terms &= terms - 1 {
		sum += w[bits.TrailingZeros64(uint64(terms))]
	}
	return sum
}

// normalise makes the weights add up to 1.
func (w *termWeights) normalise() {
	total := w.of(1<<maxTerms - 1)
	for i := range w {
		w[i] /= total
	}
}

// saturate is BM25's curve for a word that occurs count times in a text of a relative length.
func saturate(count, k, length float64) float64 { return count / (count + k*(0.25+0.75*length)) }

// brevity discounts a piece by its size, since a long one holds more words by chance.
var brevity = [store.SizeClasses]float64{1, 1, 1, 0.83, 0.71, 0.62, 0.55, 0.5}

// rate scores a session, and each of its leads, from the index alone.
func (s *search) rate(c *candidate) {
	var byKind [store.Kinds]float64
	var fullest, answers float64
	for i := range c.leads {
		l := &c.leads[i]
		kind := l.id.Kind()
		f, share := fieldOf(kind), s.weights.of(l.terms)
		fullest = max(fullest, share)
		if kind == transcript.Answer { // Cubed, so that many answers with one stray word add up to little.
			score := share * brevity[l.id.SizeClass()]
			answers += score * score * score
		}
		if f == prose {
			share += neighbourly * s.weights.of(c.saidBeside(i)&^l.terms)
		}
		l.score = share * brevity[l.id.SizeClass()]
		byKind[kind], c.promise[f] = max(byKind[kind], l.score), max(c.promise[f], l.score)
	}
	r, cover := &s.recipe, s.sessionWeights.of(c.terms)
	length := float64(c.Messages) * float64(len(s.Sessions)) / float64(s.Messages)
	c.score = r.cover*cover + r.said*c.promise[prose] + r.dwelt*saturate(answers, 1, length) +
		r.asked*byKind[transcript.Prompt] + r.titled*byKind[transcript.Title] + r.together*fullest*fullest*fullest*fullest
	if s.isHere(c.Session) {
		c.score += hereBonus
	}
	if s.period.near(c.Started, c.Time.UnixMilli()) {
		c.score += periodBonus
	}
	c.outlook = c.score + r.passage*fullest*fullest/2
	for f, score := range c.promise {
		c.outlook += r.dense[f] * score / 2
	}
	c.fullness = min(1, cover/enough)
	c.outlook *= c.fullness
}

// saidBeside returns the terms in the prose just before and after a lead.
func (c *candidate) saidBeside(i int) (terms mask) {
	at := c.leads[i].id
	for _, step := range [2]int{-1, 1} {
		if j := i + step; j >= 0 && j < len(c.leads) {
			if id := c.leads[j].id; fieldOf(id.Kind()) == prose && id.Transcript() == at.Transcript() && id.Number() == at.Number()+step {
				terms |= c.leads[j].terms
			}
		}
	}
	return terms
}

// typicalPiece is the length in bytes at which BM25 neither favours nor discounts a piece.
const typicalPiece = 700

// judge scores a piece from its text, and finds the passage to show.
func (s *search) judge(f *finding, mentions []mention, anchor int) {
	field, content := fieldOf(f.piece.Kind), f.piece.Text
	var counts termWeights
	for _, m := range mentions {
		counts[m.term]++
	}
	for i, count := range counts {
		f.dense += s.recipe.dense[field] * s.weights[i] * saturate(count, 1.2, float64(len(content))/typicalPiece)
	}
	f.passage = s.bestPassage(mentions, &s.weights)
	r := &s.recipe
	if f.piece.Failed { // An error message is pasted text, however plain its words.
		r = &pastedRecipe
	}
	if f.merit = r.passage * f.passage.score; field == output {
		f.merit *= r.outputPassage
	}
	if len(s.terms) > 1 && len(mentions) > 1 {
		if at := s.verbatim(content); at >= 0 {
			anchor = at
			f.merit += r.verbatim[field]
			if !f.piece.Failed { // A failure that comes again is new, not quoted.
				f.quoted = min(cmp.Or(f.quoted, f.piece.Time), f.piece.Time)
			}
		}
	}
	if anchor >= 0 {
		f.passage.start, f.passage.end = anchor, min(len(content), anchor+min(len(s.typed), passageBytes))
	}
}

// total scores a session from the index and from the pieces of it that were read.
func total(found []finding) float64 {
	var merit float64
	var dense [fields]float64
	for _, f := range found {
		field := fieldOf(f.piece.Kind)
		merit, dense[field] = max(merit, f.merit), max(dense[field], f.dense)
	}
	return found[0].fullness * (found[0].score + merit + dense[prose] + dense[calls] + dense[edits] + dense[output])
}

const (
	latePenalty = 6 // about a third of a good score: such a session cannot be where the sentence came from
	echoPenalty = 3 // less if it has the sentence too, so that it stays above sessions that lack it
)

// creditSource marks down the sessions that began after the query already stood, word for word, in
// another. Sentences travel through plans, logs and summaries, and the asker wants their source.
// Pasted text and a few bare words recur without being copied, so they are left alone.
func (s *search) creditSource(found []finding) {
	first := int64(math.MaxInt64)
	for _, f := range found {
		first = min(first, cmp.Or(f.quoted, first))
	}
	for i, f := range found {
		switch {
		case s.pasted > 0 || f.Started <= first:
		case f.quoted != 0:
			found[i].total -= echoPenalty
		default:
			found[i].total -= latePenalty
		}
	}
}
