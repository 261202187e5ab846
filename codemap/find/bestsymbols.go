package find

import (
	"cmp"
	"slices"
	"strings"

	"smol/codemap/outline"
	"smol/internal/words"
)

// bestSymbols picks the symbols whose names hold the query's rarest words or, failing that, whose bodies do.
func bestSymbols(q query, symbols []outline.Symbol, src []byte, limit int) []outline.Symbol {
	if len(symbols) == 0 {
		return nil
	}
	var splitter words.Splitter
	seen := map[posting]uint64{}
	matches := func(text string) (bits uint64) { // bit i stands for q.terms[i]
		for word := range splitter.Split(text) {
			written := keyOf(word.Text)
			bit, ok := seen[written]
			if !ok {
				key := keyOf(words.Stem(word.Text))
				if i := slices.IndexFunc(q.terms, func(t term) bool { return t.key == key }); i >= 0 {
					bit = 1 << i
				}
				seen[written] = bit
			}
			bits |= bit
		}
		return bits
	}
	inBody := make([]uint64, len(symbols))
	owner, number, comment := 0, 0, uint64(0)
	for line := range strings.Lines(string(src[:min(len(src), maxSkimmed)])) {
		for number++; owner+1 < len(symbols) && symbols[owner+1].Line <= number; {
			owner++
		}
		// A comment belongs with what follows it.
		if comment |= matches(line); strings.IndexAny(strings.TrimSpace(line), "/*#@") != 0 {
			if number >= symbols[0].Line {
				inBody[owner] |= comment
			}
			comment = 0
		}
	}

	scores, order := make([]float64, len(symbols)), make([]int, len(symbols))
	for i, s := range symbols {
		inName, whole := matches(s.Name), nameKey(s.Name)
		for j, t := range q.terms {
			scores[i] += t.rarity * float64(2*(inName>>j&1)+inBody[i]>>j&1)
			if t.key == whole {
				scores[i] += 4 * t.rarity
			}
		}
		scores[i] *= 1 + float64(importance(s))/10
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var best []outline.Symbol
	for _, i := range order[:min(len(order), limit)] {
		if scores[i] > scores[order[0]]/3 {
			best = append(best, symbols[i])
		}
	}
	return best
}

// maxSkimmed is how much of a file is read for the words in its symbols' bodies. Names count beyond it.
const maxSkimmed = 256 << 10
