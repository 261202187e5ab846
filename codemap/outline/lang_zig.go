package outline

import "bytes"

var zig = &language{
	name:       "Zig",
	extensions: ".zig",
	forms: []form{
		slashComment, doubleQuoted, singleQuoted,
		{`\\`, false, func(s *scanner, i int) (int, bool) { return s.lineEnd(i), true }},
	},
	typeOpen:   zigTypeOpen,
	attributes: map[string]rule{"extern": zigExtern},
	modifiers:  "inline noinline threadlocal",
	public:     "pub export",
	keywords: map[string]rule{
		"fn":    function,
		"const": zigValue(Constant),
		"var":   zigValue(Variable),
		"test":  (*scanner).skipStatement, "comptime": (*scanner).skipStatement, "usingnamespace": ignored,
	},
	bare: zigField,

	nestedKeyword: "fn", // the methods of a generic type lie in the function that returns it
}

// zigTypeOpen reports whether the brace at hand belongs to a type that a function returns, such as union(enum) { a, b }.
func zigTypeOpen(s *scanner) bool {
	tagged := s.prev.kind == '(' && (s.has(s.prev.start-len("union"), "union") || s.has(s.prev.start-len("enum"), "enum"))
	return tagged || s.among(s.prev.span, "error", "struct", "enum", "union")
}

func zigExtern(s *scanner) {
	s.next()
	s.accept(literal)
}

var zigContainers = map[string]Kind{"struct": Struct, "union": Struct, "opaque": Struct, "enum": Enum, "error": Enum}

// zigValue makes the rule for a name and its value, which may be a type.
func zigValue(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		name := s.name()
		s.header()
		head := s.cursor
		s.accept('=')
		if s.among(s.tok.span, "packed", "extern") {
			s.next()
		}
		if container, ok := zigContainers[string(s.text(s.tok.span))]; ok && oneOf(s.peek(), "({") {
			s.next()
			s.accept('(')
			s.add(container, name)
			s.block(scope{name: name, typed: true})
			return
		}
		s.skipRest()
		// const std = @import("std") and const Ast = std.zig.Ast only bring in a name.
		value := s.src[head.tok.start:max(head.tok.start, s.prev.end)]
		sameName := s.at(s.prev.start-1) == '.' && bytes.Equal(s.text(s.prev.span), s.text(name))
		if !sameName && !bytes.HasPrefix(value, []byte("= @import")) {
			end := s.cursor
			s.cursor = head
			s.add(kind, name)
			s.cursor = end
		}
	}
}

// zigField reads a field, or a value of an enum.
func zigField(s *scanner) {
	kind, name := Constant, s.name()
	if s.tok.kind == ':' {
		kind = Field
		s.headerUntil(',')
	}
	s.public = true
	s.add(kind, name)
	s.skipValue()
	s.accept(',')
}
