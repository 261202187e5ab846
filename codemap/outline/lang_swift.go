package outline

var swift = &language{
	name:       "Swift",
	extensions: ".swift",
	forms: []form{
		slashComment, nestedComment, backquotedName,
		hashComment.when(func(s *scanner, i int) bool { return s.has(i, "#if") || s.has(i, "#else") || s.has(i, "#endif") }),
		form{`"`, false, fencedEnd}.when(func(s *scanner, i int) bool { return s.at(i-1) == '#' }),
		quote{close: `"""`, escapes: true, lines: true, holes: []string{`\(`}}.after(`"""`),
		quote{close: `"`, escapes: true, holes: []string{`\(`}}.after(`"`),
	},
	generics:   true,
	defaults:   "=",
	lines:      true,
	joinsNext:  ",=+-*/%&|<:ae",
	joinsLast:  ",.=+*&|>?:{a",
	joinWords:  "where throws rethrows async",
	attributes: map[string]rule{"@": annotation},
	modifiers: "static final override required convenience mutating nonmutating lazy weak unowned dynamic optional " +
		"indirect nonisolated distributed prefix postfix infix consuming borrowing",
	public:  "public open package internal",
	private: "private fileprivate",
	modifierBefore: map[string]string{
		"class": "func var let subscript override final public open internal private fileprivate",
	},
	keywords: map[string]rule{
		"func": swiftFunction, "init": selfNamed, "deinit": selfNamed, "subscript": selfNamed,
		"class":     container(Class, openMembers),
		"actor":     container(Class, openMembers),
		"struct":    container(Struct, openMembers),
		"enum":      container(Enum, openMembers),
		"protocol":  container(Interface, openMembers),
		"extension": swiftExtension,
		"typealias": alias, "associatedtype": alias,
		"var": variables(Variable), "let": variables(Variable), "case": variables(Constant),
		"import": ignored,
	},
	open: true,

	nestedKeyword: "func",
}

// swiftFunction reads a function, whose name may be an operator.
func swiftFunction(s *scanner) {
	s.next()
	name := s.name()
	if name.empty() {
		name = span{s.tok.start, s.tok.start}
		for oneOf(s.at(name.end), "=+-*/%<>!&|^~?.") {
			name.end++
		}
		if name.end > name.start+1 && s.at(name.end-1) == '<' && s.inWord(name.end) {
			name.end--
		}
		if !name.empty() {
			s.seek(name.end)
		}
	}
	s.functionNamed(name)
}

func swiftExtension(s *scanner) {
	s.next()
	name := s.qualifiedName()
	s.header()
	s.block(scope{name: name, typed: true, public: s.public})
}
