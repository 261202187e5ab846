package rank

import (
	"math"
	"slices"

	"smol/internal/words"
	"smol/sessions/query"
	"smol/sessions/transcript"
)

const (
	// sameMatter is the share of a question's words that must stand together for a session to be about it.
	sameMatter = 0.5
	// In an archive of fewer than largeArchive messages, the asker's words are often absent by chance. The
	// share that is needed falls with its size, down to smallArchiveShare of sameMatter.
	largeArchive      = 3000
	smallArchiveShare = 0.4
	// firstHits is in how many of the best sessions a name, or the words in their order, are looked for.
	firstHits = 3
	// weakScore is the score below which a session has some of a question's words, but did not dwell on them.
	weakScore = 7
)

// isAbsent reports whether even the best hits only resemble what the query asks for.
func (r *ranker) isAbsent(hits []Hit) bool {
	if len(hits) == 0 {
		return true
	}
	if message := r.errorMessage(); len(message.terms) > 1 {
		return !message.isIn(hits)
	}
	size := min(1, max(smallArchiveShare, float64(r.Snapshot.Messages)/largeArchive))
	return r.lacksName(hits[:min(len(hits), firstHits)]) || r.bestMatterShare(hits) < sameMatter*size || r.isChance(hits)
}

// isChance reports whether a large archive has hits for a question only because some of its common words
// meet somewhere. No session dwells on them, and the words that stand together are so common that
// chance would bring them together in an archive a third of this size.
func (r *ranker) isChance(hits []Hit) bool {
	// Only the whole talk of a session tells what it dwells on.
	seesTalk := !r.ByMessage && r.Filter.AdmitsKind(transcript.Prompt) && r.Filter.AdmitsKind(transcript.Answer)
	if !seesTalk || r.Query.Literalness > 0 || r.Snapshot.Messages < largeArchive {
		return false
	}
	if slices.ContainsFunc(hits, func(hit Hit) bool { return hit.Score >= weakScore }) {
		return false
	}
	idf := r.idf(r.matter())
	together := r.mostTogether(hits, idf)
	return together < idf.Of(r.matter()) && together < math.Log(3*float64(r.Snapshot.Messages))
}

// rarity is idf with weights that add up to 1.
func (r *ranker) rarity(terms query.Mask) *TermWeights {
	weights := r.idf(terms)
	weights.normalise()
	return weights
}

// idf weighs some terms by their IDF alone, so that a word that is nowhere weighs most.
func (r *ranker) idf(terms query.Mask) *TermWeights {
	var weights TermWeights
	for i := range r.Query.Terms {
		if terms.Has(i) {
			weights[i] = words.IDF(float64(r.Snapshot.Messages), float64(r.terms.Rows[i]))
		}
	}
	return &weights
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

// bestMatterShare returns the mean of three shares of the query's words: the greatest in one message, the
// greatest that stand close together, and the passage feature of the first hits, which also counts their order.
func (r *ranker) bestMatterShare(hits []Hit) float64 {
	counted := r.matter()
	if counted == 0 {
		return 1
	}
	weights := r.rarity(counted)
	inMessage := 0.0
	for _, hit := range hits {
		for _, p := range hit.Postings {
			inMessage = max(inMessage, weights.Of(r.Query.WithAlternatives(p.Terms)))
		}
	}
	inPassage := 0.0
	for _, hit := range hits[:min(len(hits), firstHits)] {
		inPassage = max(inPassage, hit.Features[passage], hit.Features[outputPassage])
	}
	return (inMessage + r.mostTogether(hits, weights) + inPassage) / 3
}

// matter returns the terms that say what the query is about. A session seldom spells out its own date.
func (r *ranker) matter() (terms query.Mask) {
	for i, t := range r.Query.Terms {
		if !t.Minor && !t.IsNumber() && !r.Query.IsDate(t) {
			terms |= 1 << i
		}
	}
	return terms
}

// mostTogether returns the greatest weight of terms that stand close together in one of the hits.
func (r *ranker) mostTogether(hits []Hit, weights *TermWeights) (most float64) {
	for _, hit := range hits {
		for _, m := range hit.Matches {
			for i := range m.mentions {
				most = max(most, weights.Of(r.Query.WithAlternatives(termsNear(m.mentions[i:]))))
			}
		}
	}
	return most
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
