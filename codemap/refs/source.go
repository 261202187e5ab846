package refs

import (
	"bytes"
	"sort"
	"strings"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/internal/project"
)

// A source is a file in tokens. Its methods take the index of a token, and accept one that is out of range.
type source struct {
	*outline.Code
	file  *index.File
	dir   string
	rules *rules

	declared map[int]int // for the token of a symbol's name, that symbol
	outers   []int       // for each symbol, the one that it lies in, or -1

	// These are filled in when they are first needed.
	importList *importList
	places     map[string][]int
	bindings   map[string][]binding
}

func newSource(file *index.File, text []byte) *source {
	s := &source{
		Code: outline.Parse(file.Path, text), file: file, dir: project.Parent(file.Path), rules: rulesOf(file.Path),
		places: map[string][]int{}, bindings: map[string][]binding{},
	}
	s.declared = make(map[int]int, len(s.Extents))
	s.outers = make([]int, len(s.Extents))
	for n, extent := range s.Extents {
		s.declared[extent.Name] = n
		outer := n - 1
		for outer >= 0 && (s.Extents[outer].Last < extent.Name || s.Extents[outer].First == extent.First) {
			outer = s.outers[outer]
		}
		s.outers[n] = outer
	}
	return s
}

func (s *source) token(i int) outline.Token {
	if i < 0 || i >= len(s.Tokens) {
		return outline.Token{Pair: -1, Up: -1, First: true}
	}
	return s.Tokens[i]
}

func (s *source) kind(i int) byte { return s.token(i).Kind }

func (s *source) start(i int) int { return int(s.token(i).Start) }

func (s *source) end(i int) int { return int(s.token(i).End) }

func (s *source) startsLine(i int) bool { return s.token(i).First }

// up returns the bracket that the token lies in, or -1.
func (s *source) up(i int) int { return int(s.token(i).Up) }

// pair returns the bracket that matches the token, or -1.
func (s *source) pair(i int) int { return int(s.token(i).Pair) }

func (s *source) isWord(i int) bool { return s.kind(i) == outline.Word }

// among reports whether the token's kind is one of those given.
func (s *source) among(i int, kinds string) bool {
	return strings.IndexByte(kinds, s.kind(i)) >= 0
}

func (s *source) bytes(i int) []byte {
	token := s.token(i)
	return s.Text[token.Start:token.End]
}

func (s *source) text(i int) string { return string(s.bytes(i)) }

// unquoted returns the content of a string.
func (s *source) unquoted(i int) string { return string(bytes.Trim(s.bytes(i), "\"'`")) }

// is reports whether the token is one of words.
func (s *source) is(i int, words ...string) bool {
	text := s.bytes(i)
	for _, word := range words {
		if string(text) == word {
			return true
		}
	}
	return false
}

func (s *source) in(i int, set map[string]bool) bool { return set[string(s.bytes(i))] }

// adjacent reports whether the token touches the one before it.
func (s *source) adjacent(i int) bool { return s.start(i) == s.end(i-1) }

// after returns the next token that is not inside a bracket opened at i.
func (s *source) after(i int) int { return max(i, s.pair(i)) + 1 }

// before returns the previous token, or the bracket that opens the group which ends there.
func (s *source) before(i int) int {
	if pair := s.pair(i - 1); pair >= 0 && pair < i-1 {
		return pair
	}
	return i - 1
}

// closing returns the last token of the group that opens at i, or of the file if that is not closed.
func (s *source) closing(i int) int {
	if pair := s.pair(i); pair > i {
		return pair
	}
	return len(s.Tokens) - 1
}

// occurrences returns the tokens at which name stands whole. It may take several tokens, as empty? does.
func (s *source) occurrences(name string) []int {
	places, known := s.places[name]
	if known || name == "" {
		return places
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

func (s *source) declares(i int) bool {
	_, ok := s.declared[i]
	return ok
}

func (s *source) declarationAt(i int) (declaration, bool) {
	n, ok := s.declared[i]
	return declaration{s, n}, ok
}

// innermost returns the smallest symbol that holds token i.
func (s *source) innermost(i int) (declaration, bool) {
	n := sort.Search(len(s.Extents), func(n int) bool { return s.Extents[n].First > i }) - 1
	for n >= 0 && s.Extents[n].Last < i {
		n = s.outers[n]
	}
	return declaration{s, n}, n >= 0
}

// named returns the file's symbols of one name.
func (s *source) named(name string) (found []declaration) {
	for n := range s.Symbols {
		if s.rules.sameName(s.Symbols[n].Name, name) {
			found = append(found, declaration{s, n})
		}
	}
	return found
}
