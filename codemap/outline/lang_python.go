package outline

import "bytes"

var python = &language{
	name:       "Python",
	extensions: ".py .pyi .pyw .ipynb",
	forms: []form{
		hashComment, lineJoin,
		quote{close: `"""`, escapes: true, lines: true}.after(`"""`), doubleQuoted,
		quote{close: `'''`, escapes: true, lines: true}.after(`'''`), singleQuoted,
	},
	defaults:   "=",
	lines:      true,
	indented:   true,
	attributes: map[string]rule{"@": ignored},
	modifiers:  "async",
	keywords: map[string]rule{
		"def": pythonFunction, "class": pythonClass, "type": pythonAlias,
		"if": pythonClause, "elif": pythonClause, "else": pythonClause, "for": pythonClause, "while": pythonClause,
		"try": pythonClause, "except": pythonClause, "finally": pythonClause, "with": pythonClause,
	},
	bare:   pythonAssignment,
	open:   true,
	hidden: underscored,

	interpolates: pythonInterpolation,
}

func pythonHeader(s *scanner, kind Kind) span {
	s.next()
	name := s.name()
	s.headerUntil(':')
	s.add(kind, name)
	s.accept(':')
	return name
}

func pythonFunction(s *scanner) {
	name := pythonHeader(s, Function)
	body := s.cursor
	s.skipBody()
	// Few bodies declare anything, and the others are not read statement by statement.
	text := s.src[body.tok.start:max(body.tok.start, s.prev.end)]
	if s.depth < maxDepth && (bytes.Contains(text, []byte("def ")) || bytes.Contains(text, []byte("class "))) {
		s.cursor = body
		s.block(scope{name: name, nested: true, member: pythonLocal})
	}
}

// pythonLocal reads a statement in a function's body, where only functions and classes are symbols.
func pythonLocal(s *scanner) {
	switch {
	case s.is("def"):
		pythonFunction(s)
	case s.is("class"):
		pythonClass(s)
	}
}

// pythonInterpolation notes the fields of an f-string.
func pythonInterpolation(s *scanner, text span) {
	prefix := s.text(s.prev.span)
	if s.adjacent() && len(prefix) <= len("rf") && bytes.ContainsAny(prefix, "fFt") {
		holesAfter("{")(s, text)
	}
}

func pythonClass(s *scanner) {
	s.block(scope{name: pythonHeader(s, Class), typed: true, public: true})
}

func pythonAlias(s *scanner) {
	if s.inWord(s.tok.end+1) && s.at(s.tok.end) == ' ' {
		s.next()
		name := s.name()
		s.header()
		s.add(Type, name)
		s.skipRest()
	} else {
		pythonAssignment(s)
	}
}

// pythonClause moves past the head of an if, try or the like, whose statements belong to the scope around it.
func pythonClause(s *scanner) {
	s.next()
	for !s.ended() && !s.accept(':') {
		s.next()
	}
}

// pythonAssignment reads a: T, a = b = value, or (a, *b) = value.
func pythonAssignment(s *scanner) {
	if s.tok.kind == word && s.peek() == ':' && !s.is("lambda") {
		name := s.name()
		s.header()
		s.add(s.kindBySpelling(name), name)
		s.skipRest()
		return
	}
	for {
		first := len(s.found)
		pythonTargets(s)
		if s.tok.first || !s.accept('=') {
			s.found = s.found[:first]
			s.skipRest()
			return
		}
	}
}

// pythonTargets records the names in what may be the left side of an assignment.
func pythonTargets(s *scanner) {
	depth, last := 0, byte(eof)
	for depth > 0 || last == eof || !s.tok.first {
		switch kind := s.tok.kind; {
		case kind == word && last != word:
			s.start = s.tok.start
			name := s.name()
			s.add(s.kindBySpelling(name), name)
		case kind == '(' && last != word && last != ')' && pythonTuple(s):
			depth++
			s.step()
		case kind == ')' && depth > 0:
			depth--
			s.next()
		case kind == ',' || kind == '*':
			s.next()
		default:
			return
		}
		last = s.prev.kind
	}
}

// pythonTuple reports whether the parenthesis at hand holds nothing but names and commas.
func pythonTuple(s *scanner) bool {
	i := s.runEnd(s.tok.end, letter|space)
	for oneOf(s.at(i), ",*") {
		i = s.runEnd(i+1, letter|space)
	}
	return s.at(i) == ')'
}
