package query

import (
	"slices"
	"strings"

	"smol/internal/words"
)

// A phrase is words that must stand side by side.
type phrase struct {
	stems  []string
	prefix bool   // the last is only the start of a word
	typed  string // as the query has it
	terms  Mask
}

func newPhrase(typed string) phrase {
	p := phrase{typed: typed}
	var last string
	for word := range new(words.Splitter).Split(typed) {
		if word.Part {
			continue
		}
		last = string(word.Text)
		p.prefix = typed[word.End:] == "*" && len(last) > 1
		p.stems = append(p.stems, string(words.Stem(word.Text)))
	}
	if p.prefix {
		p.stems[len(p.stems)-1] = last
	}
	return p
}

// index returns where the phrase begins in content, or -1.
func (p phrase) index(content string) int {
	if len(p.stems) == 0 {
		return -1
	}
	lead, last := p.stems[:len(p.stems)-1], p.stems[len(p.stems)-1]
	var stems []string
	var starts []int
	for word := range new(words.Splitter).Split(content) {
		if word.Part && len(lead) > 0 {
			continue
		}
		prefixed := p.prefix && strings.HasPrefix(string(word.Text), last)
		stem := string(words.Stem(word.Text))
		starts = append(starts, word.Start)
		first := len(stems) - len(lead)
		if first >= 0 && (prefixed || stem == last) && slices.Equal(stems[first:], lead) {
			return starts[first]
		}
		stems = append(stems, stem)
	}
	return -1
}

// indexAny returns where the first of the phrases that content holds begins, or -1.
func indexAny(choice []phrase, content string) int {
	for _, p := range choice {
		if at := p.index(content); at >= 0 {
			return at
		}
	}
	return -1
}
