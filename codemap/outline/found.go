package outline

import (
	"cmp"
	"slices"
)

// A rawSymbol is a symbol whose text is still in the source.
type rawSymbol struct {
	kind                            Kind
	name, parent, prefix, signature span
	doc                             span
	end                             int
	public, nested                  bool
}

// add records a symbol whose signature ends with the last token read.
func (s *scanner) add(kind Kind, name span) { s.addTo(s.scope, kind, name) }

func (s *scanner) addTo(in scope, kind Kind, name span) {
	if name.empty() || name.end-name.start > maxName || s.among(name, "_") {
		return
	}
	switch {
	case in.typed && kind == Function:
		kind = Method
	case in.typed && kind == Variable:
		kind = Field
	}
	public := s.public && (s.lang.hidden == nil || !s.lang.hidden(s.text(name)))
	s.open = append(s.open, len(s.found))
	s.found = append(s.found, rawSymbol{
		kind: kind, name: name, parent: in.name, public: public, nested: s.scope.nested,
		prefix: s.prefix, signature: span{s.start, s.prev.end}, doc: s.doc,
	})
}

// endSymbols ends, with the last token read, the symbols that the statement at hand has added.
func (s *scanner) endSymbols() {
	end := s.prev.end
	if s.tok.kind == ';' && !s.lang.lines && s.prev.kind != '{' {
		end = s.tok.end
	}
	for _, i := range s.open[s.opened:] {
		if i < len(s.found) { // a rule may have taken it back
			s.found[i].end = max(end, s.found[i].name.end)
		}
	}
	s.open = s.open[:s.opened]
}

// sortFound orders the symbols by their places. Of two with the same name in the same place, it keeps the first.
func (s *scanner) sortFound() {
	byPosition := func(a, b rawSymbol) int { return cmp.Compare(a.name.start, b.name.start) }
	if slices.IsSortedFunc(s.found, byPosition) && s.lang.nested == nil {
		return
	}
	slices.SortStableFunc(s.found, byPosition)
	s.found = slices.CompactFunc(s.found, func(a, b rawSymbol) bool { return a.name == b.name })
}
