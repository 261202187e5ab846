package find

import (
	"cmp"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/internal/words"
)

const (
	// What a term counts for in a symbol, against 1 in its body.
	inNameWeight    = 2
	wholeNameWeight = 4
	// minSymbolShare is the part of the best symbol's score that another needs to be shown.
	minSymbolShare = 1.0 / 3
	// maxSkimmed is how much of a file is read for the words in its symbols' bodies. Names count beyond it.
	maxSkimmed = 256 << 10
)

// A termSet has bit i set if it holds the query's term i.
type termSet uint64

func (s termSet) count(term int) float64 { return float64(s >> term & 1) }

// A matcher finds a query's terms in text.
type matcher struct {
	query    *Query
	splitter words.Splitter
	seen     map[index.Key]termSet // by a word as it is written, to spare stemming it again
}

func (m *matcher) match(text string) (found termSet) {
	for word := range m.splitter.Split(text) {
		written := index.KeyOf(word.Text)
		set, ok := m.seen[written]
		if !ok {
			if term := m.query.termOf(index.KeyOf(words.Stem(word.Text))); term >= 0 {
				set = 1 << term
			}
			m.seen[written] = set
		}
		found |= set
	}
	return found
}

// matchBodies returns the terms in each symbol's own lines: its comment and its body, but for the symbols within it.
func (m *matcher) matchBodies(symbols []outline.Symbol, src []byte) []termSet {
	inBody := make([]termSet, len(symbols))
	var around []int // the symbols that hold the line at hand, the innermost last
	next, number := 0, 0
	for line := range strings.Lines(string(src[:min(len(src), maxSkimmed)])) {
		number++
		for ; next < len(symbols) && symbols[next].Start <= number; next++ {
			around = append(around, next)
		}
		for len(around) > 0 && symbols[around[len(around)-1]].End < number {
			around = around[:len(around)-1]
		}
		if len(around) > 0 {
			inBody[around[len(around)-1]] |= m.match(line)
		}
	}
	return inBody
}

// bestSymbols picks the symbols whose names hold the query's rarest words or, failing that, whose bodies do.
func bestSymbols(query Query, symbols []outline.Symbol, src []byte, limit int) []outline.Symbol {
	if len(symbols) == 0 {
		return nil
	}
	m := matcher{query: &query, seen: map[index.Key]termSet{}}
	inBody := m.matchBodies(symbols, src)
	scores, order := make([]float64, len(symbols)), make([]int, len(symbols))
	for i, symbol := range symbols {
		inName, wholeName := m.match(symbol.Name), index.NameKey(symbol.Name)
		for j, t := range query.terms {
			scores[i] += t.idf * (inNameWeight*inName.count(j) + inBody[i].count(j))
			if t.key == wholeName {
				scores[i] += wholeNameWeight * t.idf
			}
		}
		scores[i] *= 1 + float64(index.Importance(symbol))/10
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var best []outline.Symbol
	for _, i := range order[:min(len(order), limit)] {
		if scores[i] > minSymbolShare*scores[order[0]] {
			best = append(best, symbols[i])
		}
	}
	return best
}
