package rank

import (
	"math"
	"slices"

	"smol/sessions/query"
)

const (
	// typicalMessage is the length in bytes at which BM25 neither favours nor discounts a message.
	typicalMessage = 700
	// spanBytes is how far apart words may stand and still count as close together.
	spanBytes = 200

	// pairBonus is for a word that follows the same word as in the query.
	pairBonus = 0.5
	// spellingBonus puts a lone word as it was typed before all other words of its stem.
	spellingBonus = 5
)

// measureText sets the features of one message, and where it matches best. A text that the query
// requires begins at anchor, or else anchor is -1. It reports whether the message matches at all.
func (r *ranker) measureText(m *Match, anchor int) bool {
	content, field := m.Message.Text, fieldOf(m.Message.Kind)
	mentions := r.Query.Mentions(content)
	if len(mentions) == 0 {
		return false
	}
	m.mentions = mentions
	f := &m.features
	if feature, ok := bm25Of[field]; ok {
		f[feature] = r.bm25(mentions, len(content))
	}
	best := r.bestSpan(mentions)
	m.Start, m.End = best.start, best.end
	if field == output && !m.Message.Failed {
		f[outputPassage] = best.score
	} else {
		f[passage] = best.score
	}
	if len(r.Query.Terms) > 1 && len(mentions) >= len(r.Query.Terms) {
		if at := r.Query.Verbatim(content); at >= 0 {
			anchor, m.isVerbatim = at, true
		}
	}
	if m.isVerbatim && field != prose {
		f[verbatim] = 1
	}
	if m.isVerbatim && m.Message.Failed {
		f[failure] = 1
	}
	if anchor >= 0 {
		m.Start, m.End = anchor, min(len(content), anchor+min(len(r.Query.Typed), spanBytes))
	}
	m.score = f.dot(&r.weights)
	return true
}

func (r *ranker) bm25(mentions []query.Mention, length int) (score float64) {
	var counts TermWeights
	for _, mention := range mentions {
		counts[mention.Term]++
	}
	for term, count := range counts {
		score += r.terms.InMessage[term] * saturate(count, 1.2, float64(length)/typicalMessage)
	}
	return score
}

// measureMatches gives a session the best BM25 of its sorted matches, and the other features of the first.
func measureMatches(c *Candidate) {
	for i, m := range c.Matches {
		for _, feature := range bm25Of {
			c.Features.raise(feature, m.features[feature])
		}
		if i == 0 {
			for feature, value := range m.features {
				c.Features.raise(Feature(feature), value)
			}
		}
	}
}

// markLater marks the sessions that cannot be where the query came from. Sentences travel through plans,
// logs and summaries, and the asker wants their source: so a session is marked if it has the query word
// for word, but began after another did. If the query already stood in a command or its output, as a
// commit's subject does, the work was done by then, and every later session is marked.
func markLater(batch []Hit) {
	said, done := int64(math.MaxInt64), int64(math.MaxInt64)
	for _, hit := range batch {
		for _, m := range hit.Matches {
			if !m.isQuotation() {
				continue
			}
			said = min(said, m.Message.Time)
			if fieldOf(m.Message.Kind) != prose {
				done = min(done, m.Message.Time)
			}
		}
	}
	for _, hit := range batch {
		started := hit.Session.Started
		if started > done || started > said && slices.ContainsFunc(hit.Matches, Match.isQuotation) {
			hit.Features[afterSource] = 1
		}
	}
}

// isQuotation reports whether a match holds the query word for word. A failure that comes again is new, not quoted.
func (m Match) isQuotation() bool { return m.isVerbatim && !m.Message.Failed }

// A span is a short stretch of a text, scored by the words of the query in it.
type span struct {
	start, end int
	score      float64
}

func (r *ranker) bestSpan(mentions []query.Mention) (best span) {
	for i := range mentions {
		if s := r.spanFrom(mentions[i:]); s.score > best.score {
			best = s
		}
	}
	return best
}

// spanFrom weighs the words that stand close to the first mention, and again those that stand side by
// side as they do in the query.
func (r *ranker) spanFrom(mentions []query.Mention) span {
	weights := &r.terms.InMessage
	s := span{start: mentions[0].Start, end: mentions[0].End}
	var seen, paired query.Mask
	for i, m := range mentions {
		if i > 0 && m.End-s.start > spanBytes {
			break
		}
		if !seen.Has(m.Term) {
			seen |= 1 << m.Term
			s.end = max(s.end, m.End)
			s.score += r.weighMention(m)
		}
		for j := i - 1; j >= 0 && m.Place-mentions[j].Place <= 2 && !paired.Has(m.Term); j-- {
			if before := mentions[j].Term; r.Query.Follows[m.Term].Has(before) {
				paired |= 1 << m.Term
				s.end = max(s.end, m.End)
				s.score += pairBonus * (weights[m.Term] + weights[before]) / 2
			}
		}
	}
	return s
}

func (r *ranker) weighMention(m query.Mention) float64 {
	weight := r.terms.InMessage[m.Term]
	if m.Exact && len(r.Query.Terms) == 1 {
		weight += spellingBonus * r.terms.InMessage[spellingTerm]
	}
	return weight
}
