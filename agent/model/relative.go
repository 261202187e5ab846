package model

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
)

// A modelName is an id taken apart: anthropic/claude-opus-4.5 has the words claude and opus, and the version 4, 5.
type modelName struct {
	words   []string // the first is the family
	version []int
}

// namePart matches a size such as 120b, a date, a word or a number.
var namePart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+[bkm]\b|\d{4}(-?\d\d-?\d\d)?|[a-z]+|\d+`)
})

func parseName(id string) (name modelName) {
	for _, part := range namePart().FindAllString(strings.ToLower(path.Base(id)), -1) {
		if number, err := strconv.Atoi(part); err == nil && len(part) < 4 {
			name.version = append(name.version, number)
		} else {
			name.words = append(name.words, part)
		}
	}
	return name
}

func (n modelName) family() string {
	if len(n.words) == 0 {
		return ""
	}
	return n.words[0]
}

func (n modelName) generation() int {
	if len(n.version) == 0 {
		return 0
	}
	return n.version[0]
}

func (n modelName) sharedWords(other modelName) (count int) {
	for _, word := range n.words {
		if slices.Contains(other.words, word) {
			count++
		}
	}
	return count
}

// nearestRelative finds the model of the same family that id is most like. That is one of the latest
// generation that is not later than id's, then the one that shares the most words, then the newest.
// The generation comes first since Haiku 5 has more in common with Opus 5 than with Haiku 4.
func nearestRelative(page []catwalk.Model, id string) (nearest catwalk.Model, found bool) {
	wanted := parseName(id)
	var best modelName
	for _, entry := range page {
		if !mentions(entry.ID, wanted.family()) { // saves taking most names apart
			continue
		}
		name := parseName(entry.ID)
		later := wanted.generation() > 0 && name.generation() > wanted.generation()
		if name.family() != wanted.family() || later {
			continue
		}
		order := cmp.Or(
			cmp.Compare(name.generation(), best.generation()),
			cmp.Compare(name.sharedWords(wanted), best.sharedWords(wanted)),
			slices.Compare(name.version, best.version),
		)
		if !found || order > 0 {
			nearest, best = entry, name
			found = true
		}
	}
	return nearest, found
}
