package refs

import (
	"smol/codemap/index"
	"smol/codemap/outline"
)

// A declaration is one symbol of a source.
type declaration struct {
	src *source
	n   int
}

func (d declaration) symbol() *outline.Symbol { return &d.src.Symbols[d.n] }

func (d declaration) extent() outline.Extent { return d.src.Extents[d.n] }

// A declarationID is the same for one symbol in every resolver, though each has its own copy of a source.
type declarationID struct {
	file *index.File
	n    int
}

func (d declaration) id() declarationID { return declarationID{d.src.file, d.n} }

func (d declaration) is(other declaration) bool { return d.id() == other.id() }

// outer returns the symbol that d lies in.
func (d declaration) outer() (declaration, bool) {
	n := d.src.outers[d.n]
	return declaration{d.src, n}, n >= 0
}

func (d declaration) isType() bool {
	switch d.symbol().Kind {
	case outline.Class, outline.Struct, outline.Interface, outline.Enum, outline.Type:
		return true
	}
	return false
}

func (d declaration) isFunction() bool {
	kind := d.symbol().Kind
	return kind == outline.Function || kind == outline.Method
}

// isMember reports whether d is reached through a type or a value of one.
func (d declaration) isMember() bool {
	if kind := d.symbol().Kind; kind == outline.Method || kind == outline.Field {
		return true
	}
	outer, ok := d.outer()
	return ok && outer.isType()
}

// isTopLevel reports whether d can be named without a type or a function around it.
func (d declaration) isTopLevel() bool { return !d.isMember() && !d.symbol().Nested }

// parameters returns the bracket that opens a function's parameters, or -1.
func (d declaration) parameters() int {
	s := d.src
	body := "{a=:"
	if s.rules.patterns { // name = (a) => b, name: function (a)
		body = "{a"
	}
	for i := s.afterTypeArguments(d.extent().Name + 1); i <= d.extent().Last; i = s.afterTypeArguments(s.after(i)) {
		if s.kind(i) == '(' {
			return i
		}
		if s.among(i, body) && !s.is(i+1, "function") {
			break
		}
	}
	return -1
}

func only(declarations []declaration, keep func(declaration) bool) (kept []declaration) {
	for _, d := range declarations {
		if keep(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

// arity counts a function's parameters.
func (d declaration) arity() (count int) {
	s, open := d.src, d.parameters()
	for i := open + 1; open >= 0 && i < s.closing(open); i = s.after(i) {
		if s.among(i-1, "(,") {
			count++
		}
	}
	return count
}
