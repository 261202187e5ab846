package refs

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
	case !s.rules.embeds && !s.startsLine(i+1) && (s.among(i+1, "({") || s.isDot(i+1)): // as in let Cart { items } = value
		return binding{}, false
	case s.kind(sign) == ':' && s.kind(sign+1) == '=' && s.adjacent(sign+1):
		b.typeAt, b.valueAt = 0, sign+2
		b.to = s.headedBlockEnd(first, b.to)
	case s.is(sign, "in", "of") && (s.is(first-1, "for") || s.in(first-1, s.rules.declarers)):
		b.valueAt = sign + 1
		b.each = first == last
		if !b.each {
			b.valueAt = 0
		}
		if open := s.up(i); s.rules.pythonic && open >= 0 { // a comprehension
			b.from, b.to = open, s.closing(open)
			return b, true
		}
	case s.followsDeclarer(first) && (!s.rules.typeFirst || s.among(sign, "=;:")): // in final T a, the name is not T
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
	case s.rules.typeFirst && b.typeAt > 0 && s.isWord(b.typeAt) && !s.in(b.typeAt, operatorWords) && s.among(i+1, "=;:") &&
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

func (s *source) followsDeclarer(i int) bool {
	return s.in(i-1, s.rules.declarers) || s.is(i-1, "mut") && s.in(i-2, s.rules.declarers)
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
	for _, keyword := range []string{"global", "nonlocal"} {
		for _, at := range s.occurrences(keyword) {
			if at > from && at < first && s.lists(at+1, s.text(first)) {
				return false
			}
		}
	}
	return s.kind(sign) == '=' || s.kind(sign) == ':' && !s.startsLine(sign+1)
}

// lists reports whether name is among the words, with commas between, that begin at token i.
func (s *source) lists(i int, name string) bool {
	for !s.is(i, name) && s.kind(i+1) == ',' {
		i += 2
	}
	return s.is(i, name)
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
