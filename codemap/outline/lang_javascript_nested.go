package outline

// jsNested reads a function or class that begins at the word at hand, inside a body or a value.
func jsNested(s *scanner) {
	next := s.peek()
	switch {
	case s.prev.kind == '.':
		if next == '=' {
			jsNestedProperty(s, '=')
		}
	case next == ':':
		if oneOf(s.prev.kind, "{,") {
			jsNestedProperty(s, ':')
		}
	case s.among(s.tok.span, "const", "let", "var") && !s.among(s.prev.span, "as"):
		jsNestedVariable(s)
	case s.is("async") && s.among(s.peekWord(), "function"):
		s.next()
		function(s)
	case s.is("function"):
		if s.prev.kind != '=' && s.prev.kind != ':' { // else it goes by the name that it is given
			function(s)
		}
	case s.is("class") && s.prev.kind != '=' && !s.among(s.peekWord(), "extends", ""):
		s.next()
		name := s.name()
		s.header()
		s.add(Class, name)
		s.skipBody()
	case oneOf(s.prev.kind, "{},;") || s.tok.first:
		jsNestedMethod(s)
	}
}

// jsNestedVariable reads const name = function, also where a React hook wraps the function.
func jsNestedVariable(s *scanner) {
	s.next()
	name := s.name()
	s.headerUntil(',')
	if !s.accept('=') {
		return
	}
	value := s.cursor
	if s.is("React") && s.peek() == '.' {
		s.next()
		s.next()
	}
	wrapped := s.is("useCallback")
	if wrapped {
		s.next()
		s.skipAngles()
		s.step()
	}
	if jsFunctionHeader(s) {
		s.add(Function, name)
		if wrapped {
			s.cursor = value
		}
		s.skipValue()
	}
}

// jsNestedProperty reads name: function in an object, or object.name = function.
func jsNestedProperty(s *scanner, sign byte) {
	name := s.name()
	if !s.accept(sign) {
		return
	}
	// A function type is never async, and gives each parameter a type.
	value := sign == '=' || s.tok.kind == word || s.tok.kind == '(' && oneOf(s.at(s.peekWord().end), ",)") && s.peek() != ')'
	if jsFunctionHeader(s) && (value || jsBodyAtHand(s)) {
		s.add(Method, name)
		s.skipValue()
	}
}

// jsBodyAtHand tells an arrow function's body from the result of a function type, such as () => void.
func jsBodyAtHand(s *scanner) bool {
	if s.tok.kind != word {
		return s.tok.kind != '['
	}
	return s.peek() == '(' || s.peek() == '.' && isLower(s.at(s.tok.start)) || s.is("new")
}

// jsNestedMethod reads name(parameters) { ... }, as objects and classes have it.
func jsNestedMethod(s *scanner) {
	for s.among(s.tok.span, "async", "get", "set", "static", "public", "private", "protected") && !oneOf(s.peek(), "(<") {
		s.next()
	}
	s.accept('*')
	if !oneOf(s.peek(), "(<") || s.among(s.tok.span, "if", "for", "while", "switch", "catch", "with", "return", "await", "function") {
		return
	}
	name := s.name()
	s.skipAngles()
	if s.accept('(') && s.tok.kind == ':' {
		s.headerUntil(',')
	}
	if s.tok.kind == '{' && s.prev.end > name.end {
		s.add(Method, name)
		s.next()
	}
}
