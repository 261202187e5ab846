package find

import (
	"math"
	"slices"

	"smol/codemap/index"
)

// Of the files that match weakly, only code that changes often turns out to be the one sought.
// These constants lost no hit on the commit subjects that they were tuned on; a share of 0.25 lost 4 of 830.
const (
	minListed     = 8
	minScoreShare = 0.15 // of the best file's score
	// A weak file's score counts for more by weakChurnEffect, and for weakProseShare of itself unless it is code or a test.
	weakChurnEffect = 0.5
	weakProseShare  = 0.5
)

// dropWeak removes the ranked files whose scores have fallen off.
func dropWeak(ranked []scored, history *index.History) []scored {
	if len(ranked) <= minListed {
		return ranked
	}
	least := minScoreShare * ranked[0].score
	kept := slices.DeleteFunc(ranked[minListed:], func(file scored) bool {
		score := file.score * (1 + weakChurnEffect*math.Log1p(history.Churn(file.Path)))
		if file.Role != index.Code && file.Role != index.Test && file.Role != index.Example {
			score *= weakProseShare
		}
		return score < least
	})
	return ranked[:minListed+len(kept)]
}
