package outline

var kotlin = &language{
	name:       "Kotlin",
	extensions: ".kt .kts",
	forms: []form{
		slashComment, nestedComment, singleQuoted, backquotedName,
		{`"""`, false, kotlinRawEnd},
		quote{close: `"`, escapes: true, holes: []string{"${"}}.after(`"`),
	},
	generics:   true,
	defaults:   "=",
	lines:      true,
	joinsNext:  ",.=+-/%&|<:ae",
	joinsLast:  ",.=&|>?:{a",
	joinWords:  "where by",
	attributes: map[string]rule{"@": annotation},
	modifiers: "open abstract final override sealed data inner value inline annotation lateinit " +
		"suspend tailrec operator infix external expect actual companion",
	public:         "public protected internal",
	private:        "private",
	modifierBefore: map[string]string{"fun": "interface"},
	keywords: map[string]rule{
		"fun":         kotlinMember(Function),
		"val":         kotlinMember(Variable),
		"var":         kotlinMember(Variable),
		"const":       kotlinAfterModifier("val", kotlinMember(Constant)),
		"class":       kotlinClass(Class, openMembers),
		"interface":   kotlinClass(Interface, openMembers),
		"object":      kotlinObject,
		"enum":        kotlinAfterModifier("class", kotlinClass(Enum, enumMembers)),
		"constructor": selfNamed,
		"typealias":   alias,
	},
	open: true,

	nestedKeyword: "fun",
	interpolates:  dollarNames,
}

var (
	backquotedName = quote{close: "`"}.after("`")
	kotlinRaw      = quote{close: `"""`, lines: true, holes: []string{"${"}}.after(`"""`)
)

// kotlinRawEnd takes the last three of a run of quotes as the closing ones.
func kotlinRawEnd(s *scanner, i int) (int, bool) {
	end, closed := kotlinRaw.end(s, i)
	for s.at(end) == '"' {
		end++
	}
	return end, closed
}

// kotlinAfterModifier makes the rule for a modifier that decides the kind of what keyword declares.
func kotlinAfterModifier(keyword string, declare rule) rule {
	return func(s *scanner) {
		s.next()
		s.modifiers()
		if s.is(keyword) {
			declare(s)
		}
	}
}

// kotlinMember makes the rule for a function or property, which may extend a type.
func kotlinMember(kind Kind) rule {
	return func(s *scanner) {
		s.next()
		s.skipAngles()
		if s.tok.kind == '(' { // the receiver is a function type
			s.next()
			s.accept('?')
			s.accept('.')
		}
		name := s.qualifiedName()
		for kind != Function && !s.ended() && s.tok.kind != '=' && !s.is("by") && !s.is("get") {
			s.next()
		}
		if kind == Function {
			s.header()
		}
		s.add(kind, name)
		s.skipBody()
		for kind != Function && s.indent > s.margin && s.among(s.tok.span, "get", "set") { // accessors on lines of their own
			s.next()
			s.header()
			s.skipBody()
		}
	}
}

func kotlinClass(kind Kind, inner scope) rule {
	return func(s *scanner) {
		s.next()
		name := s.name()
		s.skipAngles()
		// The primary constructor may stand on a line of its own.
		before, statement := s.cursor, s.statementState
		s.modifiers()
		if s.is("constructor") {
			s.next()
		} else {
			s.cursor = before
		}
		s.statementState = statement
		s.containerNamed(kind, name, inner)
	}
}

// kotlinObject reads an object. The members of a nameless companion go to its class.
func kotlinObject(s *scanner) {
	s.next()
	if s.tok.kind == word && !s.tok.first {
		s.containerNamed(Class, s.name(), openMembers)
		return
	}
	s.header()
	s.block(s.scope)
}
