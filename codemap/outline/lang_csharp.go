package outline

import "strings"

var csharp = &language{
	name:       "C#",
	extensions: ".cs",
	letters:    "@",
	forms: []form{
		slashComment, starComment, hashComment.when((*scanner).startsLine),
		{`"""`, false, csharpRawEnd}, {`"`, false, csharpStringEnd}, singleQuoted,
	},
	generics:   true,
	defaults:   "=",
	attributes: map[string]rule{"[": bracketed},
	modifiers: "static readonly const sealed abstract virtual override partial async unsafe extern new volatile " +
		"required file ref event fixed implicit explicit global",
	public:         "public protected internal",
	private:        "private",
	modifierBefore: map[string]string{"record": "class struct"},
	keywords: map[string]rule{
		"namespace": csharpNamespace,
		"class":     container(Class, closedMembers),
		"record":    container(Class, closedMembers),
		"struct":    container(Struct, closedMembers),
		"interface": container(Interface, openMembers),
		"enum":      container(Enum, enumMembers),
		"delegate":  cTypedef,
		"using":     (*scanner).skipStatement,
	},
	bare: func(s *scanner) {
		if s.scope.typed { // outside a type, these are the statements of a program
			cDeclaration(s)
		}
	},
}

func csharpNamespace(s *scanner) {
	s.public = true
	container(Module, closedMembers)(s)
}

// csharpRawEnd finds the end of a string that three or more quotes enclose.
func csharpRawEnd(s *scanner, i int) (int, bool) {
	if s.at(i-1) == '@' || s.has(i-2, "@$") {
		return i, false
	}
	n := 0
	for n < maxFence && s.at(i+n) == '"' {
		n++
	}
	return s.through(i+n, strings.Repeat(`"`, n))
}

// csharpStringEnd finds the end of a string that may be @verbatim, $interpolated, or both.
func csharpStringEnd(s *scanner, i int) (int, bool) {
	verbatim := s.at(i-1) == '@' || s.has(i-2, "@$")
	holes := s.at(i-1) == '$' || s.has(i-2, "$@")
	i++
	for i < len(s.src) {
		switch b := s.src[i]; {
		case b == '\\' && !verbatim, b == '"' && verbatim && s.at(i+1) == b, b == '{' && s.at(i+1) == b:
			i += 2
		case b == '{' && holes:
			i = s.embeddedEnd(i)
		case b == '"':
			return i + 1, true
		case b == '\n' && !verbatim:
			return i, false
		default:
			i++
		}
	}
	return len(s.src), false
}
