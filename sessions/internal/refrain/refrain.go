// Package refrain finds what a person keeps saying: sentences of different sessions that share most of
// their words. Rules and corrections come before routine requests, as far as their English tells.
package refrain

import (
	"cmp"
	"slices"

	"smol/internal/words"
)

const (
	// Two sentences say the same if they share minShared words, and these are so much of the rarity of
	// all their words. A rule is put in more ways than a request is.
	minShared   = 2
	sameRequest = 0.6
	sameRule    = 0.35

	// ruleWeight is for how many routine requests a rule counts.
	ruleWeight = 10
	// maxSentences bounds the work, which can grow with its square.
	maxSentences = 20_000
)

// A Prompt is what was typed at one place.
type Prompt struct {
	Text            string
	Session, Number int
}

// A Refrain is one thing that was said in several sessions.
type Refrain struct {
	Text     string
	In       Prompt
	Also     string // another wording, if there is one
	Sessions int

	score int
}

// Find returns up to limit refrains of at least minSessions, the weightiest first.
func Find(prompts []Prompt, minSessions, limit int) (found []Refrain) {
	all := newCorpus(prompts)
	for _, s := range all.sentences {
		if s.taken {
			continue
		}
		alike := all.like(s)
		if r := refrainOf(s, alike); r.Sessions >= minSessions {
			found = append(found, r)
			for _, member := range alike {
				member.taken = true
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Refrain) int { return cmp.Compare(b.score, a.score) })
	return found[:min(len(found), limit)]
}

func refrainOf(s *sentence, alike []*sentence) Refrain {
	r := Refrain{Text: s.text, In: s.in}
	sessions := map[int]bool{}
	for _, other := range alike {
		sessions[other.in.Session] = true
		if r.Also == "" && other.in.Session != s.in.Session && !slices.Equal(other.terms, s.terms) {
			r.Also = other.text
		}
	}
	r.Sessions = len(sessions)
	r.score = r.Sessions
	if s.isRule {
		r.score *= ruleWeight
	}
	return r
}

// A corpus is all sentences, the rules first, and which of them have each term.
type corpus struct {
	sentences []*sentence
	having    map[string][]*sentence
	rarity    map[string]float64
}

func newCorpus(prompts []Prompt) corpus {
	c := corpus{having: map[string][]*sentence{}, rarity: map[string]float64{}}
	var requests []*sentence
	for _, p := range prompts {
		for _, s := range sentencesOf(p) {
			if s.isRule {
				c.sentences = append(c.sentences, s)
			} else {
				requests = append(requests, s)
			}
		}
	}
	c.sentences = append(c.sentences, requests...)
	c.sentences = c.sentences[:min(len(c.sentences), maxSentences)]
	for _, s := range c.sentences {
		for _, term := range s.terms {
			c.having[term] = append(c.having[term], s)
		}
	}
	for term, having := range c.having {
		c.rarity[term] = words.IDF(float64(len(c.sentences)), float64(len(having)))
	}
	for _, s := range c.sentences {
		for _, term := range s.terms {
			s.weight += c.rarity[term]
		}
	}
	return c
}

// like returns the sentences that say the same as s and are in no refrain yet, s among them.
func (c corpus) like(s *sentence) (alike []*sentence) {
	var candidates []*sentence
	for _, term := range s.terms {
		rarity := c.rarity[term]
		for _, other := range c.having[term] {
			if other.shared.with != s {
				other.shared = overlap{with: s}
			}
			other.shared.terms++
			other.shared.weight += rarity
			if other.shared.terms == minShared && !other.taken {
				candidates = append(candidates, other)
			}
		}
	}
	for _, other := range candidates {
		needed := sameRequest
		if s.isRule && other.isRule {
			needed = sameRule
		}
		if both := other.shared.weight; both >= needed*(s.weight+other.weight-both) {
			alike = append(alike, other)
		}
	}
	return alike
}
