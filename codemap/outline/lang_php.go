package outline

import "bytes"

var php = &language{
	name:       "PHP",
	extensions: ".php .phtml",
	letters:    "$",
	forms: []form{
		{"//", true, phpCommentEnd}, starComment,
		form{"#", true, phpCommentEnd}.when(func(s *scanner, i int) bool { return s.at(i+1) != '[' }),
		{"?>", true, func(s *scanner, i int) (int, bool) { return i + phpStart(s.src[i:]), true }},
		heredoc("<<<"),
		quote{close: `"`, escapes: true, lines: true}.after(`"`),
		quote{close: `'`, escapes: true, lines: true}.after(`'`),
	},
	prologue:   phpStart,
	heredocs:   true,
	defaults:   "=",
	attributes: map[string]rule{"#": bracketed},
	modifiers:  "static abstract final readonly var",
	public:     "public protected",
	private:    "private",
	keywords: map[string]rule{
		"function":  function,
		"namespace": container(Module, openMembers),
		"class":     container(Class, openMembers),
		"trait":     container(Class, openMembers),
		"interface": container(Interface, openMembers),
		"enum":      container(Enum, openMembers),
		"const":     phpNames(Constant),
		"case":      phpNames(Constant),
		"if":        transparent, "elseif": transparent, "else": transparent,
		"use": (*scanner).skipStatement,
	},
	bare: func(s *scanner) {
		if s.scope.typed {
			phpNames(Variable)(s)
		}
	},
	open: true,

	interpolates: holesAfter("{$"),
}

// phpStart finds the code after the next opening tag.
func phpStart(src []byte) int {
	_, code, ok := bytes.Cut(src, []byte("<?"))
	if !ok {
		return len(src)
	}
	return len(src) - len(bytes.TrimPrefix(code, []byte("php")))
}

// phpCommentEnd ends a comment with its line, or before a closing tag.
func phpCommentEnd(s *scanner, i int) (int, bool) {
	for i < len(s.src) && s.src[i] != '\n' && !s.has(i, "?>") {
		i++
	}
	return i, true
}

// phpNames makes the rule for constants or properties, whose type comes before the first name.
func phpNames(kind Kind) rule {
	return func(s *scanner) {
		if kind == Constant {
			s.next()
		}
		s.eachInList(func() {
			var name span
			for ; !s.ended() && !oneOf(s.tok.kind, "=,{"); s.next() {
				name = s.tok.span
			}
			if s.at(name.start) == '$' {
				name.start++
			}
			s.add(kind, name)
			if s.accept('{') { // a property's hooks need no semicolon
				s.tok.kind, s.tok.end = ';', s.tok.start
			}
		})
	}
}
