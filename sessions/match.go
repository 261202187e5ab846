package sessions

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"smol/internal/text"
	"smol/internal/words"
)

// A mention is a word of a text that the query looks for.
type mention struct {
	term       int
	start, end int
	place      int // among the text's words, leaving out stop words
	exact      bool
}

func (e *expression) mentions(content string) (found []mention) {
	var initials [256]mask
	for i, t := range e.terms {
		initials[t.spelling[0]] |= 1 << i
	}
	place := 0
	var spelling []byte
	for word := range new(words.Splitter).Split(content) {
		if len(word.Text) == 0 {
			continue
		}
		if len(word.Text) > 4 || !words.IsStop(word.Text) {
			place++
		}
		candidates := initials[word.Text[0]]
		if candidates == 0 {
			continue
		}
		spelling = append(spelling[:0], word.Text...)
		var stem []byte
		for ; candidates != 0; candidates &= candidates - 1 {
			i := bits.TrailingZeros64(uint64(candidates))
			t := &e.terms[i]
			exact := string(spelling) == t.spelling || t.prefix && strings.HasPrefix(string(spelling), t.spelling)
			// Stemming is slow, and changes no more than the last two letters that it keeps.
			if root := t.stem[:max(0, len(t.stem)-2)]; stem == nil && !exact && !t.prefix && len(spelling) >= len(root) && string(spelling[:len(root)]) == root {
				stem = words.Stem(word.Text)
			}
			if exact || !t.prefix && string(stem) == t.stem {
				found = append(found, mention{i, word.Start, word.End, place, exact})
			}
		}
	}
	return found
}

// index returns where the phrase begins in content, or -1.
func (p phrase) index(content string) int {
	var stems []string
	var starts []int
	last := len(p.stems) - 1
	for word := range new(words.Splitter).Split(content) {
		if last < 0 || word.Part && last > 0 {
			continue
		}
		ends := p.prefix && strings.HasPrefix(string(word.Text), p.stems[last])
		stems, starts = append(stems, string(words.Stem(word.Text))), append(starts, word.Start)
		if n := len(stems) - 1; n >= last && (ends || stems[n] == p.stems[last]) && slices.Equal(stems[n-last:n], p.stems[:last]) {
			return starts[n-last]
		}
	}
	return -1
}

// accepts checks a text against what the index cannot tell. anchor is where a required text
// begins, or -1 if none is required.
func (e *expression) accepts(content string) (anchor int, ok bool) {
	anchor = -1
	if e.literal {
		if anchor = e.verbatim(content); anchor < 0 {
			return 0, false
		}
	}
	for _, choice := range e.required {
		if !slices.ContainsFunc(choice, func(p phrase) bool { anchor = p.index(content); return anchor >= 0 }) {
			return 0, false
		}
	}
	for _, p := range e.refused {
		// "404 NOT FOUND" is a message that someone pasted.
		if p.index(content) >= 0 && !strings.Contains(content, "NOT "+p.typed) {
			return 0, false
		}
	}
	return anchor, true
}

// verbatim returns about where the query stands in content as it was typed, or -1.
func (e *expression) verbatim(content string) int {
	lower := strings.ToLower(content)
	at := strings.Index(lower, e.typed)
	if at > 0 && len(lower) != len(content) {
		head, _ := text.Split(content, utf8.RuneCountInString(lower[:at]))
		return len(head)
	}
	return at
}

const (
	passageBytes = 200
	snippetLen   = 280
	exactBonus   = 0.1 // for a word that is spelt as in the query
	pairBonus    = 0.5 // for a word that follows the same word as in the query
	// spellingBonus puts a lone word as it was typed before all other words of its stem.
	spellingBonus = 5
)

// A passage is the stretch of a text that answers the query best.
type passage struct {
	start, end int
	score      float64
}

// bestPassage weighs the words that stand close together, and again those that stand side by side
// as they do in the query.
func (e *expression) bestPassage(found []mention, weights *termWeights) (best passage) {
	for from, first := range found {
		var seen, paired mask
		p := passage{start: first.start, end: first.end}
		for i := from; i < len(found) && (i == from || found[i].end-first.start <= passageBytes); i++ {
			m := found[i]
			bit := mask(1) << m.term
			if seen&bit == 0 {
				seen, p.end = seen|bit, max(p.end, m.end)
				p.score += weights[m.term]
				if m.exact {
					p.score += exactBonus * weights[m.term]
				}
				if m.exact && len(e.terms) == 1 {
					p.score += weights[1] * spellingBonus
				}
			}
			for j := i - 1; j >= from && m.place-found[j].place <= 2 && paired&bit == 0; j-- {
				if before := found[j].term; e.pairs[m.term]&(1<<before) != 0 {
					paired, p.end = paired|bit, max(p.end, m.end)
					p.score += pairBonus * (weights[m.term] + weights[before]) / 2
				}
			}
		}
		if p.score > best.score {
			best = p
		}
	}
	return best
}

// snippet returns one line of about snippetLen characters that holds the passage.
func snippet(content string, p passage) string {
	room := max(0, snippetLen-(p.end-p.start))
	from := max(0, min(p.start-room/3, len(content)-snippetLen+len("…")))
	if line := strings.LastIndexByte(content[from:p.start], '\n'); line >= 0 && len(content) > snippetLen {
		from += line + 1
	} else if space := strings.IndexByte(content[from:p.start], ' '); from > 0 && space >= 0 {
		from += space + 1
	}
	for from > 0 && !utf8.RuneStart(content[from]) {
		from--
	}
	line := text.OneLine(text.Printable(content[from:min(len(content), from+8*snippetLen)]))
	if from > 0 {
		line = "…" + line
	}
	return text.Clip(strings.ToValidUTF8(line, ""), snippetLen)
}
