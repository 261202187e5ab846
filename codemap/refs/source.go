package refs

import (
	"slices"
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
	importList  *importList
	words       map[string][]int
	byName      map[string][]declaration
	places      map[string][]int
	bindings    map[string][]binding
	assignments map[string][]int
}

func newSource(file *index.File, text []byte) *source {
	s := &source{
		Code: outline.Parse(file.Path, text), file: file, dir: project.Parent(file.Path), rules: rulesOf(file.Path),
		places: map[string][]int{}, bindings: map[string][]binding{}, assignments: map[string][]int{},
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
func (s *source) named(name string) []declaration {
	if s.byName == nil {
		s.byName = make(map[string][]declaration, len(s.Symbols))
		for n := range s.Symbols {
			key := s.rules.fold(s.Symbols[n].Name)
			s.byName[key] = append(s.byName[key], declaration{s, n})
		}
	}
	return slices.Clip(s.byName[s.rules.fold(name)])
}
