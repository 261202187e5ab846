package outline

var python = &language{
	name:       "Python",
	extensions: ".py .pyi .pyw",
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
	pythonHeader(s, Function)
	s.skipBody()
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
	for s.next(); !s.ended() && !s.accept(':'); {
		s.next()
	}
}

// pythonAssignment reads a: T, a = b = value, or a, b = value.
func pythonAssignment(s *scanner) {
	for targets := 0; s.tok.kind == word && (targets == 0 || !s.tok.first); targets++ {
		first := len(s.found)
		for s.start = s.tok.start; ; s.start = s.tok.start {
			name := s.name()
			annotated := targets == 0 && s.tok.kind == ':' && !s.among(name, "lambda")
			if annotated {
				s.header()
			}
			if s.add(s.assigned(name), name); annotated {
				s.skipRest()
				return
			}
			if !s.accept(',') || s.tok.first {
				break
			}
		}
		if s.tok.first || !s.accept('=') {
			s.found = s.found[:first]
			s.skipRest()
			return
		}
	}
	if s.prev.kind == '=' {
		s.skipRest()
	}
}
