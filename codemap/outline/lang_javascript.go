package outline

// JSX cannot be told from the older kind of type assertion, so only .ts files go without it.
var (
	typescript = ecmascript("TypeScript", ".ts .mts .cts")
	tsx        = ecmascript("TypeScript", ".tsx", jsxElement)
	javascript = ecmascript("JavaScript", ".js .jsx .mjs .cjs", jsxElement)
)

func ecmascript(name, extensions string, forms ...form) *language {
	return &language{
		name:       name,
		extensions: extensions,
		letters:    "$#",
		forms: append(forms, slashComment, starComment, regexpLiteral, doubleQuoted, singleQuoted,
			quote{close: "`", escapes: true, lines: true, holes: []string{"${"}}.after("`")),
		generics: true,
		defaults: "=",
		typeOpen: func(s *scanner) bool {
			return oneOf(s.prev.kind, ":|&?a") || s.among(s.prev.span, "extends", "is", "keyof", "readonly")
		},
		lines:          true,
		joinsNext:      ",.=+-/%&|^<?:ae",
		joinsLast:      ",.=/%&|^>?:{ae",
		joinWords:      "extends implements",
		attributes:     map[string]rule{"@": annotation},
		modifiers:      "default declare abstract async static readonly override accessor get set",
		public:         "export public protected",
		private:        "private",
		modifierBefore: map[string]string{"const": "enum"},
		softModifiers:  true,
		keywords: map[string]rule{
			"function":  function,
			"class":     container(Class, jsMembers),
			"interface": jsContextual(container(Interface, jsMembers)),
			"enum":      container(Enum, enumMembers),
			"namespace": jsContextual(container(Module, closedMembers)),
			"module":    jsContextual(container(Module, closedMembers)),
			"global":    jsGlobal,
			"type":      jsContextual(jsAlias),
			"const":     jsVariables(Constant),
			"let":       jsVariables(Variable),
			"var":       jsVariables(Variable),
			"import":    ignored,
			"export":    jsExportList,
		},
		bare:   jsAssignment,
		nested: jsNested,
		hidden: func(name []byte) bool { return name[0] == '#' },
	}
}

var jsMembers = scope{public: true, member: jsMember}

// jsContextual applies declare only if a name follows, since its keyword is also a legal variable.
func jsContextual(declare rule) rule {
	return func(s *scanner) {
		if s.peekWord().empty() && !oneOf(s.peek(), `'"`) {
			jsAssignment(s)
		} else {
			declare(s)
		}
	}
}

func jsGlobal(s *scanner) {
	if s.peek() == '{' {
		transparent(s)
	} else {
		jsAssignment(s)
	}
}

func jsAlias(s *scanner) {
	s.next()
	name := s.name()
	s.header()
	if s.tok.kind == '=' && s.peek() == '{' {
		s.add(Type, name)
		s.next()
		s.block(scope{name: name, typed: true, public: true, member: jsMember})
		s.skipRest()
		return
	}
	s.skipRest()
	s.add(Type, name)
}

func jsVariables(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		s.eachInList(func() {
			if name := s.name(); !name.empty() {
				s.headerUntil(',')
				jsValue(s, kind, name)
			}
		})
	}
}

// jsValue records name as a function if it is being given one, and otherwise as kind.
func jsValue(s *scanner, kind Kind, name span) {
	before := s.cursor
	if s.accept('=') && jsFunctionHeader(s) {
		s.add(Function, name)
		return
	}
	after := s.cursor
	s.cursor = before
	s.add(kind, name)
	s.cursor = after
	s.backtrack(before)
}

// jsFunctionHeader moves to the body of the function expression at hand, and reports whether there is one.
func jsFunctionHeader(s *scanner) bool {
	if s.is("async") {
		s.next()
	}
	if s.is("function") {
		s.next()
		s.header()
		return true
	}
	s.skipAngles()
	if !s.accept(word) && s.accept('(') && s.tok.kind == ':' {
		s.headerUntil(arrow)
	}
	return s.accept(arrow)
}

// jsMember reads a member of a class, an interface or an object type.
func jsMember(s *scanner) {
	if s.is("static") && s.peek() == '{' {
		s.next()
		s.next()
		return
	}
	s.accept('*')
	var name span
	if s.tok.kind == word && (!s.is("new") || !oneOf(s.peek(), "(<")) {
		name = s.name()
	} else if s.tok.kind != '<' {
		s.next() // a computed or quoted name, or a call signature
	}
	s.accept('?')
	method := !s.tok.first && (s.tok.kind == '(' || s.tok.kind == '<')
	s.headerUntil(',')
	if method {
		s.add(Function, name)
	} else {
		jsValue(s, Variable, name)
	}
	if !s.accept('{') || !method {
		s.skipValue()
	}
	s.accept(',')
}
