package outline

import "unicode/utf8"

var rust = &language{
	name:       "Rust",
	extensions: ".rs",
	letters:    "#", // for r#name
	forms: []form{
		slashComment, nestedComment,
		form{`"`, false, fencedEnd}.when(func(s *scanner, i int) bool { return s.at(i-1-s.hashesBefore(i)) == 'r' }),
		quote{close: `"`, escapes: true, lines: true}.after(`"`),
		singleQuoted.when(rustCharacter),
	},
	generics:   true,
	attributes: map[string]rule{"#": bracketed},
	modifiers:  "async unsafe safe default auto",
	public:     "pub",
	modifierBefore: map[string]string{
		"const":  "fn unsafe async extern",
		"static": "mut ref",
	},
	keywords: map[string]rule{
		"fn":          function,
		"struct":      container(Struct, scope{member: rustField}),
		"union":       container(Struct, scope{member: rustField}),
		"enum":        container(Enum, enumMembers),
		"trait":       container(Interface, openMembers),
		"mod":         container(Module, closedMembers),
		"type":        alias,
		"const":       rustValue(Constant),
		"static":      rustValue(Variable),
		"mut":         rustValue(Variable),
		"ref":         rustValue(Variable),
		"impl":        rustImpl,
		"extern":      rustExtern,
		"macro_rules": rustMacro,
		"use":         ignored,
	},
	bare: rustInvocation,

	nestedKeyword: "fn",
}

// rustCharacter tells 'a' from the lifetime 'a.
func rustCharacter(s *scanner, i int) bool {
	_, size := utf8.DecodeRune(s.src[i+1:])
	return s.at(i+1) == '\\' || s.at(i+1+size) == '\''
}

func rustValue(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		name := s.name()
		s.header()
		s.add(kind, name)
		s.skipRest()
	}
}

func rustField(s *scanner) {
	name := s.name()
	s.headerUntil(',')
	s.add(Variable, name)
	s.accept(',')
}

// rustImpl reads a block of methods. Those of a trait are as public as the trait.
func rustImpl(s *scanner) {
	s.next()
	s.skipAngles()
	inner := scope{typed: true}
	for !s.ended() && s.tok.kind != '{' && !s.is("where") {
		switch {
		case s.is("for"):
			inner = scope{typed: true, public: true}
			s.next()
		case s.tok.kind == word && s.prev.kind != '\'' && s.prev.kind != '+' && !s.among(s.tok.span, "dyn", "mut", "const"):
			inner.name = s.qualifiedName()
		default:
			s.next()
		}
	}
	s.header()
	s.block(inner)
}

func rustExtern(s *scanner) {
	s.next()
	s.accept(literal)
	if s.is("fn") {
		function(s)
		return
	}
	s.header()
	if s.tok.kind == '{' {
		s.block(s.scope)
	}
}

func rustMacro(s *scanner) {
	s.next()
	s.accept('!')
	s.public = true
	s.add(Macro, s.name())
	s.skipBody()
}

// rustInvocation reads name! { ... }, whose items are taken as they stand.
func rustInvocation(s *scanner) {
	if s.tok.kind != word {
		return
	}
	s.qualifiedName()
	if s.accept('!') && s.tok.kind == '{' {
		s.block(s.scope)
	} else if !s.stopped() {
		s.skipStatement()
	}
}
