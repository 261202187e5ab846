package outline

var dart = &language{
	name:       "Dart",
	extensions: ".dart",
	letters:    "$",
	forms: []form{
		slashComment, nestedComment,
		dartRawString(`"""`), dartRawString(`'''`), dartRawString(`"`), dartRawString(`'`),
		dartString(`"""`), dartString(`'''`), dartString(`"`), dartString(`'`),
	},
	generics:       true,
	defaults:       "=",
	attributes:     map[string]rule{"@": annotation},
	modifiers:      "abstract static late external covariant factory",
	modifierBefore: dartClassModifiers(),
	keywords: map[string]rule{
		"class":     container(Class, openMembers),
		"mixin":     container(Class, openMembers),
		"enum":      container(Enum, enumMembers),
		"extension": dartExtension,
		"typedef":   dartDeclaration(Type, Type),
		"const":     dartDeclaration(Function, Constant),
		"import":    ignored, "export": ignored, "library": ignored, "part": ignored,
	},
	bare:   dartDeclaration(Function, Variable),
	open:   true,
	hidden: underscored,

	interpolates: dollarNames,
}

func dartClassModifiers() map[string]string {
	const declares = "class mixin"
	return map[string]string{"base": declares, "final": declares, "interface": declares, "sealed": declares, "mixin": "class"}
}

func dartString(mark string) form {
	return quote{close: mark, escapes: true, lines: len(mark) > 1, holes: []string{"${"}}.after(mark)
}

func dartRawString(mark string) form {
	raw := quote{close: mark, lines: len(mark) > 1}.after(mark)
	return raw.when(func(s *scanner, i int) bool { return s.at(i-1) == 'r' && !s.inWord(i-2) })
}

// dartExtension reads an extension or an extension type. The members of one without a name go to the type that it extends.
func dartExtension(s *scanner) {
	s.next()
	for s.among(s.tok.span, "type", "const") {
		s.next()
	}
	s.skipAngles()
	if !s.is("on") {
		s.containerNamed(Class, s.name(), openMembers)
		return
	}
	s.next()
	name := s.name()
	s.header()
	s.block(scope{name: name, typed: true, public: true})
}

// dartDeclaration makes the rule for a type and a name, which is of one kind if parameters or a body follow, and else of the other.
func dartDeclaration(callable, other Kind) rule {
	return func(s *scanner) {
		name := dartName(s)
		if oneOf(s.tok.kind, "({a") {
			dartFunction(s, callable, name)
			return
		}
		if other == Type {
			s.skipRest()
			s.add(Type, name)
			return
		}
		s.add(other, name)
		s.skipValue()
		s.endSymbols()
		if s.accept(',') {
			s.prefix = span{s.start, max(s.start, name.start-1)}
			for !s.stopped() {
				s.start = s.tok.start
				s.add(other, s.name())
				s.skipValue()
				s.endSymbols()
				s.accept(',')
			}
		}
	}
}

// dartName moves past the modifiers, the type and the name of a declaration, and returns the name.
func dartName(s *scanner) (name span) {
	for !s.stopped() && !oneOf(s.tok.kind, "=,{a") {
		switch {
		case s.is("operator") && !oneOf(s.peek(), "(;,"):
			name = s.tok.span
			for !s.stopped() && s.tok.kind != '(' {
				s.next()
			}
			name.end = s.prev.end
		case s.among(s.tok.span, "async", "sync") && !name.empty() && oneOf(s.peek(), "{=*"): // ends a getter's head
			s.next()
		case s.tok.kind == word:
			name = s.name()
		case s.tok.kind == '<':
			s.skipAngles()
		case s.tok.kind == '(' && !name.empty() && !s.among(name, "Function", "final", "const", "typedef"):
			return name
		default: // such as the parentheses of a record type
			s.next()
		}
	}
	return name
}

func dartFunction(s *scanner, kind Kind, name span) {
	s.accept('(')
	s.add(kind, name)
	// Among a constructor's initialisers, a brace after an operator opens a set or a map.
	for !s.stopped() && s.tok.kind != arrow && (s.tok.kind != '{' || oneOf(s.prev.kind, "=?:>") || s.among(s.prev.span, "const")) {
		s.next()
	}
	s.skipBody()
}
