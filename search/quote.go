package search

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"smol/internal/text"
	"smol/internal/words"
)

const (
	// gap stands for the blocks that were left out between two passages.
	gap = "\n\n…\n\n"
	// weakest is the least score worth its tokens, as a share of the best.
	weakest = 0.3
)

// quote returns the blocks that best answer the query, in the page's order and
// under their headings. A page without the query's words gives its opening.
func (d *document) quote(query string, budget int) string {
	scores := d.score(words.Terms(query))
	var ranked []int
	for i, b := range d.blocks {
		if b.kind != heading {
			ranked = append(ranked, i)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	picked := map[int]string{}
	room := budget
	for _, i := range ranked[:min(len(ranked), 100)] {
		// One rare word in a footnote can outscore the whole text, so a thin quote takes weak matches too.
		if thin := room > budget*3/4 && scores[i] > 0; scores[i] < weakest*scores[ranked[0]] && !thin {
			break
		}
		more, cost := map[int]string{}, len(gap)
		for _, j := range d.withContext(i) {
			if picked[j] == "" {
				more[j] = d.blocks[j].within(budget * 9 / 10)
				cost += text.Len(more[j]) + 2
			}
		}
		if cost > room && len(picked) == 0 && len(more) > 1 { // the best block matters more than its heading
			more = map[int]string{i: more[i]}
			cost = text.Len(more[i])
		}
		if cost <= room && !repeats(picked, more[i]) {
			room -= cost + (len(more)-1)*len("\n\n…")
			maps.Copy(picked, more)
		}
	}
	return d.join(picked)
}

// within returns the block's text. Code is never cut: if it is too long, that is said.
func (b block) within(limit int) string {
	if b.kind == code && text.Len(b.text) > limit {
		return fmt.Sprintf("[a code block of %s, too long to quote]", text.Count(strings.Count(b.text, "\n")-1, "line"))
	}
	return b.text
}

func repeats(picked map[int]string, s string) bool {
	return slices.Contains(slices.Collect(maps.Values(picked)), s)
}

// withContext returns a block, the first row of its table, and its heading.
func (d *document) withContext(i int) []int {
	first := i
	for first > 0 && d.blocks[first].kind == row && d.blocks[first-1].kind == row {
		first--
	}
	context := slices.Compact([]int{i, first})
	for j := first; j >= 0; j-- {
		if d.blocks[j].kind == heading {
			return append(context, j)
		}
	}
	return context
}

func (d *document) join(picked map[int]string) string {
	var out strings.Builder
	for _, i := range slices.Sorted(maps.Keys(picked)) {
		switch kind := d.blocks[i].kind; {
		case out.Len() == 0:
		case picked[i-1] == "":
			out.WriteString(gap)
		case kind == d.blocks[i-1].kind && (kind == item || kind == row):
			out.WriteString("\n")
		default:
			out.WriteString("\n\n")
		}
		out.WriteString(picked[i])
	}
	return out.String()
}

// score rates each block by the rare query words in it and in its heading.
// Code that follows good prose is its example, and rarely repeats the words.
func (d *document) score(terms []string) []float64 {
	has, rarity := d.match(terms)
	weigh := func(set uint64) (sum float64) {
		for ; set != 0; set &= set - 1 {
			sum += rarity[bits.TrailingZeros64(set)]
		}
		return sum
	}
	scores := make([]float64, len(d.blocks))
	var title uint64
	below := 0 // blocks since the heading
	for i, b := range d.blocks {
		if b.kind == heading {
			title, below = has[i], 0
			continue
		}
		// Scraps such as captions and labels match easily and say little.
		substance := min(1, 0.5+float64(len(b.text))/160)
		scores[i] = substance*weigh(has[i]) + weigh(title)*(0.3+1/(1+float64(below)/2))
		if below > 0 {
			carried := 0.4
			if b.kind == code || strings.HasSuffix(d.blocks[i-1].text, ":") {
				carried = 0.9
			}
			scores[i] = max(scores[i], carried*scores[i-1])
		}
		below++
	}
	return scores
}

// match returns the set of terms in each block, and each term's inverse frequency.
func (d *document) match(terms []string) (has []uint64, rarity []float64) {
	terms = terms[:min(len(terms), 64)]
	index := map[string]int{}
	var initial [256]bool // a stem keeps its first letter, so most words need no stemming
	for i, term := range terms {
		index[term], initial[term[0]] = i, true
	}
	has, rarity = make([]uint64, len(d.blocks)), make([]float64, len(terms))
	var splitter words.Splitter
	for i, b := range d.blocks {
		for word := range splitter.Split(b.text) {
			if len(word.Text) == 0 || !initial[word.Text[0]] {
				continue
			}
			if term, ok := index[string(words.Stem(word.Text))]; ok && has[i]&(1<<term) == 0 {
				has[i] |= 1 << term
				rarity[term]++
			}
		}
	}
	for term, count := range rarity {
		rarity[term] = math.Log(1 + (float64(len(d.blocks))-count+0.5)/(count+0.5))
	}
	return has, rarity
}
