package outline

import (
	"bytes"
	"slices"
)

// nestedPasses is how many times over findNested may read a file. Each function is read once for each that it lies in.
const nestedPasses = 16

// nestedAfter makes the nested rule for functions that begin with a keyword and a name.
func nestedAfter(keyword string, declare rule) rule {
	return func(s *scanner) {
		if s.is(keyword) && s.prev.kind != '.' && !s.peekWord().empty() && !s.modifies(s.keyword()) {
			declare(s)
		}
	}
}

// mayNest reports whether findNested could find anything. Counting a keyword is far quicker than finding out.
func (s *scanner) mayNest() bool {
	if s.lang.nestedKeyword == "" {
		return s.lang.nested != nil
	}
	unseen := bytes.Count(s.src, []byte(s.lang.nestedKeyword+" "))
	for _, f := range s.found {
		if (f.kind == Function || f.kind == Method) && bytes.Contains(s.text(f.signature), []byte(s.lang.nestedKeyword+" ")) {
			unseen--
		}
	}
	return unseen > 0
}

// findNested tries the language's nested rule at every word of the file. That finds the
// functions which the statements stepped over, and some others again, which sortFound drops.
func (s *scanner) findNested() {
	s.scope = scope{nested: true}
	s.cursor = cursor{}
	s.comment = span{}
	s.heredocs = nil
	s.allowance = 2*len(s.src) + 1
	s.seek(s.codeStart())
	for budget := nestedPasses * len(s.src); s.tok.kind != eof && budget > 0; s.step() {
		if s.tok.kind != word {
			continue
		}
		here, comment := s.cursor, s.comment
		heredocs := slices.Clone(s.heredocs)
		s.beginStatement()
		s.lang.nested(s)
		s.endSymbols()
		budget -= s.tok.start - here.tok.start
		s.cursor, s.comment = here, comment
		s.heredocs = heredocs
	}
	s.sortFound()
	s.adoptNested()
}

// adoptNested makes the innermost symbol around each nested one its parent, unless it has one.
func (s *scanner) adoptNested() {
	var around []*rawSymbol
	for i := range s.found {
		f := &s.found[i]
		for len(around) > 0 && around[len(around)-1].end <= f.name.start {
			around = around[:len(around)-1]
		}
		if f.nested && f.parent.empty() && len(around) > 0 {
			f.parent = around[len(around)-1].name
		}
		around = append(around, f)
	}
}
