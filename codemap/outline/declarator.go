package outline

// A declarator reads a declaration in the manner of C, C++, Java and C#: a type
// and then a name, with no keyword. The name is the last word before the first
// token that shows what is being declared.
type declarator struct {
	*scanner
	typedef bool

	name, owner span // the last word so far, and what qualified it
	before      span // the word before those
	words       int  // how many names and types have been read; a qualified name is one
	tag         Kind // set after struct, class and the like
	unnamed     span // the range of found that holds the members of a type with no name
}

func cDeclaration(s *scanner) { s.declarator(false) }

func (s *scanner) declarator(typedef bool) {
	d := declarator{scanner: s, typedef: typedef}
	d.read()
}

func (d *declarator) read() {
	for from := d.tok.start; ; {
		switch kind := d.tok.kind; {
		case kind == word:
			if d.tok.start > from && d.beginsAnother() {
				return
			}
			d.word()
		case kind == '<':
			d.skipAngles()
		case kind == '(':
			if d.parenthesis() {
				return
			}
		case d.tag != "" && (kind == '{' && d.prev.kind != '[' || kind == ':'):
			d.definition()
		case d.stopped() || oneOf(kind, "=,:{a"):
			if !d.variable() {
				return
			}
		default:
			if kind == '*' || kind == '&' {
				d.tag = ""
			}
			d.next()
		}
	}
}

// beginsAnother reports whether the word at hand can only start a statement. What
// came before it was then a macro that needs no semicolon.
func (d *declarator) beginsAnother() bool {
	if !d.lang.macros {
		return false
	}
	if d.among(d.tok.span, "public", "protected", "private") {
		return d.peek() == ':'
	}
	keyword := d.among(d.tok.span, "namespace", "typedef", "using", "extern", "template")
	return keyword && d.prev.kind != colons && !oneOf(d.peek(), ";,") // in C they are legal names
}

func (d *declarator) word() {
	name := d.tok.span
	if tag, ok := d.lang.tags[string(d.text(name))]; ok && !oneOf(d.peek(), ";,=") {
		if d.tag != Enum { // enum class
			d.tag = tag
		}
		d.name, d.words = span{}, 0
		d.next()
		return
	}
	if d.among(name, "static", "const", "volatile", "final") && d.lang.macros {
		d.public = d.public && (d.scope.typed || !d.is("static"))
		d.next()
		return
	}
	if d.lang.macros && oneOf(d.prev.kind, "([") && !d.name.empty() && isAllCaps(d.text(name)) { // as in (*f)(void) UNUSED
		d.next()
		return
	}
	qualified := d.prev.kind == colons || d.prev.kind == '.'
	if d.prev.kind == '~' {
		name.start = d.prev.start
		qualified = d.at(name.start-1) == ':'
	}
	operator := d.is("operator") && !oneOf(d.peek(), ";,")
	d.next()
	if operator {
		if d.tok.kind == '(' {
			d.next()
		}
		for !d.stopped() && !oneOf(d.tok.kind, "({") {
			d.next()
		}
		name.end = d.prev.end
		d.words++
	}
	if qualified && d.words > 0 {
		d.owner = d.name
	} else {
		d.before, d.owner = d.name, span{}
		d.words++
	}
	d.name = name
}

// dropWord takes back the last word, which was an attribute or a macro.
func (d *declarator) dropWord() {
	d.name, d.before = d.before, span{}
	d.words--
}

// definition reads the body of a struct, class or enum. Names may follow it.
func (d *declarator) definition() {
	inner := scope{name: d.name, typed: true, public: d.tag != Class}
	if d.tag == Enum {
		inner.member = enumerator
	}
	d.header()
	if d.tok.kind == '{' {
		d.add(d.tag, d.name)
		head, first := span{d.start, d.prev.end}, len(d.found)
		if d.name.empty() {
			inner.name = d.scope.name
		}
		d.block(inner)
		if d.name.empty() {
			d.unnamed = span{first, len(d.found)}
		}
		d.prefix = head
		d.start = d.tok.start
		d.words = 1
	}
	d.setName(span{})
}

// setName makes name the last word so far, with no qualifier or tag before it.
func (d *declarator) setName(name span) {
	d.name = name
	d.owner = span{}
	d.tag = ""
}

// endsInAttribute reports whether the last word is one such as __packed, which follows the name.
func (d *declarator) endsInAttribute() bool {
	return d.lang.macros && d.words > 2 && d.has(d.name.start, "__") && !d.isTypeWord(d.before) && d.at(d.name.start-1) != '*'
}

// variable records a variable, field or property, and reports whether another follows it.
func (d *declarator) variable() bool {
	kind := Variable
	switch {
	case d.typedef:
		kind = Type
		for i := d.unnamed.start; i < d.unnamed.end; i++ {
			if f := &d.found[i]; f.parent == d.scope.name && f.kind != Macro {
				f.parent = d.name
			}
		}
		d.unnamed = span{}
	case d.endsInAttribute():
		d.dropWord()
	}
	if d.words > 1 || d.tok.kind == '{' && d.isConstructor() { // the latter is a Java record's constructor
		if d.words == 1 {
			kind = Function
		}
		d.addTo(d.owningScope(), kind, d.name)
	}
	if d.accept('{') && d.tok.kind != '=' && d.tok.kind != ',' { // a property's accessors
		return false
	}
	d.skipValue()
	d.endSymbols()
	if !d.accept(',') {
		return false
	}
	if d.prefix.empty() && d.name.start > d.start {
		d.prefix = span{d.start, d.name.start}
		for !d.prefix.empty() && oneOf(d.src[d.prefix.end-1], " \t\r\n*&(") {
			d.prefix.end--
		}
	}
	d.start = d.tok.start
	d.setName(span{})
	d.words = min(d.words-1, 1) // the next name shares the type
	return true
}
