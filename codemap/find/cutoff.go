package find

import (
	"math"
	"slices"

	"smol/codemap/index"
)

// These constants are tuned on commit subjects, to lose no more hits for a shorter list.
// Score a change to them with go run ./bench codemap, on repositories that it was not tuned on.
const (
	minListed     = 8
	minScoreShare = 0.12 // of the best file's score
	// Above strongScore, the best file leaves less doubt, and the share grows with the root of its score.
	strongScore = 10
	// The share is multiplied by answeredEffect when a leading file holds every word of a sentence.
	// One or two words are no sentence: many files hold them all, and each may be the one sought.
	answeredEffect   = 3
	minSentenceWords = 3
	// Of the files that match weakly, only code that changes often turns out to be the one sought. So a weak
	// file's score counts for more by weakChurnEffect, and for weakProseShare of itself unless it is code or a test.
	weakChurnEffect = 0.5
	weakProseShare  = 0.5
)

// dropWeak removes the ranked files whose scores have fallen off.
func (s search) dropWeak(ranked []scored) []scored {
	if len(ranked) <= minListed {
		return ranked
	}
	least := s.leastScore(ranked[:minListed])
	kept := slices.DeleteFunc(ranked[minListed:], func(file scored) bool {
		score := file.score * (1 + weakChurnEffect*math.Log1p(s.listing.History.Churn(file.Path)))
		if file.Role != index.Code && file.Role != index.Test && file.Role != index.Example {
			score *= weakProseShare
		}
		return score < least
	})
	return ranked[:minListed+len(kept)]
}

// leastScore is what a file needs to be listed after the leading ones. The better they answer, the more it needs.
func (s search) leastScore(leading []scored) float64 {
	best := leading[0].score
	share := minScoreShare * math.Sqrt(max(best/strongScore, 1))
	if len(s.query.stems) >= minSentenceWords && slices.ContainsFunc(leading, s.holdsEveryWord) {
		share *= answeredEffect
	}
	return share * best
}

func (s search) holdsEveryWord(file scored) bool {
	return !slices.ContainsFunc(s.query.stems, func(stem index.Key) bool { return file.Terms.Find(stem) == 0 })
}
