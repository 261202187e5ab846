package outline

import "bytes"

// The rules in this file read the declarations that look alike in many languages.

// header moves to the body or value of a declaration, or else to its end.
func (s *scanner) header() { s.headerUntil(eof) }

// headerUntil is header, but also halts at a token of the given kind.
func (s *scanner) headerUntil(kind byte) {
	for !s.ended() {
		switch k := s.tok.kind; {
		case k == kind, k == '=', k == '{' && (s.lang.typeOpen == nil || !s.lang.typeOpen(s)):
			return
		case k == '<' && s.lang.generics:
			s.skipAngles()
		default:
			s.next()
		}
	}
}

// dottedName takes a name such as a.b.c whole.
func (s *scanner) dottedName() span {
	name := s.name()
	for !name.empty() && oneOf(s.tok.kind, `.\`) && s.inWord(s.tok.end) {
		s.next()
		s.next()
		name.end = s.prev.end
	}
	return name
}

// qualifiedName takes a name such as a.b<T>.c or a::b::c, and returns its last part.
func (s *scanner) qualifiedName() span {
	s.accept(colons)
	for {
		name := s.name()
		if s.lang.generics {
			s.skipAngles()
		}
		if s.tok.kind == '?' && s.at(s.tok.end) == '.' {
			s.next()
		}
		if !s.accept('.') && !s.accept(colons) {
			return name
		}
	}
}

// function reads a keyword, a name, and the rest of a function.
func function(s *scanner) {
	s.next()
	if s.tok.kind == '*' || s.tok.kind == '&' { // a generator, or a function that returns a reference
		s.next()
	}
	s.functionNamed(s.name())
}

// selfNamed reads a function that begins with its name, as init does.
func selfNamed(s *scanner) { s.functionNamed(s.name()) }

func (s *scanner) functionNamed(name span) {
	s.header()
	s.add(Function, name)
	s.skipBody()
}

// container makes the rule for a keyword, a name and a block of members, which are read as in inner.
func container(kind Kind, inner scope) rule {
	return func(s *scanner) {
		s.next()
		var name span
		if !s.among(s.tok.span, "extends", "implements") {
			name = s.dottedName()
		}
		s.containerNamed(kind, name, inner)
	}
}

func (s *scanner) containerNamed(kind Kind, name span, inner scope) {
	s.header()
	s.add(kind, name)
	inner.name = name
	inner.typed = kind != Module
	s.block(inner)
}

// How the members of most containers are read.
var (
	closedMembers = scope{}
	openMembers   = scope{public: true}
	enumMembers   = scope{public: true, member: enumerator}
)

// enumerator reads one value of an enumeration. After a semicolon, ordinary members follow.
func enumerator(s *scanner) {
	s.add(Constant, s.name())
	s.skipValue()
	s.accept(',')
	if s.tok.kind == ';' {
		s.scope.member, s.scope.public = nil, s.lang.open
	}
}

// alias reads a keyword, a name, and the type for which that stands.
func alias(s *scanner) {
	s.next()
	name := s.name()
	s.skipRest()
	s.add(Type, name)
}

// variables makes the rule for a keyword and a list of names, each with any type and value.
func variables(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		s.eachInList(func() {
			name := s.name()
			s.headerUntil(',')
			s.add(kind, name)
		})
	}
}

// eachInList calls read at the start of each item of a list, and skips whatever read leaves of it.
func (s *scanner) eachInList(read func()) {
	prefix := span{s.start, s.prev.end}
	for {
		read()
		s.skipValue()
		s.endSymbols()
		if !s.accept(',') {
			return
		}
		s.prefix, s.start = prefix, s.tok.start
	}
}

// annotation moves past @name, @a.b(arguments) or @target:name.
func annotation(s *scanner) {
	s.next()
	for s.accept(word) && s.adjacent() && oneOf(s.tok.kind, ".:") {
		s.next()
	}
	if s.adjacent() {
		s.skipAngles()
	}
	if s.tok.kind == '(' && !s.tok.first || s.tok.kind == '[' && s.adjacent() {
		s.next()
	}
}

// bracketed moves past [attribute], #[attribute] or #![attribute].
func bracketed(s *scanner) {
	if s.tok.kind != '[' {
		s.next()
		s.accept('!')
	}
	s.accept('[')
}

// ignored reads a statement that would otherwise pass for a declaration.
func ignored(s *scanner) {
	s.next()
	s.skipRest()
}

// transparent reads a statement whose block declares things in the scope around it.
func transparent(s *scanner) {
	s.next()
	s.header()
	s.block(s.scope)
}

// underscored reports whether name is private by the convention of a leading underscore.
func underscored(name []byte) bool {
	dunder := len(name) > len("____") && bytes.HasPrefix(name, []byte("__")) && bytes.HasSuffix(name, []byte("__"))
	return name[0] == '_' && !dunder
}

// isAllCaps reports whether name is written in capitals, as constants and macros are.
func isAllCaps(name []byte) bool {
	capitals := 0
	for _, b := range name {
		if isLower(b) {
			return false
		}
		if isUpper(b) {
			capitals++
		}
	}
	return capitals > 0
}

// kindBySpelling is the kind of a name in a language where only its spelling tells constants from variables.
func (s *scanner) kindBySpelling(name span) Kind {
	if isAllCaps(s.text(name)) {
		return Constant
	}
	return Variable
}
