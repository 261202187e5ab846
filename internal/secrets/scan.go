package secrets

import (
	"strings"
	"sync"
)

// A secret is a place in a text. The zero value means that there is none.
type secret struct {
	kind       string
	start, end int
}

func (s secret) none() bool { return s.end == 0 }

// A rule looks closer wherever its cue, of three bytes or more, occurs in any
// letter case. It reports no secret that starts before the cue, and reads a
// bounded stretch unless it finds one, which keeps the scan linear.
type rule struct {
	cue  string
	find func(text string, at int) secret
}

// A sieve maps three bytes to the rules whose cue may start with them.
type sieve struct {
	group  [1 << 15]uint8 // by trigram; an index into groups, or 0
	groups [][]rule
}

// trigram packs the low five bits of three bytes, which folds letter case.
func trigram(a, b, c byte) uint { return uint(a&31)<<10 | uint(b&31)<<5 | uint(c&31) }

var loadSieve = sync.OnceValue(func() *sieve {
	rules := []rule{
		{"-----BEGIN ", privateKey},
		{"eyJ", webToken},
		{"://", urlPassword},
		{`:\/\/`, urlPassword},
		{"bearer ", bearer},
		{"authorization", authorization},
	}
	for _, p := range providers() {
		for prefix := range strings.FieldsSeq(p.prefixes) {
			rules = append(rules, rule{prefix, p.finder(prefix)})
		}
	}
	for ending := range strings.FieldsSeq(nameEndings) {
		rules = append(rules, rule{ending, assignment(ending)})
	}
	s := &sieve{groups: make([][]rule, 1)}
	for _, r := range rules {
		group := &s.group[trigram(r.cue[0], r.cue[1], r.cue[2])]
		if *group == 0 {
			*group = uint8(len(s.groups))
			s.groups = append(s.groups, nil)
		}
		s.groups[*group] = append(s.groups[*group], r)
	}
	return s
})

// next returns the first secret whose cue is at or after from.
func next(text string, from int) secret {
	s := loadSieve()
	for at := from; ; at++ {
		skipped, group := s.skip(text[at:])
		if group == 0 {
			return secret{}
		}
		at += skipped
		for _, r := range s.groups[group] {
			if hasPrefixFold(text[at:], r.cue) {
				if found := r.find(text, at); !found.none() {
					return found
				}
			}
		}
	}
}

// skip finds the first place where a cue may start. Nearly all the time goes
// here, so it tests four places to a branch.
func (s *sieve) skip(text string) (skipped int, group uint8) {
	const mask = uint(len(s.group) - 1)
	rest := text
	for len(rest) >= 6 {
		a := trigram(rest[0], rest[1], rest[2])
		b := a<<5&mask | uint(rest[3]&31)
		c := b<<5&mask | uint(rest[4]&31)
		d := c<<5&mask | uint(rest[5]&31)
		if s.group[a]|s.group[b]|s.group[c]|s.group[d] != 0 {
			break
		}
		rest = rest[4:]
	}
	for ; len(rest) >= 3; rest = rest[1:] {
		if group := s.group[trigram(rest[0], rest[1], rest[2])]; group != 0 {
			return len(text) - len(rest), group
		}
	}
	return 0, 0
}
