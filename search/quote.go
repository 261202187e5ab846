package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"smol/internal/text"
	"smol/internal/words"
)

const (
	// gap stands for the blocks that were left out between two passages.
	gap = "\n\n…\n\n"
	// minShare is the least score worth its tokens, as a share of the best.
	minShare = 0.3
	// maxCandidates is how many of the best blocks are tried for room.
	maxCandidates = 100
)

// quote returns the blocks that best answer the query, in the page's order and
// under their headings. A page without the query's words gives its opening.
func (d *document) quote(query string, budget int) string {
	scores := d.score(words.Terms(query))
	ranked := d.rank(scores)
	picked := map[int]string{} // texts, by block
	room := budget
	for _, i := range ranked {
		// One rare word in a footnote can outscore the whole text, so a quote that is still short takes weak matches too.
		weak := scores[i] < minShare*scores[ranked[0]]
		stillShort := room > budget*3/4
		if weak && (!stillShort || scores[i] == 0) {
			break
		}
		more := map[int]string{}
		cost := len(gap)
		for _, j := range d.withContext(i) {
			if picked[j] == "" {
				more[j] = d.blocks[j].within(budget * 9 / 10)
				cost += text.Len(more[j]) + len("\n\n")
			}
		}
		if cost > room && len(picked) == 0 && len(more) > 1 { // The best block matters more than its heading.
			more = map[int]string{i: more[i]}
			cost = text.Len(more[i])
		}
		if cost <= room && !isPicked(picked, more[i]) {
			// A gap may also come between a block and its context.
			room -= cost + (len(more)-1)*len("\n\n…")
			maps.Copy(picked, more)
		}
	}
	return d.join(picked)
}

// rank returns the best blocks other than headings, best first.
func (d *document) rank(scores []float64) []int {
	var ranked []int
	for i, b := range d.blocks {
		if b.kind != heading {
			ranked = append(ranked, i)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked[:min(len(ranked), maxCandidates)]
}

// within returns the block's text, or a note in place of code that is over the limit. Code is never cut.
func (b block) within(limit int) string {
	if b.kind == code && text.Len(b.text) > limit {
		lines := strings.Count(b.text, "\n") - 1
		return fmt.Sprintf("[a code block of %s, too long to quote]", text.Count(lines, "line"))
	}
	return b.text
}

// isPicked reports whether another block with the same text is already quoted.
func isPicked(picked map[int]string, s string) bool {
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

// join puts the picked blocks together in the page's order.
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
