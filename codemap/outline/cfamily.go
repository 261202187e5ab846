package outline

import "strings"

// A .h file may hold either language, so both are read with the same table.
var (
	c   = cFamily("C", ".c .h")
	cpp = cFamily("C++", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl")
)

func cFamily(name, extensions string) *language {
	return &language{
		name:       name,
		extensions: extensions,
		forms: []form{
			slashComment, starComment, lineJoin,
			form{"#", true, directiveEnd}.when((*scanner).startsLine),
			{`"`, false, cRawStringEnd}, doubleQuoted,
			singleQuoted.when(func(s *scanner, i int) bool { return !isDigit(s.at(i-1)) || s.has(i-2, "u8") }), // not 1'000
		},
		generics:   true,
		defaults:   "=",
		attributes: map[string]rule{"[": bracketed, "template": cTemplate},
		modifiers:  "inline virtual explicit constexpr consteval constinit export __extension__",
		keywords: map[string]rule{
			"namespace": cNamespace, "extern": cExtern, "using": cUsing, "concept": cUsing, "typedef": cTypedef,
			"public": cAccess, "protected": cAccess, "private": cAccess, "signals": cAccess, "Q_SIGNALS": cAccess,
			"friend": cFriend, "static_assert": ignored, "_Static_assert": ignored,
		},
		bare: cDeclaration,
		tags: map[string]Kind{"struct": Struct, "union": Struct, "class": Class, "enum": Enum},
		open: true,
	}
}

// directiveEnd finds the end of a preprocessor line, and records the macro if it defines one.
func directiveEnd(s *scanner, i int) (int, bool) {
	_, at := indentation(s.src, i+1)
	if s.has(at, "if 0") && !s.inWord(at+len("if 0")) {
		return s.disabledEnd(at), true
	}
	if s.has(at, "define") && at > s.lastMacro {
		s.lastMacro = at
		_, start := indentation(s.src, at+len("define"))
		name := span{start, s.wordEnd(start)}
		end := name.end
		if s.at(end) == '(' {
			for end < len(s.src) && !oneOf(s.src[end-1], ")#") {
				end++
			}
		}
		if !name.empty() && name.end-start <= maxName {
			s.found = append(s.found, found{kind: Macro, name: name, signature: span{i, end}, public: true})
		}
	}
	for i = at; ; {
		switch i = find(s.src, i, &s.lang.class, opener|newline); s.at(i) {
		case '\n', 0:
			return i, true
		case '#':
			i++
		default:
			i = s.pastForm(i)
		}
	}
}

// disabledEnd finds the end of the #else or #endif line that answers the #if 0 at i.
func (s *scanner) disabledEnd(i int) int {
	for depth := 1; ; {
		if i = s.lineEnd(i); i == len(s.src) || depth == 0 {
			return i
		}
		if _, i = indentation(s.src, i+1); s.at(i) != '#' {
			continue
		}
		switch _, i = indentation(s.src, i+1); {
		case s.has(i, "if"):
			depth++
		case s.has(i, "endif"), s.has(i, "el") && depth == 1:
			depth--
		}
	}
}

// cRawStringEnd finds the end of R"mark( ... )mark".
func cRawStringEnd(s *scanner, i int) (int, bool) {
	const maxMark = 16
	if s.at(i-1) != 'R' || s.inWord(i-2) && !oneOf(s.at(i-2), "8uUL") {
		return i, false
	}
	mark, _, ok := strings.Cut(string(s.src[i+1:min(i+2+maxMark, len(s.src))]), "(")
	if !ok {
		return i, false
	}
	return s.through(i+1, ")"+mark+`"`)
}

func cTemplate(s *scanner) {
	if s.next(); s.tok.kind != '<' {
		s.skipRest() // an instantiation declares nothing new
	}
	s.skipAngles()
}

func cNamespace(s *scanner) {
	s.next()
	_, name := s.qualifiedName()
	if s.header(); s.tok.kind == '{' {
		s.containerNamed(Module, name, scope{public: s.scope.public && !name.empty()})
	} else {
		s.skipRest()
	}
}

func cExtern(s *scanner) {
	s.next()
	if s.accept(literal) && s.tok.kind == '{' {
		s.block(s.scope)
	} else if s.prev.kind != literal && !s.is("template") {
		cDeclaration(s)
	}
}

func cUsing(s *scanner) {
	if s.at(s.spaceEnd(s.peekWord().end)) == '=' {
		alias(s)
	} else {
		ignored(s)
	}
}

func cTypedef(s *scanner) {
	s.next()
	(&declarator{scanner: s, typedef: true}).read()
}

func cFriend(s *scanner) { s.skipStatement() }

// cAccess reads a label such as public:, which holds for the members after it.
func cAccess(s *scanner) {
	if s.peek() != ':' && !s.among(s.peekWord(), "slots", "Q_SLOTS") {
		(&declarator{scanner: s}).read()
		return
	}
	s.scope.public = !s.is("private")
	s.next()
	s.accept(word)
	s.accept(':')
}
