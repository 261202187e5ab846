package sessions

import (
	"context"
	"slices"
	"strings"

	"smol/sessions/query"
	"smol/sessions/rank"
)

// loanwords returns the words of a question that are the same in any language, if only they can find its
// answer. That is so when it seems absent, but a session has them all and none of the question's own
// words: the session would lack those whatever it was about.
func (s *search) loanwords() string {
	borrowed, own := s.expression.Loanwords()
	isInAnotherLanguage := func(hit rank.Hit) bool { return hit.Terms&(borrowed|own) == borrowed }
	if !s.ranking.Absent || borrowed == 0 || own == 0 || s.expression.Intent.Error || s.expression.IsStrict() {
		return ""
	}
	if !slices.ContainsFunc(s.ranking.Hits[:min(len(s.ranking.Hits), rank.BatchSize)], isInAnotherLanguage) {
		return ""
	}
	var words []string
	for i, term := range s.expression.Terms {
		if borrowed.Has(i) {
			words = append(words, term.Spelling)
		}
	}
	return strings.Join(words, " ")
}

func (a *Archive) searchLoanwords(ctx context.Context, f *filter, loanwords string) (Result, error) {
	s, err := rankQuery(ctx, f, query.Parse(loanwords, a.env.Now()))
	if err != nil {
		return Result{}, err
	}
	result, err := s.result()
	result.Loanwords = loanwords
	return result, err
}
