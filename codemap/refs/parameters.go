package refs

import "smol/codemap/outline"

// parameter reports whether the word at token i is a parameter of a function, named or not.
func (s *source) parameter(i int) (binding, bool) {
	if s.rules.patterns && s.kind(i+1) == outline.Arrow && s.kind(i-1) != ':' { // a => value
		return binding{at: i, from: i, to: s.bodyEnd(i + 2), callback: s.callOpening(i)}, true
	}
	open := s.up(i)
	if s.kind(open) != '(' && (s.kind(open) != '[' || !s.rules.embeds || !s.declares(open-1)) {
		return binding{}, false
	}
	b := s.typeAndValue(i)
	switch {
	case s.rules.typeFirst:
		if b.typeAt == 0 || !s.among(i+1, ",)=") {
			return binding{}, false
		}
	case s.rules.embeds:
		if b.typeAt == 0 || !s.among(i-1, "([,") || s.is(i, "map", "chan", "func") {
			return binding{}, false
		}
	case !s.among(i+1, ":,)=?") || !s.startsParameter(i):
		return binding{}, false
	}
	b.from, b.to = s.after(open), s.parameterScope(open)
	if s.kind(open) == '[' {
		b.from = open
	}
	if i == open+1 {
		b.callback = s.callOpening(open)
	}
	return b, b.to >= 0
}

// startsParameter reports whether only marks and modifiers stand between the previous parameter and token i.
func (s *source) startsParameter(i int) bool {
	for s.among(i-1, "*.&") || s.is(i-1, "private", "protected", "public", "readonly", "mut", "val", "var", "_") {
		i--
	}
	if s.kind(i-1) != ',' {
		return s.kind(i-1) == '('
	}
	// The comma may also part the arguments of a generic type.
	depth := 0
	for j := s.before(i); j > s.up(i) && j > i-maxLookaround; j = s.before(j) {
		if s.kind(j) == '<' {
			depth++
		} else if s.kind(j) == '>' {
			depth--
		}
	}
	return depth <= 0
}

// callOpening returns the bracket of the call to which the function that begins at token i is an argument, or 0.
func (s *source) callOpening(i int) int {
	if s.is(i-1, "async") {
		i--
	}
	if !s.among(i-1, "(,") || s.kind(s.up(i)) != '(' {
		return 0
	}
	return s.up(i)
}

// parameterScope returns the last token of the function whose parameters open at the given bracket, or -1 if it opens none.
func (s *source) parameterScope(open int) int {
	if d, ok := s.innermost(open); ok && d.isFunction() && (d.parameters() == open || s.kind(open) == '[') {
		return d.extent().Last
	}
	switch {
	case s.rules.embeds:
		return s.goFunctionEnd(open)
	case s.rules.patterns:
		return s.scriptFunctionEnd(open)
	}
	return -1
}

// goFunctionEnd is parameterScope for a receiver, for results, and for the parameters of a function literal.
func (s *source) goFunctionEnd(open int) int {
	start := s.before(open)
	for n := 0; n < 4 && !s.is(start, "func"); n++ { // past the parameters, type parameters, name and receiver
		if s.startsLine(start) || !s.among(start, "w([") {
			return -1
		}
		start = s.before(start)
	}
	if !s.is(start, "func") {
		return -1
	}
	for i := s.after(open); !s.startsLine(i) && !s.among(i, ",;=)]}"); i = s.after(i) {
		if s.kind(i) == '{' && !s.is(i-1, "struct", "interface") {
			return s.closing(i)
		}
	}
	return s.closing(open)
}

// scriptFunctionEnd is parameterScope for JavaScript's arrow functions, function expressions and catch.
func (s *source) scriptFunctionEnd(open int) int {
	keyword := s.is(open-1, "function", "catch") || s.is(open-2, "function")
	i := s.after(open)
	inCondition := s.kind(open-1) == '?'                                                                // a ? (b) : c
	if s.kind(i) == ':' && !inCondition && (keyword || !s.endsValue(open-1) || s.is(open-1, "async")) { // the type of the result
		i = s.afterTypeArguments(s.after(i + 1))
		for !s.among(i, "a{;,)]}\x00") {
			i = s.afterTypeArguments(s.after(i))
		}
	}
	switch {
	case s.kind(i) == outline.Arrow:
		return s.bodyEnd(i + 1)
	case s.kind(i) == '{' && keyword:
		return s.closing(i)
	}
	return -1
}

// patternBinding reads a name in JavaScript's const {a, b: c} = value or [a, b], also among parameters.
func (s *source) patternBinding(i int) (binding, bool) {
	inner := s.up(i)
	if !s.rules.patterns || !s.among(inner, "{[") || !s.among(i-1, "{[,:.") || !s.among(i+1, ",=}]") {
		return binding{}, false
	}
	pattern := inner
	for s.among(s.up(pattern), "{[") && s.among(pattern-1, "[,:") {
		pattern = s.up(pattern)
	}
	b := s.typeAndValue(pattern)
	b.at = i
	open := s.up(pattern)
	switch {
	case s.in(pattern-1, s.rules.declarers):
		b.from, b.to = s.blockAround(pattern)
		if s.is(s.after(pattern), "of") {
			b.valueAt = s.after(pattern) + 1
			b.each = true
		}
	case s.kind(open) == '(' && s.among(pattern-1, "(,"):
		b.from, b.to = open, s.parameterScope(open)
		b.valueAt = 0
	default:
		return binding{}, false
	}
	switch {
	case pattern != inner || s.kind(inner) == '[' || s.kind(i-1) == '.':
		b.typeAt, b.valueAt = 0, 0
	case s.kind(i-1) == ':':
		b.property = s.text(i - 2)
	default:
		b.property = s.text(i)
	}
	return b, b.to >= 0
}
