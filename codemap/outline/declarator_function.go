package outline

// parenthesis reads from an opening parenthesis, and reports whether that ended the declaration.
func (d *declarator) parenthesis() bool {
	macro := d.lang.macros && d.owner.empty() && isAllCaps(d.text(d.name)) && !d.isConstructor()
	switch {
	case d.among(d.name, "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "__asm__", "asm", "__aligned"):
		d.dropWord()
		d.next()
	case d.words == 0 || d.among(d.name, "decltype", "typeof", "__typeof__", "_Atomic"): // a type, such as a tuple
		d.name = span{}
		d.words = max(d.words, 1)
		d.next()
	case d.lang.macros && d.nestedName():
	case macro && d.words == 1 && d.tag == "":
		// The macro stands for the head of a function, as TEST(a, b) does, or for a whole declaration, or for a type.
		d.next()
		if d.tok.kind == '{' {
			d.function()
			return true
		}
		d.name = span{}
		return d.tok.first && !d.typedef
	case macro && (d.words == 1 || d.words > 2 && !d.isTypeWord(d.before)):
		d.dropWord()
		d.next()
	case d.lang.macros && (isDigit(d.peek()) || oneOf(d.peek(), `"'&-`)): // a constructor's arguments
		return !d.variable()
	default:
		d.next()
		nameFollows := d.tok.kind == '*' || d.tok.kind == word && !d.among(d.tok.span, "const", "override", "noexcept")
		if nameFollows && (macro || d.lang.macros && d.words == 1 && !d.needsNoType()) {
			d.name = span{} // as in list_of(int) numbers
			return false
		}
		d.function()
		return true
	}
	return false
}

// owningScope is the scope that the name belongs to, which C++ may give before it.
func (d *declarator) owningScope() scope {
	if d.owner.empty() || !d.lang.macros {
		return d.scope
	}
	return scope{name: d.owner, typed: true}
}

// needsNoType reports whether the name is that of a function which needs no type before it.
func (d *declarator) needsNoType() bool {
	return d.isConstructor() || d.lang.macros && !d.owner.empty() || !d.name.empty() && d.src[d.name.start] == '~'
}

func (d *declarator) isConstructor() bool {
	return d.scope.typed && string(d.text(d.name)) == string(d.text(d.scope.name))
}

func (d *declarator) isTypeWord(p span) bool {
	return d.among(p, "void", "int", "char", "long", "short", "double", "float", "bool", "unsigned") || d.has(p.end-2, "_t")
}

// nestedName reads the (*name)(parameters) of a pointer to a function or an array, if that is at hand.
func (d *declarator) nestedName() bool {
	start := d.cursor
	d.next()
	nested := d.tok.kind == '(' || d.tok.kind == '[' && d.at(d.tok.end) != '['
	after := d.cursor
	d.cursor = start
	if !nested {
		return false
	}
	var name span
	for d.step(); !d.stopped() && !oneOf(d.tok.kind, "([{"); d.next() {
		if d.tok.kind == word {
			name = d.tok.span
		}
	}
	d.cursor = after
	d.next()
	d.setName(name)
	d.words++
	return true
}

// function reads what follows a function's parameters.
func (d *declarator) function() {
	kind := Function
	if d.typedef {
		kind = Type
	}
	ends := "{=:"
	for !d.ended() && !oneOf(d.tok.kind, ends) && !d.among(d.tok.span, "=>", "default") && !d.beginsAnother() {
		if d.is("where") { // C#'s constraints hold colons
			ends = "{="
		}
		d.next()
	}
	if d.words > 1 || d.needsNoType() || d.tok.kind == '{' {
		d.addTo(d.owningScope(), kind, d.name)
	}
	if d.tok.kind == ':' { // a constructor's initialisers, which may have braces of their own
		for !d.ended() && (d.tok.kind != '{' || d.lang.macros && oneOf(d.prev.kind, "w>")) && !d.is("=>") {
			d.next()
		}
	}
	if d.tok.kind != word || d.is("default") {
		d.skipBody()
	}
}
