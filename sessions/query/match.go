package query

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"smol/internal/text"
	"smol/internal/words"
)

// A Mention is a word of a text that the query looks for.
type Mention struct {
	Term       int
	Start, End int  // in bytes
	Place      int  // among the text's words, leaving out stop words
	Exact      bool // spelt as in the query
}

// longestStopWord spares most words the lookup. The few longer stop words count as places, which is harmless.
const longestStopWord = 4

// Mentions returns the query's words in a text, in order.
func (e *Expression) Mentions(content string) (found []Mention) {
	var byInitial [256]Mask
	for i, t := range e.Terms {
		byInitial[t.Spelling[0]] |= 1 << i
	}
	place := 0
	var toStem [2 * words.MaxLen]byte // Stemming overwrites its input.
	for word := range new(words.Splitter).Split(content) {
		if len(word.Text) == 0 {
			continue
		}
		if len(word.Text) > longestStopWord || !words.IsStop(word.Text) {
			place++
		}
		for terms := byInitial[word.Text[0]]; terms != 0; terms &= terms - 1 {
			number := bits.TrailingZeros64(uint64(terms))
			t := &e.Terms[number]
			exact := t.isSpelt(word.Text)
			if exact || t.mayShareStem(word.Text) && string(words.Stem(append(toStem[:0], word.Text...))) == t.Stem {
				found = append(found, Mention{Term: number, Start: word.Start, End: word.End, Place: place, Exact: exact})
			}
		}
	}
	return found
}

// Highlights returns the bytes of a text that the query's words cover, in order and without overlap.
func (e *Expression) Highlights(content string) (spans [][2]int) {
	end := 0
	for _, m := range e.Mentions(content) {
		if m.End > end {
			spans = append(spans, [2]int{max(m.Start, end), m.End})
			end = m.End
		}
	}
	return spans
}

// Accepts checks a text against what an index of words cannot tell: phrases, punctuation and NOT.
// anchor is where a required text begins, or -1 if none is required.
func (e *Expression) Accepts(content string) (anchor int, ok bool) {
	anchor = -1
	if e.literal {
		anchor = e.Verbatim(content)
		if anchor < 0 {
			return 0, false
		}
	}
	for _, choice := range e.required {
		anchor = indexAny(choice, content)
		if anchor < 0 {
			return 0, false
		}
	}
	return anchor, !e.Refuses(content)
}

// IsAccepted is Accepts without the anchor.
func (e *Expression) IsAccepted(content string) bool {
	_, ok := e.Accepts(content)
	return ok
}

// Refuses reports whether a text holds something that the query excludes with NOT.
func (e *Expression) Refuses(content string) bool {
	return slices.ContainsFunc(e.refused, func(p phrase) bool {
		pasted := strings.Contains(content, "NOT "+p.typed) // as in "404 NOT FOUND"
		return !pasted && p.index(content) >= 0
	})
}

// Verbatim returns about where the query stands in content as it was typed, or -1.
func (e *Expression) Verbatim(content string) int {
	lower := strings.ToLower(content)
	at := strings.Index(lower, e.Typed)
	if at > 0 && len(lower) != len(content) {
		head, _ := text.Split(content, utf8.RuneCountInString(lower[:at]))
		return len(head)
	}
	return at
}
