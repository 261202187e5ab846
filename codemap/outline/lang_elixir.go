package outline

import (
	"bytes"
	"strings"
)

// Elixir's blocks are followed by their indentation, which its formatter keeps.
var elixir = &language{
	name:       "Elixir",
	extensions: ".ex .exs",
	forms: []form{
		hashComment, {"~", false, elixirSigilEnd}, {"?", false, elixirCharacterEnd},
		elixirString(`"""`), elixirString(`'''`), elixirString(`"`), elixirString(`'`),
	},
	lines:      true,
	joinsNext:  ",.=|:",
	joinsLast:  "|",
	indented:   true,
	attributes: map[string]rule{"@": elixirAttribute},
	keywords: map[string]rule{
		"defmodule": elixirModule(Module), "defprotocol": elixirModule(Interface), "defimpl": elixirImplementation,
		"def": elixirFunction(Function), "defp": elixirFunction(Function), "defdelegate": elixirFunction(Function),
		"defmacro": elixirFunction(Macro), "defmacrop": elixirFunction(Macro),
		"defguard": elixirFunction(Macro), "defguardp": elixirFunction(Macro),
	},
	open: true,

	nested:       elixirQuoted,
	interpolates: elixirSigilCode,
}

func elixirString(mark string) form {
	return quote{close: mark, escapes: true, lines: true, holes: []string{"#{"}}.after(mark)
}

// elixirCharacterEnd steps over characters such as ?" and ?\n.
func elixirCharacterEnd(s *scanner, i int) (int, bool) {
	switch {
	case s.inWord(i-1) || s.at(i+1) <= ' ':
		return i, false
	case s.at(i+1) == '\\':
		return min(i+3, len(s.src)), true
	}
	return i + 2, true
}

// elixirSigilEnd finds the end of ~r/.../ and its kin.
func elixirSigilEnd(s *scanner, i int) (int, bool) {
	at := s.wordEnd(i + 1)
	n := strings.IndexByte(`([{<|/"'`, s.at(at))
	switch {
	case at == i+1 || n < 0:
		return i, false
	case s.has(at, `"""`), s.has(at, `'''`):
		return s.through(at+3, string(s.src[at:at+3]))
	}
	for at++; at < len(s.src); at++ {
		switch s.src[at] {
		case '\\':
			at++
		case `)]}>|/"'`[n]:
			return at + 1, true
		}
	}
	return len(s.src), false
}

// elixirSigilCode notes the code in a sigil. All of a HEEx template may name functions.
func elixirSigilCode(s *scanner, text span) {
	switch {
	case s.has(text.start, `~H"""`):
		s.noteHole(hole{span: span{text.start + len(`~H"""`), max(text.start+len(`~H"""`), text.end-len(`"""`))}})
	case s.at(text.start) == '~' && isLower(s.at(text.start+1)):
		holesAfter("#{")(s, text)
	}
}

// elixirAttribute reads a module attribute. Those that describe a function are taken as part of it.
func elixirAttribute(s *scanner) {
	describes := s.among(s.peekWord(), "doc", "spec", "impl", "deprecated")
	s.next()
	kind, name := Constant, s.name()
	switch {
	case s.among(name, "type", "typep", "opaque"):
		kind, name = Type, s.name()
	case s.among(name, "callback", "macrocallback"):
		kind, name = Function, elixirName(s)
		s.accept('(')
	case describes || s.among(name, "moduledoc", "typedoc", "behaviour", "derive", "compile", "dialyzer", "enforce_keys",
		"optional_callbacks", "before_compile", "after_compile", "external_resource", "tag", "moduletag", "describetag"):
		name = span{}
	}
	s.add(kind, name)
	s.skipIndented()
	if !describes {
		s.endSymbols()
		s.beginStatement()
	}
}

// elixirName takes a function's name, which may end in ? or !.
func elixirName(s *scanner) span {
	name := s.name()
	if !name.empty() && oneOf(s.at(name.end), "?!") {
		name.end++
		s.seek(name.end)
	}
	return name
}

func elixirFunction(kind Kind) rule {
	return func(s *scanner) {
		s.public = s.at(s.tok.end-1) != 'p'
		s.next()
		name := elixirName(s)
		s.accept('(')
		if !s.among(name, "unquote") {
			s.add(kind, name)
		}
		s.skipToEnd()
	}
}

// elixirQuoted reads a function that stands in a quote, or in the block of some other macro.
func elixirQuoted(s *scanner) {
	if s.tok.first && s.among(s.tok.span, "def", "defp") {
		elixirFunction(Function)(s)
	}
}

// elixirModule makes the rule for a module. Shop.Cart is named Cart, and its parent is Shop.
func elixirModule(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		whole, outer := s.dottedName(), s.scope
		name := span{whole.start + bytes.LastIndexByte(s.text(whole), '.') + 1, whole.end}
		if name.start > whole.start {
			outer.name = span{whole.start, name.start - 1}
		}
		s.addTo(outer, kind, name)
		elixirBody(s, name)
	}
}

// elixirImplementation reads defimpl, whose functions go to the protocol.
func elixirImplementation(s *scanner) {
	s.next()
	elixirBody(s, s.qualifiedName())
}

func elixirBody(s *scanner, name span) {
	s.skipRest()
	s.block(scope{name: name, public: true})
	s.skipToEnd()
}

// elixirModuleDoc returns the text of the first @moduledoc.
func elixirModuleDoc(src []byte) []byte {
	_, doc, _ := bytes.Cut(src, []byte(`@moduledoc "`))
	closing := []byte(`"`)
	if rest, isHeredoc := bytes.CutPrefix(doc, []byte(`""`)); isHeredoc {
		doc, closing = rest, []byte(`"""`)
	}
	doc, _, _ = bytes.Cut(doc, closing)
	return doc
}
