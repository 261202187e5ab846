package refs

import "sort"

// A binding is a local variable or a parameter. Its numbers are tokens, and 0 where there is none.
type binding struct {
	at       int // its name
	from, to int // where it can be seen

	typeAt  int
	valueAt int
	result  int  // which of the value's results it takes
	each    bool // it takes each element of the value
	entered bool // it takes what a with statement gives, which for a generator is an element
	// property is the member of the value that it takes, as in const {property} = value.
	property string
	// callback opens the arguments among which stands the function that has it as its first parameter.
	callback int
}

// bindingOf returns the local variable that name stands for at token i, or nil.
func (s *source) bindingOf(i int, name string) *binding {
	all, known := s.bindings[name]
	if !known {
		for _, at := range s.occurrences(name) {
			if b, ok := s.bindingAt(at); ok {
				all = append(all, b)
			}
		}
		s.bindings[name] = all
	}
	later := sort.Search(len(all), func(n int) bool { return all[n].at > i })
	var found *binding
	for n := later - 1; n >= max(0, later-maxLookaround); n-- {
		b := &all[n]
		if b.at != i && (i < b.from || i > b.to) {
			continue
		}
		// Where assigning declares, the first assignment may have given the type for all.
		if found == nil || b.typeAt > 0 && b.to == found.to {
			found = b
		}
		if !s.rules.assignmentBinds || b.to != found.to {
			break
		}
	}
	// A nested function can be called before the place where it stands.
	for n := later; found == nil && n < min(len(all), later+maxLookaround); n++ {
		if all[n].from <= i && i <= all[n].to {
			found = &all[n]
		}
	}
	return found
}

// mayChangeType reports whether a variable is tested for another type, or has none declared and is assigned again.
func (s *source) mayChangeType(b *binding) bool {
	if s.rules.static {
		return false
	}
	from := b.at
	if s.rules.assignmentBinds {
		from, _ = s.blockAround(b.at)
	}
	places := s.occurrences(s.text(b.at))
	places = places[sort.SearchInts(places, from):]
	for _, i := range places[:min(len(places), maxLookaround)] {
		assigned := b.typeAt == 0 && s.kind(i+1) == '=' && s.kind(i+2) != '=' && !s.isKey(i)
		tested := s.is(i+1, "instanceof") || s.is(i-2, "isinstance")
		if i != b.at && i <= b.to && s.qualifier(i) < 0 && (assigned || tested) {
			return true
		}
	}
	return false
}

// bindingAt reports whether the word at token i declares a local name, and how.
func (s *source) bindingAt(i int) (binding, bool) {
	if d, ok := s.declarationAt(i); ok {
		b := binding{at: i}
		b.from, b.to = s.blockAround(d.extent().First)
		return b, d.symbol().Nested && !d.isMember()
	}
	if imp, imported := s.imports().at[i]; imported {
		b := binding{at: i}
		b.from, b.to = s.blockAround(i)
		return b, b.from > 0 && s.rules.pythonic && s.is(i, imp.local) // an import within a function
	}
	if s.qualifier(i) >= 0 {
		return binding{}, false
	}
	if b, ok := s.patternBinding(i); ok {
		return b, true
	}
	if b, ok := s.parameter(i); ok {
		return b, true
	}
	return s.variable(i)
}

// typeAndValue reads what follows a declared name, or for a type in the manner of C, what comes before it.
func (s *source) typeAndValue(i int) binding {
	b := binding{at: i}
	next := s.after(i)
	if s.among(next, "?!") {
		next++
	}
	switch {
	case s.rules.typeFirst:
		if s.among(i-1, "w>]*&?") && !s.in(i-1, s.rules.declarers) {
			b.typeAt = s.typeStart(i - 1)
		}
	case s.kind(next) == ':' && s.kind(next+1) != '=':
		b.typeAt = next + 1
	case s.rules.embeds:
		for s.kind(next) == ',' && s.isWord(next+1) {
			next += 2
		}
		startsType := s.among(next, "w*(<") || s.kind(next) == '[' && !s.adjacent(next) || s.kind(next) == '.' && s.kind(next+1) == '.'
		if startsType && !s.startsLine(next) {
			b.typeAt = next
		}
	}
	if s.kind(next) == '=' {
		b.valueAt = next + 1
	}
	return b
}

// blockAround returns the tokens between which a name that is declared at token i can be seen.
func (s *source) blockAround(i int) (from, to int) {
	if s.rules.indented {
		for d, ok := s.innermost(i); ok; d, ok = d.outer() {
			if d.isFunction() && d.extent().First < i {
				return d.extent().Name + 1, d.extent().Last
			}
		}
		return 0, len(s.Tokens)
	}
	open := s.up(i)
	switch {
	case open < 0:
		return 0, len(s.Tokens)
	case s.kind(open) == '(' && s.is(open-1, "for", "foreach", "await", "catch", "try", "using", "if"):
		return open, s.bodyEnd(s.after(open))
	case s.rules.embeds && s.is(open+1, "case", "default"): // each clause of Go's switch is a block
		for i < s.closing(open) && !s.is(i, "case", "default") {
			i = s.after(i)
		}
		return open, i
	}
	return open, s.closing(open)
}

// bodyEnd returns the last token of the block or expression that begins at token i.
func (s *source) bodyEnd(i int) int {
	if s.kind(i) == '{' {
		return s.closing(i)
	}
	return s.expressionEnd(i)
}
