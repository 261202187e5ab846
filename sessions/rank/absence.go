package rank

import (
	"math/bits"

	"smol/internal/words"
	"smol/sessions/query"
)

const (
	// sameError is the share of an error message's words that must stand in order for a text to be that error.
	sameError = 0.8
	// strayWords is how many more words than in the query may stand between two of them.
	strayWords = 4

	// sameMatter is the share of a question's words that must stand together for a session to be about it.
	sameMatter = 0.5
	// In an archive of fewer than largeArchive messages, the asker's words are often absent by chance. The
	// share that is needed falls with its size, down to smallArchiveShare of sameMatter.
	largeArchive      = 3000
	smallArchiveShare = 0.4
	// nameDepth is in how many of the best sessions a name is looked for.
	nameDepth = 3
)

// isAbsent reports whether even the best hits only resemble what the query asks for.
func (r *ranker) isAbsent(hits []Hit) bool {
	if len(hits) == 0 {
		return true
	}
	if terms := r.Query.ErrorTerms(); bits.OnesCount64(uint64(terms)) > 1 {
		return r.bestErrorShare(hits, terms) < sameError
	}
	size := min(1, max(smallArchiveShare, float64(r.Snapshot.Messages)/largeArchive))
	return r.lacksName(hits[:min(len(hits), nameDepth)]) || r.bestMatterShare(hits) < sameMatter*size
}

// rarity weighs some terms by their IDF alone, so that a word that is nowhere weighs most.
func (r *ranker) rarity(terms query.Mask) *TermWeights {
	var weights TermWeights
	for i := range r.Query.Terms {
		if terms.Has(i) {
			weights[i] = words.IDF(float64(r.Snapshot.Messages), float64(r.terms.Rows[i]))
		}
	}
	weights.normalise()
	return &weights
}

// bestErrorShare returns the greatest share of an error's words that stand in their order in one match.
func (r *ranker) bestErrorShare(hits []Hit, terms query.Mask) (best float64) {
	weights := r.rarity(terms)
	for _, hit := range hits {
		for _, m := range hit.Matches {
			best = max(best, inOrder(m.mentions, weights))
		}
	}
	return best
}

// inOrder returns the weight of the heaviest run of mentions whose terms rise, as they do in the query.
func inOrder(mentions []query.Mention, weights *TermWeights) (best float64) {
	endingAt := make([]float64, len(mentions))
	for i, m := range mentions {
		for j := i - 1; j >= 0 && m.Place-mentions[j].Place <= query.MaxTerms; j-- {
			step := m.Term - mentions[j].Term
			if step > 0 && m.Place-mentions[j].Place <= step+strayWords {
				endingAt[i] = max(endingAt[i], endingAt[j])
			}
		}
		endingAt[i] += weights[m.Term]
		best = max(best, endingAt[i])
	}
	return best
}

// lacksName reports whether the query has a name that none of the hits has.
func (r *ranker) lacksName(hits []Hit) bool {
	found := r.terms.Common
	for _, hit := range hits {
		found |= hit.Terms
	}
	found = r.Query.WithAlternatives(found)
	for i, t := range r.Query.Terms {
		if t.Name && !found.Has(i) {
			return true
		}
	}
	return false
}

// bestMatterShare returns the mean of two shares of the query's words: the greatest in one message,
// and the greatest that stand close together.
func (r *ranker) bestMatterShare(hits []Hit) float64 {
	var counted query.Mask
	for i, t := range r.Query.Terms {
		if !t.Part && !t.IsNumber() {
			counted |= 1 << i
		}
	}
	if counted == 0 {
		return 1
	}
	weights := r.rarity(counted)
	var inMessage, together float64
	for _, hit := range hits {
		for _, p := range hit.Postings {
			inMessage = max(inMessage, weights.Of(r.Query.WithAlternatives(p.Terms)))
		}
		for _, m := range hit.Matches {
			for i := range m.mentions {
				together = max(together, weights.Of(r.Query.WithAlternatives(termsNear(m.mentions[i:]))))
			}
		}
	}
	return (inMessage + together) / 2
}

// termsNear returns the terms of the first mention and of those close after it.
func termsNear(mentions []query.Mention) (terms query.Mask) {
	for _, m := range mentions {
		if m.Start-mentions[0].Start > spanBytes {
			break
		}
		terms |= 1 << m.Term
	}
	return terms
}
