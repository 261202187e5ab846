package outline

var shell = &language{
	name:       "Shell",
	extensions: ".sh .bash .zsh .ksh",
	forms: []form{
		hashComment.when(func(s *scanner, i int) bool { return i == 0 || oneOf(s.at(i-1), " \t\n;(") }),
		lineJoin,
		{`\`, false, func(s *scanner, i int) (int, bool) { return min(i+2, len(s.src)), true }},
		heredoc("<<"),
		quote{close: `'`, escapes: true, lines: true}.after(`$'`),
		quote{close: `'`, lines: true}.after(`'`),
		quote{close: `"`, escapes: true, lines: true, holes: []string{"$("}}.after(`"`),
		quote{close: "`", escapes: true, lines: true}.after("`"),
		quote{close: "}", escapes: true, holes: []string{"{", "$("}}.after("${"),
	},
	heredocs: true,
	lines:    true,
	attributes: map[string]rule{
		"then": (*scanner).next, "else": (*scanner).next, "do": (*scanner).next, "&": (*scanner).next, "|": (*scanner).next,
	},
	keywords: map[string]rule{
		"function": shellFunction,
		"{":        func(s *scanner) { s.block(s.scope) },
		"export":   shellDeclare, "readonly": shellDeclare, "declare": shellDeclare, "typeset": shellDeclare,
	},
	bare:   shellStatement,
	open:   true,
	hidden: underscored,

	interpolates: dollarNames,
}

// shellName is the name of a function that starts at i. It may hold almost any byte.
func shellName(s *scanner, i int) span {
	name := span{i, i}
	for s.inWord(name.end) || oneOf(s.at(name.end), "-:.+@/") {
		name.end++
	}
	return name
}

func shellFunction(s *scanner) {
	shellDefinition(s, shellName(s, s.spaceEnd(s.tok.end)))
}

func shellDefinition(s *scanner, name span) {
	s.seek(name.end)
	if s.tok.kind == '(' && s.peek() == ')' {
		s.next()
	}
	s.add(Function, name)
	if !s.accept('(') {
		s.skipBody()
	}
}

// shellStatement reads name() or name=value.
func shellStatement(s *scanner) {
	name := shellName(s, s.tok.start)
	_, after := indentation(s.src, name.end)
	switch {
	case !name.empty() && s.at(after) == '(' && s.at(s.spaceEnd(after+1)) == ')':
		shellDefinition(s, name)
	case s.tok.kind == word && s.at(s.tok.end) == '=':
		first := len(s.found)
		for shellAssignment(s) && !shellEnded(s) {
			s.start = s.tok.start
		}
		if !shellEnded(s) {
			s.found = s.found[:first] // they hold for one command only
		}
	default:
		s.next()
		for !shellEnded(s) {
			s.next()
		}
	}
}

func shellEnded(s *scanner) bool { return s.ended() || oneOf(s.tok.kind, "&|") }

func shellDeclare(s *scanner) {
	s.prefix = s.tok.span
	s.next()
	for !shellEnded(s) {
		s.start = s.tok.start
		if s.adjacent() || !shellAssignment(s) {
			s.next()
		}
	}
}

// shellAssignment reads name=value if that is at hand, and reports whether it was.
func shellAssignment(s *scanner) bool {
	if s.tok.kind != word || s.at(s.tok.end) != '=' {
		return false
	}
	name := s.name()
	s.add(s.kindBySpelling(name), name)
	for s.adjacent() && !s.stopped() {
		s.next()
	}
	return true
}
