package outline

import "strings"

// Lua's blocks are followed by their indentation, as Ruby's are.
var lua = &language{
	name:       "Lua",
	extensions: ".lua",
	forms: []form{
		{"--[", true, func(s *scanner, i int) (int, bool) { return luaLongEnd(s, i, i+len("--")) }},
		lineComment("--"),
		{"[", false, func(s *scanner, i int) (int, bool) { return luaLongEnd(s, i, i) }},
		doubleQuoted, singleQuoted,
	},
	lines:     true,
	joinsNext: ",.=",
	joinsLast: ".:",
	joinWords: "and or",
	indented:  true,
	private:   "local",
	bare:      luaStatement,
	nested:    luaNested,
	open:      true,
}

// luaLongEnd finds the end of the [==[ ... ]==] at open, for the form that begins at i.
func luaLongEnd(s *scanner, i, open int) (int, bool) {
	level := 0
	for level < maxFence && s.at(open+1+level) == '=' {
		level++
	}
	if s.at(open+1+level) != '[' {
		return i, false
	}
	return s.through(open+2+level, "]"+strings.Repeat("=", level)+"]")
}

// luaName takes a.b.c or a.b:c, and returns its last part with the scope that the part before makes.
func luaName(s *scanner) (in scope, name span) {
	name = s.name()
	for !name.empty() && oneOf(s.tok.kind, ".:") && s.inWord(s.tok.end) {
		in = scope{name: name, typed: s.tok.kind == ':'}
		s.next()
		name = s.name()
	}
	return in, name
}

// luaFunction reads function name() or name = function(). If neither is at hand, it returns the name that is.
func luaFunction(s *scanner) (in scope, name span, found bool) {
	declared := s.is("function")
	if declared {
		s.next()
	}
	in, name = luaName(s)
	if !declared {
		if s.tok.kind != '=' || !s.among(s.peekWord(), "function") {
			return in, name, false
		}
		s.next()
		s.next()
	}
	if !name.empty() {
		s.accept('(')
		s.addTo(in, Function, name)
		s.skipToEnd()
	}
	return in, name, true
}

func luaStatement(s *scanner) {
	local := !s.public
	in, name, isFunction := luaFunction(s)
	if isFunction {
		return
	}
	imports := s.tok.kind == '=' && s.among(s.peekWord(), "require")
	if s.margin == 0 && !imports && (local || s.tok.kind == '=') {
		s.addTo(in, s.kindBySpelling(name), name)
		for local && s.accept(',') {
			name = s.name()
			s.add(s.kindBySpelling(name), name)
		}
	}
	s.skipRest()
}

// luaNested reads a function inside another, or inside a table.
func luaNested(s *scanner) {
	if oneOf(s.prev.kind, ".:") || s.among(s.prev.span, "function") {
		return
	}
	if s.is("local") {
		s.next()
	}
	if s.is("function") && s.peek() != '(' || oneOf(s.peek(), ".=") {
		luaFunction(s)
	}
}
