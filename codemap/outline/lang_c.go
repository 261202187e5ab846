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
			"friend": (*scanner).skipStatement, "static_assert": ignored, "_Static_assert": ignored,
		},
		bare:   cDeclaration,
		tags:   map[string]Kind{"struct": Struct, "union": Struct, "class": Class, "enum": Enum},
		open:   true,
		macros: true,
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
	s.next()
	if s.tok.kind != '<' {
		s.skipRest() // an instantiation declares nothing new
	}
	s.skipAngles()
}

func cNamespace(s *scanner) {
	s.next()
	name := s.qualifiedName()
	s.header()
	if s.tok.kind == '{' {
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

// cUsing reads using name = type, as opposed to using namespace or using a::b.
func cUsing(s *scanner) {
	s.next()
	name := s.name()
	s.header()
	defines := s.tok.kind == '='
	s.skipRest()
	if defines {
		s.add(Type, name)
	}
}

func cTypedef(s *scanner) {
	s.next()
	s.declarator(true)
}

// cAccess reads a label such as public:, which holds for the members after it.
func cAccess(s *scanner) {
	if s.peek() != ':' && !s.among(s.peekWord(), "slots", "Q_SLOTS") {
		cDeclaration(s)
		return
	}
	s.scope.public = !s.is("private")
	s.next()
	s.accept(word)
	s.accept(':')
}
