package outline

// Scala's blocks have braces, or since version 3 only indentation.
var scala = &language{
	name:       "Scala",
	extensions: ".scala .sc .sbt",
	forms: []form{
		slashComment, nestedComment, singleQuoted.when(rustCharacter), backquotedName,
		{`"""`, false, kotlinRawEnd},
		quote{close: `"`, escapes: true, holes: []string{"${"}}.after(`"`).when(scalaInterpolated),
		doubleQuoted,
	},
	defaults:       "=",
	lines:          true,
	joinsNext:      ",.=a",
	joinsLast:      ".:({",
	joinWords:      "extends with derives",
	indented:       true,
	braces:         true,
	attributes:     map[string]rule{"@": annotation},
	modifiers:      "abstract final sealed override implicit lazy inline transparent opaque open infix",
	public:         "protected",
	private:        "private",
	modifierBefore: map[string]string{"case": "class object", "package": "object"},
	keywords: map[string]rule{
		"def":       scalaMember(Function),
		"val":       scalaMember(Variable),
		"var":       scalaMember(Variable),
		"type":      scalaMember(Type),
		"given":     scalaGiven,
		"class":     scalaContainer(Class),
		"object":    scalaContainer(Class),
		"trait":     scalaContainer(Interface),
		"enum":      scalaContainer(Enum),
		"case":      scalaCases,
		"extension": scalaExtension,
		"package":   transparentIfBraced,
	},
	bare: scalaExpression,
	open: true,

	nestedKeyword: "def",
	interpolates: func(s *scanner, text span) {
		if scalaInterpolated(s, text.start) {
			dollarNames(s, text)
		}
	},
}

// scalaInterpolated reports whether a word such as s or sql stands before the quote at i.
func scalaInterpolated(s *scanner, i int) bool { return s.inWord(i - 1) }

// scalaName takes a name that may be an operator, or end in one as value_= does.
func scalaName(s *scanner) span {
	if s.tok.kind == literal {
		return s.name()
	}
	name := span{s.tok.start, s.wordEnd(s.tok.start)}
	if name.empty() || s.at(name.end-1) == '_' {
		for oneOf(s.at(name.end), `=+-*/%<>!&|^~?:\#@`) {
			name.end++
		}
	}
	if !name.empty() {
		s.seek(name.end)
	}
	return name
}

func scalaMember(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		name := scalaName(s)
		if kind != Variable || s.tok.kind != '(' && s.tok.kind != colons { // not a pattern, as in val Some(x)
			s.header()
			s.add(kind, name)
		}
		s.skipIndented()
		scalaEndMarker(s)
	}
}

// scalaExpression moves past a statement that declares nothing, or past the self => that may open a body.
func scalaExpression(s *scanner) {
	opensBody := s.prev.kind == '{' && !s.tok.first
	s.next()
	if !opensBody {
		s.skipIndented()
		return
	}
	for !s.ended() && !s.accept(arrow) {
		s.next()
	}
}

// scalaGiven reads an instance, which is a symbol if it has a name.
func scalaGiven(s *scanner) {
	s.next()
	name := s.name()
	s.accept('[')
	s.accept('(')
	if s.tok.kind == ':' {
		for !s.ended() && !oneOf(s.tok.kind, "={") && !s.is("with") {
			s.next()
		}
		s.add(Variable, name)
	}
	s.skipIndented()
}

func scalaContainer(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		name := scalaName(s)
		// A head that goes on over several lines is indented, as the body of one without braces is.
		for !s.stopped() && !oneOf(s.tok.kind, "{:") && (!s.ended() || s.indent > s.margin) {
			s.next()
		}
		s.add(kind, name)
		if s.tok.kind == '{' || s.accept(':') {
			s.block(scope{name: name, typed: true, public: true})
			scalaEndMarker(s)
		}
	}
}

// scalaEndMarker moves past the line end Name, if that closes the statement at hand.
func scalaEndMarker(s *scanner) {
	if s.tok.first && s.indent == s.margin && s.is("end") {
		s.next()
		s.skipRest()
	}
}

// scalaCases reads the values of an enum.
func scalaCases(s *scanner) {
	s.next()
	s.eachInList(func() { s.add(Constant, s.name()) })
}

// scalaExtension reads an extension, whose methods belong to the scope around it.
func scalaExtension(s *scanner) {
	s.next()
	for oneOf(s.tok.kind, "[(:") {
		s.next()
	}
	s.block(s.scope)
}

func transparentIfBraced(s *scanner) {
	s.next()
	s.header()
	if s.tok.kind == '{' {
		s.block(s.scope)
	}
}
