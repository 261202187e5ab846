package outline

import "strings"

// Ruby's blocks are followed by their indentation. Pairing each end with its
// opener would take a whole parser, as if, while and do may or may not open one.
var ruby = &language{
	name:       "Ruby",
	extensions: ".rb .rake .gemspec",
	forms: []form{
		hashComment, lineJoin,
		blockComment("=begin", "\n=end").when((*scanner).startsLine),
		{"$", false, rubyGlobalEnd}, {"?", false, rubyCharacterEnd}, {"%", false, rubyPercentEnd},
		heredoc("<<").when(func(s *scanner, i int) bool { return oneOf(s.at(i+2), `~-'"`) || isUpper(s.at(i+2)) }),
		quote{close: `"`, escapes: true, lines: true, holes: []string{"#{"}}.after(`"`),
		quote{close: `'`, escapes: true, lines: true}.after(`'`),
		quote{close: "`", escapes: true, holes: []string{"#{"}}.after("`"),
		quote{close: "/", escapes: true, lines: true, holes: []string{"#{"}}.after("/").when(rubyValueExpected),
	},
	heredocs:  true,
	defaults:  "=:",
	lines:     true,
	joinsNext: ",",
	indented:  true,
	keywords: map[string]rule{
		"def": rubyMethod, "class": rubyContainer(Class), "module": rubyContainer(Module),
		"public": rubyAccess, "protected": rubyAccess, "private": rubyAccess,
		"attr_reader": rubyAttributes, "attr_writer": rubyAttributes, "attr_accessor": rubyAttributes,
		"__END__": rubyData,
	},
	bare: rubyStatement,
	open: true,

	nestedKeyword: "def",
	interpolates:  holesAfter("#{"),
}

// rubyData cuts off the data that follows the program.
func rubyData(s *scanner) {
	s.src = s.src[:s.tok.end]
	s.next()
}

// rubyValueExpected is valueExpected, but also holds for a method's first argument, as in split /,/.
func rubyValueExpected(s *scanner, i int) bool {
	if s.has(i-4, "def ") || s.at(i-1) == ':' && !s.inWord(i-2) {
		return false
	}
	return s.valueExpected(i) || s.startsLine(i) || s.has(i-3, "<< ") ||
		s.at(i-1) == ' ' && s.inWord(i-2) && !oneOf(s.at(i+1), " =\r\n")
}

// rubyGlobalEnd steps over variables such as $' and $".
func rubyGlobalEnd(s *scanner, i int) (int, bool) {
	if oneOf(s.at(i+1), "'\"`/") {
		return i + 2, true
	}
	return i, false
}

// rubyCharacterEnd steps over characters such as ?" and ?(.
func rubyCharacterEnd(s *scanner, i int) (int, bool) {
	if oneOf(s.at(i+1), "'\"`#/()[]{}") && oneOf(s.at(i-1), " ([,") && oneOf(s.at(i+2), " ,)]\r\n") {
		return i + 2, true
	}
	return i, false
}

// rubyPercentEnd finds the end of %w[...] and its kin.
func rubyPercentEnd(s *scanner, i int) (int, bool) {
	at := i + 1
	if oneOf(s.at(at), "qQwWiIrsx") {
		at++
	}
	open := s.at(at)
	if !oneOf(open, `([{<|!/"'^~@`) || !rubyValueExpected(s, i) {
		return i, false
	}
	closing := open
	if n := strings.IndexByte("([{<", open); n >= 0 {
		closing = ")]}>"[n]
	}
	depth := 1
	for at++; at < len(s.src); at++ {
		switch s.src[at] {
		case '\\':
			at++
		case closing:
			depth--
			if depth == 0 {
				return at + 1, true
			}
		case open:
			depth++
		}
	}
	return len(s.src), false
}

func rubyMethod(s *scanner) {
	// The name is read from the bytes, as it may be an operator or end in one.
	name := s.peekWord()
	if s.at(name.end) == '.' {
		name = span{name.end + 1, s.wordEnd(name.end + 1)}
	}
	if name.empty() {
		for oneOf(s.at(name.end), "[]=+-*/%<>!&|^~@`") {
			name.end++
		}
	} else if oneOf(s.at(name.end), "?!=") {
		name.end++
	}
	s.seek(name.end)
	if s.tok.first || !s.accept('(') && s.tok.kind != '=' {
		s.skipRest()
	}
	s.add(Function, name)
	s.skipToEnd()
}

func rubyContainer(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		inner := scope{name: s.scope.name, typed: true, public: true}
		name := s.qualifiedName()
		if !name.empty() { // class << self has none
			inner.name = name
		}
		for !s.ended() && s.tok.kind != '(' { // as in < Struct.new(values)
			s.next()
		}
		s.public = true
		s.add(kind, name)
		s.skipRest()
		s.block(inner)
		s.skipToEnd()
	}
}

// rubyAccess reads private and its kin, which hold for the definition on their line, or else for all that follow.
func rubyAccess(s *scanner) {
	s.public = !s.is("private")
	s.next()
	switch {
	case s.ended():
		s.scope.public = s.public
	case s.is("def"):
		rubyMethod(s)
	default:
		s.skipRest()
	}
}

func rubyAttributes(s *scanner) {
	s.next()
	if s.tok.kind == '(' {
		s.step()
	}
	prefix := span{s.start, s.wordEnd(s.start)}
	for s.tok.kind == ':' {
		s.prefix, s.start = prefix, s.tok.start
		s.next()
		s.add(Variable, s.name())
		s.accept(',')
	}
}

// rubyStatement reads a constant's assignment, or a definition after a word such as memoize.
func rubyStatement(s *scanner) {
	if s.tok.kind != word {
		return
	}
	name := s.qualifiedName()
	switch {
	case s.ended():
	case s.is("def"):
		rubyMethod(s)
	case s.tok.kind == '=' && s.at(s.tok.end) != '~' && isUpper(s.at(name.start)):
		s.public = true
		s.add(Constant, name)
		s.skipRest()
		if s.tok.first && s.indent > s.margin { // a block, or a chain of calls
			s.skipToEnd()
		}
	default:
		s.skipRest()
	}
}
