package refs

import (
	"smol/codemap/outline"
	"smol/internal/text"
)

// What generic types mean is much the same in every language.
var (
	// wrappers pass on the members of their first argument, at least once they are awaited or unwrapped.
	wrappers = text.Set("Promise Awaitable Future Task Optional Option Result Readonly Required Partial NonNullable " +
		"Omit Pick Box Rc Arc unique_ptr shared_ptr Type type ClassVar Final Annotated")
	// collections hold values of their first argument.
	collections = text.Set("Array ReadonlyArray List list Set set Sequence Iterable Iterator Generator AsyncGenerator Collection " +
		"ArrayList IEnumerable Vec vector Seq deque")
	// dictionaries hold values of their second argument.
	dictionaries = text.Set("Map ReadonlyMap WeakMap Record dict Dict Mapping MutableMapping HashMap BTreeMap Dictionary")
	// pickers are the methods that return one element of a collection.
	pickers           = text.Set("get at pop shift find")
	collectionMethods = text.Set("get set add has at push pop shift append extend insert remove delete clear update " +
		"keys values items entries length size includes join slice map filter find sort forEach")
	// iterators are the methods that pass each element of a collection to a function.
	iterators = text.Set("forEach map flatMap filter find findIndex findLast some every sort")
	// typePrefixes say nothing of which members a type has.
	typePrefixes = text.Set("mut const readonly dyn impl typeof final struct class inout some")
)

// typeAt reads the type that is written from token i on.
func (r *resolver) typeAt(src *source, i int) meaning {
	if r.exhausted() {
		return meaning{}
	}
	elements := 0
	for ; !src.isWord(i) || src.in(i, typePrefixes) || src.rules.embeds && src.is(i, "map", "chan"); i = src.after(i) {
		switch {
		case src.kind(i) == '[' && src.rules.typeFollows: // []T, and after the word, map[K]T
			elements++
		case src.kind(i) == '.' && src.kind(i+2) == '.': // ...T
			elements++
			i += 2
		case src.kind(i) == '{' && !src.among(src.after(i), "|&["):
			return meaning{kind: inline, src: src, body: i, elements: elements}
		case src.kind(i) == '\'': // a lifetime
			i++
		case src.kind(i) == outline.Literal && src.rules.pythonic: // Python's "T"
			return onlyTypes(r.inFile(src, src.unquoted(i)), elements)
		case src.is(i, "chan"), !src.isWord(i) && !src.among(i, "*&?!|"):
			return meaning{}
		}
	}

	end := src.nameEnd(i)
	next := src.afterTypeArguments(end + 1)
	for src.kind(next) == '[' && src.kind(next+1) == ']' && !src.startsLine(next) {
		elements++
		next += 2
	}
	for ; src.kind(next) == '|'; next += 2 {
		if !src.is(next+1, "null", "undefined", "None") {
			return meaning{}
		}
	}
	if src.kind(next) == '[' && src.adjacent(next) || src.kind(next) == '&' && src.isWord(next+1) && !src.rules.typeFirst {
		return meaning{} // T["key"] and T & U have other members than T
	}

	var m meaning
	generic := src.afterTypeArguments(end+1) > end+1
	switch {
	case generic && src.in(end, wrappers) && !src.rules.embeds:
		m = r.typeAt(src, end+2)
	case generic && src.in(end, collections) && !src.rules.embeds:
		m = r.typeAt(src, end+2)
		m.elements++
	case generic && src.in(end, dictionaries) && !src.rules.embeds:
		m = r.typeAt(src, src.afterTypeArguments(src.nameEnd(end+2)+1)+1)
		m.elements++
		m.ambiguous = true // a loop may take the keys
	case src.is(end, "Self", "this"):
		m = r.this(src, end)
	case src.is(end, "Any", "any", "object", "unknown"):
	default:
		m = r.meaningOf(src, end, src.text(end))
		m.opaque = src.rules.static && !generic // no method of a library's own type returns one of the project's
		if m.kind == local {                    // a type parameter has the members of its constraint
			m = r.typeOfBinding(m.src, m.binding)
		}
	}
	return onlyTypes(m, elements)
}

// onlyTypes makes m unknown unless it can be a type, and puts collections around it.
func onlyTypes(m meaning, elements int) meaning {
	if m.kind == declared {
		m.declarations = only(m.declarations, declaration.isType)
	}
	if m.kind != outside && m.kind != inline && len(m.declarations) == 0 {
		m = meaning{elements: m.elements}
	}
	m.elements += elements
	return m
}

// resultType returns the token at which the type of one of a function's results begins, or 0.
func (d declaration) resultType(result int) int {
	s := d.src
	if s.rules.typeFirst {
		return s.typeAndValue(d.extent().Name).typeAt
	}
	open := d.parameters()
	if open < 0 {
		return 0
	}
	i := s.after(open)
	switch {
	case s.rules.typeFollows && s.kind(i) == '(':
		return s.listedType(i, result)
	case result > 0:
		return 0
	case s.kind(i) == ':' && !s.startsLine(i+1) && !s.rules.pythonic, s.is(i, "->"):
		return i + 1
	case s.rules.typeFollows && s.kind(i) != '{' && !s.startsLine(i):
		return i
	}
	return 0
}

// listedType returns where the type begins of one of the results that Go lists in parentheses, with or without names.
func (s *source) listedType(open, result int) int {
	i := open + 1
	for end := s.closing(open); result > 0 && i < end; i = s.after(i) {
		if s.kind(i) == ',' {
			result--
		}
	}
	if named := s.typeAndValue(i); s.isWord(i) && !s.is(i, "map", "chan", "func") && named.typeAt > 0 {
		return named.typeAt
	}
	return i
}
