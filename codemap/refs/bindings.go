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

// bindingAt reports whether the word at token i declares a local name, and how.
func (s *source) bindingAt(i int) (binding, bool) {
	if d, ok := s.declarationAt(i); ok {
		b := binding{at: i}
		b.from, b.to = s.blockAround(d.extent().First)
		return b, d.symbol().Nested && !d.isMember()
	}
	if _, imported := s.imports().at[i]; imported || s.qualifier(i) >= 0 {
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

// variable reads let a = value, a, b := value, for a in values, T a = value and their kin.
func (s *source) variable(i int) (binding, bool) {
	first, last, position := i, i, 0
	for s.kind(first-1) == ',' && s.isWord(first-2) && position < maxLookaround {
		first -= 2
		position++
	}
	for s.kind(last+1) == ',' && s.isWord(last+2) && last < i+maxLookaround {
		last += 2
	}
	b := s.typeAndValue(i)
	b.from, b.to = s.blockAround(i)
	sign := last + 1
	switch {
	case s.kind(sign) == ':' && s.kind(sign+1) == '=' && s.adjacent(sign+1):
		b.typeAt, b.valueAt = 0, sign+2
		b.to = s.headedBlockEnd(first, b.to)
	case s.is(sign, "in", "of") && (s.is(first-1, "for") || s.in(first-1, s.rules.declarers)):
		b.valueAt = sign + 1
		b.each = first == last
		if !b.each {
			b.valueAt = 0
		}
		if open := s.up(i); s.rules.indented && open >= 0 { // a comprehension
			b.from, b.to = open, s.closing(open)
			return b, true
		}
	case s.in(first-1, s.rules.declarers), s.is(first-1, "mut") && s.in(first-2, s.rules.declarers):
		if s.kind(sign) == '=' {
			b.valueAt = sign + 1
		}
	case s.rules.assignmentBinds && s.assigns(first, sign):
		if s.kind(sign) == '=' {
			b.valueAt = sign + 1
		}
	case s.rules.assignmentBinds && s.is(i-1, "as"):
		b.typeAt, b.valueAt = 0, s.chainStart(i-2)
		b.entered = true
	case s.rules.assignmentBinds && s.is(first-1, "lambda"):
		return binding{at: i, from: i, to: s.expressionEnd(sign)}, true
	case s.rules.typeFirst && s.isWord(b.typeAt) && !s.in(b.typeAt, operatorWords) && s.among(i+1, "=;:") &&
		(s.startsLine(b.typeAt) || s.among(b.typeAt-1, "({;") || s.in(b.typeAt-1, typePrefixes)):
	default:
		return binding{}, false
	}

	// The value is worked out before the name is bound, as in err := wrap(err).
	b.from = i
	if b.valueAt > 0 && !s.rules.patterns {
		b.from = s.expressionEnd(b.valueAt) + 1
		if s.is(first-1, "if", "for", "switch", "while", "as") || s.is(first-2, "if", "for", "while", "guard") { // a block follows
			b.from = s.chainEnd(b.valueAt) + 1
		}
	}
	if first != last || s.is(b.valueAt, "range") {
		s.shareValue(&b, position)
	}
	return b, true
}

// shareValue narrows a value that several names take to the part that goes to the name at a position.
func (s *source) shareValue(b *binding, position int) {
	switch {
	case b.valueAt == 0:
	case !s.rules.embeds: // a tuple
		b.valueAt = 0
	case s.is(b.valueAt, "range"):
		b.valueAt++
		b.each = true
		if position == 0 { // an index or a key
			b.valueAt = 0
		}
	case s.kind(s.chainEnd(b.valueAt)+1) != ',':
		b.result = position
	case position > 0:
		b.valueAt = 0
	}
}

// assigns reports whether a statement begins at token first, and assigns or annotates with the given sign.
func (s *source) assigns(first, sign int) bool {
	token := s.token(first)
	if !token.First || token.Up >= 0 && s.rules.indented {
		return false
	}
	// A function that says global does not bind the name.
	from, _ := s.blockAround(first)
	for _, at := range s.occurrences(s.text(first)) {
		if at > from && at < first && s.is(at-1, "global", "nonlocal") {
			return false
		}
	}
	return s.kind(sign) == '=' || s.kind(sign) == ':' && !s.startsLine(sign+1)
}

// chainStart returns the first token of the chain of names and calls that ends at token i.
func (s *source) chainStart(i int) int {
	start := s.before(i + 1)
	for n := 0; n < maxLookaround; n++ {
		switch {
		case s.among(start, "([") && s.endsValue(start-1):
			start = s.before(start)
		case s.qualifier(start) >= 0:
			start = s.before(start - 1)
		default:
			return start
		}
	}
	return start
}

// headedBlockEnd returns the end of the if, for or switch in whose head token i stands, or else otherwise.
func (s *source) headedBlockEnd(i, otherwise int) int {
	if !s.rules.embeds || !s.is(i-1, "if", "for", "switch") {
		return otherwise
	}
	for ; i < otherwise; i = s.after(i) {
		if s.kind(i) == '{' && s.startsLine(s.after(i)) {
			return s.closing(i)
		}
	}
	return otherwise
}
