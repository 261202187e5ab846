package words

import "slices"

// A Counter counts how many of its terms each of many texts holds. It is for one goroutine.
type Counter struct {
	Terms []string // as [Terms] gives them
	// Prefixes lets a term also match the start of a longer word.
	Prefixes bool

	splitter Splitter
	found    []int // the numbers of the terms that the text has had so far
}

// Count returns how many different terms text holds.
func (c *Counter) Count(text string) int {
	c.found = c.found[:0]
	for word := range c.splitter.Split(text) {
		// Stemming keeps a word's first letter, and most words start like no term.
		startsAlike := func(term string) bool { return term != "" && term[0] == word.Text[0] }
		if len(word.Text) == 0 || !slices.ContainsFunc(c.Terms, startsAlike) {
			continue
		}
		stem := Stem(word.Text)
		for i, term := range c.Terms {
			start := stem
			if c.Prefixes {
				start = stem[:min(len(stem), len(term))]
			}
			if string(start) == term && !slices.Contains(c.found, i) {
				c.found = append(c.found, i)
			}
		}
	}
	return len(c.found)
}
