package wiki

import (
	"strings"

	"smol/internal/words"
	"smol/memory/internal/page"
)

// Filter keeps, on each of pages, the entries that hold the most words of
// query, in any form. It reports whether those hold all of the words.
func Filter(pages []Page, query string) (all bool) {
	score, full := scorer(query)
	best := 1
	scores := make([][]int, len(pages))
	for i, p := range pages {
		for _, e := range p.Entries {
			n := score(e.Section + "\n" + e.Text)
			scores[i] = append(scores[i], n)
			best = max(best, n)
		}
	}
	for i, p := range pages {
		pages[i].Entries = nil
		for j, e := range p.Entries {
			if scores[i][j] == best {
				pages[i].Entries = append(pages[i].Entries, e)
			}
		}
	}
	return best == full
}

// scorer returns a count of the query's words in a text, and its highest value.
func scorer(query string) (score func(string) int, full int) {
	terms := words.Terms(query)
	if len(terms) == 0 {
		query = page.Fold(query) // only signs or small words, such as "&&"
		return func(s string) int { return min(1, strings.Count(page.Fold(s), query)) }, 1
	}
	counter := words.Counter{Terms: terms, Prefixes: true}
	return counter.Count, len(terms)
}
