package outline

const (
	maxDepth = 64  // of nested scopes, and of code within literals; deeper ones are not entered
	maxName  = 200 // bytes; anything longer is not taken for a name
)

// A scanner reads one file.
type scanner struct {
	lang *language
	src  []byte
	cursor
	statementState
	scope scope
	depth int

	comment   span   // the latest run of comments, with the space before it
	heredocs  []span // closing words of the here-documents that begin on the next line
	allowance int    // bytes that may yet be read twice, after a guess that failed; it keeps time linear

	// If the brackets of a file do not match, as in the middle of an edit, it is
	// read a second time, with indentation deciding where a group ends.
	unbalanced, byIndent bool

	found     []rawSymbol
	exports   map[string]bool // names that a statement elsewhere in the file exports
	lastMacro int             // position of the latest #define that was recorded
	buf       []byte
}

// A statementState is what is known so far of the statement at hand.
type statementState struct {
	start  int  // of its signature
	prefix span // what it shares with the statement's other names, such as "const"
	doc    span // the comments and space before it
	margin int  // its indentation
	public bool
}

// A scope is the file, or the inside of a type or namespace.
type scope struct {
	name   span
	prefix span // the keyword that its members share, as in const ( ... )
	typed  bool // it is a type: functions here are methods, and variables are fields
	public bool // its members are exported unless they say otherwise
	member rule // if set, reads each statement in place of the language's keywords
}

// A rawSymbol is a symbol whose text is still in the source.
type rawSymbol struct {
	kind                            Kind
	name, parent, prefix, signature span
	doc                             span
	public                          bool
}

func (s *scanner) parse(lang *language, src []byte, byIndent bool) {
	*s = scanner{
		lang: lang, src: src, byIndent: byIndent, allowance: 2*len(src) + 1,
		scope: scope{public: lang.open}, found: s.found[:0], buf: s.buf,
	}
	s.seek(s.codeStart())
	for s.tok.kind != eof {
		s.unbalanced = s.unbalanced || s.tok.kind == '}'
		s.statement()
	}
}

func (s *scanner) codeStart() int {
	switch {
	case s.lang.prologue != nil:
		return s.lang.prologue(s.src)
	case s.has(0, "#!/"):
		return s.lineEnd(0)
	}
	return 0
}

// statement reads one statement, and always moves on by a token at least.
func (s *scanner) statement() {
	if s.stopped() {
		s.next()
		return
	}
	from := s.tok.start
	s.statementState = statementState{start: from, doc: span{s.prev.end, from}, margin: s.indent, public: s.scope.public}
	switch key := s.modifiers(); {
	case s.stopped():
	case s.scope.member != nil:
		s.scope.member(s)
	case key != nil && key.declare != nil:
		key.declare(s)
	case s.lang.bare != nil:
		s.lang.bare(s)
	}
	if s.tok.start == from {
		s.skipStatement()
	}
}

// modifiers moves past attributes and modifiers, and looks up the token after them.
func (s *scanner) modifiers() *keyword {
	for {
		key := s.keyword()
		switch {
		case key == nil:
			return nil
		case key.attribute != nil && !s.among(s.peekWord(), "interface"): // Java's @interface declares
			leading := s.start == s.tok.start
			key.attribute(s)
			if leading {
				s.start = s.tok.start
			}
		case s.modifies(key):
			s.public = key.public || s.public && !key.private
			s.next()
			if s.tok.kind == '(' && s.adjacent() { // pub(crate), private(set)
				s.public = s.public || s.among(s.peekWord(), "set")
				s.next()
			}
		default:
			return key
		}
	}
}

func (s *scanner) keyword() *keyword { return s.lang.words[string(s.text(s.tok.span))] }

// modifies reports whether key, the token at hand, is a modifier in this place.
func (s *scanner) modifies(key *keyword) bool {
	switch {
	case !key.modifier:
		return false
	case key.before != nil:
		return s.among(s.peekWord(), key.before...)
	case s.lang.softModifiers:
		return !s.peekWord().empty() || oneOf(s.peek(), `*['"@/`)
	}
	return true
}

// stopped reports whether the token at hand is one that no statement reads past.
func (s *scanner) stopped() bool {
	k := s.tok.kind
	return k == eof || k == ';' || k == '}' || k == ')'
}

// ended reports whether the token at hand lies beyond the statement that was being read.
func (s *scanner) ended() bool {
	return s.stopped() || s.tok.first && s.lineEnds()
}

func (s *scanner) lineEnds() bool {
	l := s.lang
	if !l.lines { // only a bracket that was left open ends a statement early
		return s.byIndent && s.tok.kind == word && s.indent <= s.margin && oneOf(s.prev.kind, "({[")
	}
	switch {
	case oneOf(s.prev.kind, l.joinsNext), oneOf(s.tok.kind, l.joinsLast):
		return false
	case s.among(s.prev.span, l.joiners...) && s.keyword() == nil:
		return false
	}
	namesMember := oneOf(s.peek(), ":?(<=")
	return !s.among(s.tok.span, l.joiners...) || namesMember
}

// block reads the statements of the block at hand, if there is one, as members of inner.
func (s *scanner) block(inner scope) {
	if !s.lang.indented && s.tok.kind != '{' && s.tok.kind != '(' {
		return
	}
	if s.depth >= maxDepth {
		s.skipBody()
		return
	}
	outer, statement := s.scope, s.statementState
	s.scope = inner
	s.depth++
	if s.lang.indented {
		for s.tok.kind != eof && (!s.tok.first || s.indent > statement.margin || s.outdentedLabel()) {
			s.statement()
		}
	} else {
		closing := byte('}')
		if s.tok.kind == '(' {
			closing = ')'
		}
		s.step()
		for s.tok.kind != eof && s.tok.kind != closing {
			s.statement()
		}
		if !s.accept(closing) {
			s.unbalanced = true
		}
	}
	s.depth--
	s.scope, s.statementState = outer, statement
}

// outdentedLabel reports whether the word at hand is one that Ruby programmers may align with its class.
func (s *scanner) outdentedLabel() bool {
	return s.lang.heredocs && s.among(s.tok.span, "public", "protected", "private")
}

// skipBody moves past a function's body, be that a block or an expression.
func (s *scanner) skipBody() {
	switch {
	case s.lang.indented:
		s.skipIndented()
	case !s.accept('{'):
		s.skipRest()
	}
}

// name takes the name at hand. The result is empty if there is none.
func (s *scanner) name() span {
	name := s.tok.span
	switch {
	case s.tok.kind == literal && s.src[name.start] == '`' && name.end-name.start > 2 && !s.lang.softModifiers:
		name = span{name.start + 1, name.end - 1}
	case s.tok.kind != word:
		return span{}
	case s.lang.class['#']&letter != 0 && s.has(name.start, "r#"):
		name.start += len("r#")
	}
	s.next()
	return name
}

// add records a symbol whose signature ends with the last token read.
func (s *scanner) add(kind Kind, name span) { s.addTo(s.scope, kind, name) }

func (s *scanner) addTo(in scope, kind Kind, name span) {
	if name.empty() || name.end-name.start > maxName || s.among(name, "_") {
		return
	}
	switch {
	case in.typed && kind == Function:
		kind = Method
	case in.typed && kind == Variable:
		kind = Field
	}
	public := s.public && (s.lang.hidden == nil || !s.lang.hidden(s.text(name)))
	s.found = append(s.found, rawSymbol{
		kind: kind, name: name, parent: in.name, public: public,
		prefix: s.prefix, signature: span{s.start, s.prev.end}, doc: s.doc,
	})
}
