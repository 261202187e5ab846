package quote

import (
	"cmp"
	"slices"
	"strings"

	"smol/internal/text"
)

const (
	labelBytes = 20 // of a passage's number and kind
	gap        = "… "
	// requiredBytes is how much of a required message is quoted, if no place in it matters more than another.
	requiredBytes = 240
	// apartBytes is added to the cost of a sentence that would stand alone, since runs of them read better.
	apartBytes = 80
	// minValue ends the choosing before the budget does. At 1, a sentence's share of the odds equals its share of the budget.
	minValue = 0.06
	// minShareOfBest keeps the idle lines of a short session out of a budget that has room for all of it.
	minShareOfBest = 0.01
	// poolSize is how many sentences take part. The rest would not be chosen anyway.
	poolSize = 160
)

// A choice is a sentence that may be quoted.
type choice struct {
	*sentence
	message *message
	index   int
	words   wordSet
}

func (m *message) choice(index int) *choice {
	s := &m.sentences[index]
	return &choice{sentence: s, message: m, index: index, words: newWordSet(m.text[s.start:s.end])}
}

// cost returns the bytes that choosing a sentence takes, and whether it would stand apart from all that is chosen.
func (c *choice) cost() (bytes int, apart bool) {
	all := c.message.sentences
	bytes = c.end - c.start + 1
	switch {
	case c.index > 0 && all[c.index-1].chosen, c.index+1 < len(all) && all[c.index+1].chosen:
		return bytes, false
	case c.message.quoted:
		return bytes + len(gap), true
	}
	return bytes + labelBytes + len(c.message.heading), true
}

// value is a sentence's odds for each byte that it takes.
func (c *choice) value() float64 {
	bytes, apart := c.cost()
	if apart {
		bytes += apartBytes
	}
	return c.odds / float64(bytes)
}

// A selection is the sentences that have been chosen so far.
type selection struct {
	room   int
	chosen []*choice
}

func (s *selection) add(c *choice) {
	bytes, _ := c.cost()
	s.room -= bytes
	c.chosen, c.message.quoted = true, true
	s.chosen = append(s.chosen, c)
}

// fill marks the sentences to quote: the required ones, and then the best for their length that say something new.
func fill(messages []*message, budget int) {
	s := selection{room: budget}
	for _, m := range messages {
		if m.required {
			s.require(m)
		}
	}
	pool, total := newPool(messages)
	floor := max(minValue*total/float64(budget), minShareOfBest*bestValueAlone(slices.Concat(pool, s.chosen)))
	for len(pool) > 0 {
		best := slices.MaxFunc(pool, func(a, b *choice) int { return cmp.Compare(a.value(), b.value()) })
		if best.value() < floor {
			return
		}
		pool = slices.DeleteFunc(pool, func(c *choice) bool { return c == best })
		repeats := slices.ContainsFunc(s.chosen, func(c *choice) bool { return best.words.mostlyIn(c.words) })
		if bytes, _ := best.cost(); bytes <= s.room && !repeats {
			s.add(best)
		}
	}
}

// bestValueAlone returns the greatest value that any of some sentences would have as a passage of its own.
func bestValueAlone(choices []*choice) (best float64) {
	for _, c := range choices {
		best = max(best, c.odds/float64(c.end-c.start+labelBytes+apartBytes))
	}
	return best
}

// require chooses the sentences of a message's place, or else its first ones, unless all have been said already.
func (s *selection) require(m *message) {
	var needed []*choice
	isNew := false
	for i, sentence := range m.sentences {
		isAtPlace := sentence.start < m.End && sentence.end > m.Start
		isOpening := i == 0 || sentence.end <= requiredBytes
		// The line before a failure often says whose it is, as in "--- FAIL: TestTotal".
		isLeadIn := m.stored.Failed && i+1 < len(m.sentences) && m.sentences[i+1].holds(m.Start)
		if isAtPlace || isLeadIn || m.End == 0 && isOpening {
			c := m.choice(i)
			needed = append(needed, c)
			isNew = isNew || !slices.ContainsFunc(s.chosen, func(other *choice) bool { return c.text() == other.text() })
		}
	}
	if !isNew {
		return
	}
	for _, c := range needed {
		s.add(c)
	}
}

func (c *choice) text() string { return strings.TrimSpace(c.message.text[c.start:c.end]) }

// newPool returns the likeliest sentences that are not chosen yet, and the odds of all sentences together.
// Of a sentence that stands in several messages, it keeps the source.
func newPool(messages []*message) (pool []*choice, total float64) {
	type place struct {
		message *message
		index   int
	}
	var all []place
	for _, m := range messages {
		for i, s := range m.sentences {
			total += s.odds
			if !s.chosen {
				all = append(all, place{m, i})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b place) int {
		return cmp.Compare(b.message.sentences[b.index].odds, a.message.sentences[a.index].odds)
	})
	for _, p := range all[:min(len(all), poolSize)] {
		c := p.message.choice(p.index)
		twin := slices.IndexFunc(pool, func(other *choice) bool { return slices.Equal(c.words, other.words) })
		switch {
		case twin < 0:
			pool = append(pool, c)
		case c.message.isSourceOf(pool[twin].message):
			c.odds = pool[twin].odds
			pool[twin] = c
		}
	}
	return pool, total
}

// isSourceOf reports whether what two messages both say was first said in m, to the user or by them.
func (m *message) isSourceOf(other *message) bool {
	spoken := m.features[prompt]+m.features[answer] > 0
	otherSpoken := other.features[prompt]+other.features[answer] > 0
	return spoken && (!otherSpoken || m.stored.Time < other.stored.Time)
}

// passages joins the chosen sentences of each message.
func passages(messages []*message) (all []Passage) {
	for _, m := range messages {
		if m.quoted || m.required {
			all = append(all, Passage{Place: m.Place, Message: m.stored, Text: m.quotation()})
		}
	}
	return all
}

func (m *message) quotation() string {
	var parts []string
	for i, s := range m.sentences {
		if !s.chosen {
			continue
		}
		if parts == nil {
			parts = append(parts, m.heading)
		} else if !m.sentences[i-1].chosen {
			parts = append(parts, gap)
		}
		parts = append(parts, m.text[s.start:s.end])
	}
	return text.OneLine(text.Printable(strings.Join(parts, " ")))
}
