package outline

import (
	"unicode"
	"unicode/utf8"
)

var golang = &language{
	name:       "Go",
	extensions: ".go",
	forms: []form{
		slashComment, starComment, doubleQuoted, singleQuoted,
		{"`", false, func(s *scanner, i int) (int, bool) { return s.through(i+1, "`") }},
	},
	typeOpen:  func(s *scanner) bool { return s.among(s.prev.span, "struct", "interface") },
	lines:     true,
	joinsNext: ",.=+-*/%&|^<>e",
	keywords: map[string]rule{
		"func":  goFunction,
		"type":  goGroup(goType),
		"var":   goGroup(goNames(Variable)),
		"const": goGroup(goNames(Constant)),
	},
	open: true,
	hidden: func(name []byte) bool {
		r, _ := utf8.DecodeRune(name)
		return !unicode.IsUpper(r)
	},
}

func goFunction(s *scanner) {
	s.next()
	var receiver scope
	if s.tok.kind == '(' {
		for s.step(); !s.stopped() && s.tok.kind != '{'; s.next() {
			if s.tok.kind == word {
				receiver = scope{name: s.tok.span, typed: true}
			}
		}
		s.accept(')')
	}
	name := s.name()
	s.header()
	s.addTo(receiver, Function, name)
	s.skipBody()
}

// goGroup makes the rule for a keyword and either one spec or several in parentheses.
func goGroup(spec rule) rule {
	member := func(s *scanner) {
		s.prefix = s.scope.prefix
		spec(s)
	}
	return func(s *scanner) {
		s.next()
		if s.tok.kind == '(' {
			s.block(scope{public: true, prefix: s.prev.span, member: member})
		} else {
			spec(s)
		}
	}
}

func goType(s *scanner) {
	name := s.name()
	if after := s.spaceEnd(s.peekWord().end); s.tok.kind == '[' && (s.inWord(after) || oneOf(s.at(after), ",~*[")) {
		s.next() // type parameters, not an array's length
	}
	s.accept('=')
	kind, member := Struct, goField
	if s.is("interface") {
		kind, member = Interface, goMethod
	} else if !s.is("struct") {
		s.skipRest()
		s.add(Type, name)
		return
	}
	s.next()
	s.add(kind, name)
	s.block(scope{name: name, typed: true, public: true, member: member})
}

// goNames makes the rule for names that share a type, or a list of values, or neither.
func goNames(kind Kind) rule {
	return func(s *scanner) {
		first := len(s.found)
		s.add(kind, s.name())
		for s.accept(',') {
			s.add(kind, s.name())
		}
		for !s.ended() && s.tok.kind != '=' && s.tok.kind != literal { // a literal is a field's tag
			s.next()
		}
		for i := first; i < len(s.found); i++ {
			s.found[i].signature.end = s.prev.end
		}
		s.skipRest()
	}
}

// goField reads a struct's fields. An embedded type declares no name of its own.
func goField(s *scanner) {
	start := s.cursor
	named := s.accept(word) && !s.ended() && s.tok.kind != '.' && s.tok.kind != literal
	if named && s.accept('[') {
		named = !s.ended() && s.tok.kind != literal
	}
	s.cursor = start
	if named {
		goNames(Variable)(s)
	}
}

func goMethod(s *scanner) {
	if s.peek() == '(' {
		selfNamed(s)
	}
}
