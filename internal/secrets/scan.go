package secrets

import (
	"slices"
	"strings"
	"unicode/utf8"

	"smol/internal/text"
)

// A secret is a place in a text.
type secret struct {
	kind       string // for a message, such as "a GitHub token"
	start, end int
}

// A rule looks closer wherever its cue occurs. A cue has three bytes or more. Its small letters
// match in either case. A rule reads a bounded stretch unless it finds a secret, which keeps the scan linear.
type rule struct {
	cue  string
	find func(s *scan, at int)
}

// A scan gathers the secrets of one text.
type scan struct {
	text     string
	found    []secret
	furthest secret // the one that ends last
}

func (s *scan) add(kind string, start, end int) {
	// A rule's reach may end inside a character.
	start = text.CharacterStart(s.text, start)
	for end < len(s.text) && !utf8.RuneStart(s.text[end]) {
		end++
	}
	found := secret{kind, start, end}
	s.found = append(s.found, found)
	if end > s.furthest.end {
		s.furthest = found
	}
}

func (s *scan) cursor(at int) cursor { return cursor{s.text, at} }

// find returns the secrets and known values in text, sorted by their start. They may overlap.
func find(text string, known []string) []secret {
	found := slices.Concat(findByRules(text), findLogins(text), findKnown(text, known))
	if len(found) > 1 {
		slices.SortStableFunc(found, func(a, b secret) int { return a.start - b.start })
	}
	return found
}

func findByRules(text string) []secret {
	var s *scan // Most texts have no cue, and need none.
	for start, r := range loadIndex().matches(text) {
		if s == nil {
			s = &scan{text: text}
		}
		// A cue inside a secret is skipped, so that a long secret is read once.
		if start < s.furthest.start || start >= s.furthest.end {
			r.find(s, start)
		}
	}
	if s == nil {
		return nil
	}
	return s.found
}

// hasCue reports whether text starts with the cue, whose small letters match in either case.
func hasCue(text, cue string) bool {
	if len(text) < len(cue) {
		return false
	}
	for i := range len(cue) {
		if c := text[i]; c != cue[i] && toLower(c) != cue[i] {
			return false
		}
	}
	return true
}

// rulesFor makes a rule for each of the cues, which are separated by commas. Its find is given the start and end of the cue.
func rulesFor(cues string, find func(s *scan, start, end int)) []rule {
	var rules []rule
	for cue := range strings.SplitSeq(cues, ",") {
		rules = append(rules, rule{cue, func(s *scan, at int) { find(s, at, at+len(cue)) }})
	}
	return rules
}
