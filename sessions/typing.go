package sessions

import (
	"context"
	"unicode"
	"unicode/utf8"
)

// SearchAsTyped is Search for a query whose last word may be unfinished. If the word as it stands is
// not found, it is taken as the start of one. searched is the text that gave the result, for later pages.
func (a *Archive) SearchAsTyped(ctx context.Context, q Query) (result Result, searched string, err error) {
	result, err = a.Search(ctx, q)
	last, _ := utf8.DecodeLastRuneInString(q.Text)
	mayGoOn := unicode.IsLetter(last) || unicode.IsDigit(last)
	if err != nil || !mayGoOn || q.Offset > 0 || result.shortfall() == 0 {
		return result, q.Text, err
	}
	widened := q
	widened.Text += "*"
	if other, err := a.Search(ctx, widened); err != nil || other.shortfall() < result.shortfall() {
		return other, widened.Text, err
	}
	return result, q.Text, nil
}

// shortfall says how far the best hit is from having the query's words as they were typed.
func (r Result) shortfall() int {
	const nearMiss, nothing = 100, 1000 // each is more than a query has words
	if len(r.Hits) == 0 {
		return nothing
	}
	words := len(r.Hits[0].Missing) + len(r.Respellings)
	if r.Absent {
		return nearMiss + words
	}
	return words
}
