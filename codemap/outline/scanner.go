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
	open      []int           // the symbols in found whose ends have not been reached
	exports   map[string]bool // names that a statement elsewhere in the file exports
	lastMacro int             // position of the latest #define that was recorded
	buf       []byte

	tokenising bool   // the file is being split into tokens, not outlined
	holes      []hole // while tokenising, the code within the literals just passed
}

// A statementState is what is known so far of the statement at hand.
type statementState struct {
	start  int  // of its signature
	prefix span // what it shares with the statement's other names, such as "const"
	doc    span // the comments and space before it
	opened int  // len(s.open) when it began
	margin int  // its indentation
	public bool
}

// A scope is the file, or the inside of a type or namespace.
type scope struct {
	name   span
	prefix span // the keyword that its members share, as in const ( ... )
	typed  bool // it is a type: functions here are methods, and variables are fields
	public bool // its members are exported unless they say otherwise
	nested bool // it is, or lies in, a function's body
	member rule // if set, reads each statement in place of the language's keywords
}

// read finds all the symbols of src, in order.
func (s *scanner) read(lang *language, src []byte) {
	if lang.scripts {
		lang, src = scriptsOnly(src)
	}
	s.parse(lang, src, false)
	if s.unbalanced {
		s.parse(lang, src, true)
	}
	if s.mayNest() {
		s.findNested()
	}
	s.sortFound()
}

func (s *scanner) parse(lang *language, src []byte, byIndent bool) {
	*s = scanner{
		lang: lang, src: src, byIndent: byIndent, allowance: 2*len(src) + 1,
		scope: scope{public: lang.open}, found: s.found[:0], open: s.open[:0], buf: s.buf,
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
	s.beginStatement()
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
	s.endSymbols()
}

func (s *scanner) beginStatement() {
	s.statementState = statementState{
		start: s.tok.start, doc: span{s.prev.end, s.tok.start},
		opened: len(s.open), margin: s.indent, public: s.scope.public,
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
			qualified := s.tok.kind == '(' || s.tok.kind == '[' && !s.lang.softModifiers
			if qualified && s.adjacent() { // pub(crate), private(set), private[core]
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
