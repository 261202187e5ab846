package sessions

import (
	"slices"

	"smol/sessions/query"
)

// maxRespellings bounds the words of one query that are tried in other spellings.
const maxRespellings = 3

// A Respelling is a word of a query that is nowhere, and the word that was searched for in its place.
type Respelling struct{ Typed, Tried string }

// respell returns the query's text with the words that are nowhere put in their nearest spelling.
func (s *search) respell() (text string, respellings []Respelling, err error) {
	text = s.filter.query.Text
	tries := 0
	for i, term := range s.expression.Terms {
		if s.ranking.Terms.Rows[i] > 0 || tries == maxRespellings {
			continue
		}
		candidates := s.expression.Respellings(i)
		if candidates == nil {
			continue
		}
		tries++
		commonest, err := s.filter.view.Commonest(candidates)
		if err != nil {
			return "", nil, err
		}
		if commonest != "" {
			text = query.Respell(text, term.Spelling, commonest)
			respellings = append(respellings, Respelling{term.Spelling, commonest})
		}
	}
	return text, respellings, nil
}

// found reports whether the best hit of a respelt query has all the new words, and is no near miss.
// The index also knows the words of sessions that the asker may not see.
func (s *search) found(respellings []Respelling) bool {
	if s.ranking.Absent {
		return false
	}
	missing := s.expression.Missing(s.ranking.Hits[0].Terms | s.ranking.Terms.Common)
	return !slices.ContainsFunc(respellings, func(r Respelling) bool { return slices.Contains(missing, r.Tried) })
}
