package outline

// A symbol's parent is what stands before it where it is used: var, local, module, or the type of a resource.
var terraform = &language{
	name:       "Terraform",
	extensions: ".tf .tofu",
	letters:    "-",
	forms: []form{
		hashComment, slashComment, starComment, heredoc("<<"),
		quote{close: `"`, escapes: true, holes: []string{"${", "%{"}}.after(`"`),
	},
	heredocs: true,
	lines:    true,
	keywords: map[string]rule{
		"resource":  terraformBlock(Struct, ""),
		"data":      terraformBlock(Struct, ""),
		"ephemeral": terraformBlock(Struct, ""),
		"module":    terraformBlock(Module, "module"),
		"variable":  terraformBlock(Variable, "var"),
		"output":    terraformBlock(Constant, ""),
		"locals":    terraformLocals,
	},
	open: true,

	interpolates: func(s *scanner, text span) {
		if s.at(text.start) != '"' { // the form of a quoted string has noted its code
			holesAfter("${")(s, text)
		}
	},
}

// terraformBlock makes the rule for a keyword, labels and a body. The qualifier is the
// start of the keyword; of two labels, the first takes its place.
func terraformBlock(kind Kind, qualifier string) rule {
	return func(s *scanner) {
		parent := span{s.tok.start, s.tok.start + len(qualifier)}
		var name span
		s.next()
		for !s.ended() && (s.tok.kind == word || s.at(s.tok.start) == '"') {
			if !name.empty() {
				parent = name
			}
			name = s.tok.span
			if s.tok.kind == literal {
				name = span{name.start + 1, max(name.start+1, name.end-1)}
			}
			s.next()
		}
		if s.tok.kind == '{' {
			s.addTo(scope{name: parent}, kind, name)
		}
		s.skipBody()
	}
}

func terraformLocals(s *scanner) {
	local := span{s.tok.start, s.tok.start + len("local")}
	s.next()
	s.block(scope{name: local, public: true, member: func(s *scanner) {
		s.add(Constant, s.name())
		s.skipRest()
	}})
}
