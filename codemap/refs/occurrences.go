package refs

import (
	"bytes"
	"strings"

	"smol/codemap/index"
	"smol/codemap/outline"
)

// occurrences returns the tokens at which name stands whole. It may take several tokens, as empty? does.
func (s *source) occurrences(name string) []int {
	places, known := s.places[name]
	if known || name == "" {
		return places
	}
	if len(s.places) >= maxSearched && !strings.ContainsFunc(name, func(r rune) bool { return !index.IsNamePart(r) }) {
		return s.wordIndex()[s.rules.fold(name)]
	}
	text, word := s.Text, []byte(name)
	if s.rules.anyCase {
		text, word = lowerASCII(text), lowerASCII(word)
	}
	for offset := range index.WholeWords(text, word) {
		i := s.TokenAt(offset)
		whole := s.start(i) == offset && s.end(i) <= offset+len(name)
		// PHP's static fields are used as Type::$name.
		static := s.start(i) == offset-1 && s.end(i) == offset+len(name) && s.kind(i-1) == outline.Colons
		if i >= 0 && (whole || static) && s.kind(i) != outline.Literal {
			places = append(places, i)
		}
	}
	s.places[name] = places
	return places
}

// maxSearched is how many names are searched for in a file's text before indexing all its words is cheaper.
const maxSearched = 64

func (s *source) wordIndex() map[string][]int {
	if s.words == nil {
		s.words = map[string][]int{}
		for i := range s.Tokens {
			if s.isWord(i) || s.kind(i) == outline.Label {
				word := s.rules.fold(s.text(i))
				s.words[word] = append(s.words[word], i)
			}
		}
	}
	return s.words
}

// lowerASCII is bytes.ToLower, but keeps every byte in its place.
func lowerASCII(text []byte) []byte {
	lower := bytes.Clone(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return lower
}
