package refs

import (
	"bytes"
	"sort"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/internal/project"
)

// A source is a file in tokens.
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
