package refs

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"smol/codemap/outline"
)

// valueAt returns the type of the chain of names, calls and indexes that ends at token i, such as a.b(c)[d].
func (r *resolver) valueAt(src *source, i int) meaning {
	if r.exhausted() {
		return meaning{}
	}
	open := src.pair(i)
	switch src.kind(i) {
	case outline.Word:
		return r.valueOfName(src, i)
	case outline.Literal:
		if strings.ContainsAny(src.text(i)[:1], "\"'`") { // a number may be Swift's $0 or Rust's pair.0
			return meaning{kind: outside}
		}
	case '!', '?':
		return r.valueAt(src, i-1)
	case '>': // Type<T>::name
		return r.valueAt(src, src.beforeTypeArguments(i))
	case ']':
		if !src.endsValue(open - 1) {
			return meaning{kind: outside}
		}
		return r.element(r.valueAt(src, open-1))
	case '}':
		if src.rules.embeds && src.endsValue(open-1) { // Go's T{...}
			return r.typeAt(src, src.typeStart(open-1))
		}
	case ')':
		return r.callAt(src, open, 0)
	}
	return meaning{}
}

func (r *resolver) valueOfName(src *source, i int) meaning {
	qualified := src.qualifier(i) >= 0
	switch {
	case !qualified && src.in(i, src.rules.this):
		if this := r.this(src, i); this.kind == declared {
			return this
		}
	case !qualified && src.in(i, src.rules.super):
		return r.super(src, i)
	}
	m := r.meaningOf(src, i, src.text(i))
	switch m.kind {
	case local:
		return r.typeOfBinding(m.src, m.binding)
	case declared:
		value := r.typeOfDeclaration(m.declarations)
		value.ambiguous = value.ambiguous || m.ambiguous
		return value
	case outside:
		if qualified && !m.opaque { // it may hold something of the project's, as a generic container does
			return meaning{}
		}
	case someMember, someField:
		return meaning{}
	}
	return m
}

func (r *resolver) super(src *source, i int) meaning {
	var bases []declaration
	for _, d := range r.this(src, i).declarations {
		for _, base := range r.bases(d) {
			bases = append(bases, base.declarations...)
		}
	}
	return declaredAs(bases...)
}

// callAt returns the type of one result of the call whose arguments open at the given token, or of what stands in parentheses.
func (r *resolver) callAt(src *source, open, result int) meaning {
	callee := open - 1
	if src.kind(callee) == '>' {
		callee = src.beforeTypeArguments(callee)
	} else if src.kind(callee) == ']' && src.rules.squareGenerics {
		callee = src.pair(callee) - 1
	}
	switch {
	case src.kind(callee) == '.': // Go's x.(T)
		return r.typeAt(src, open+1)
	case !src.endsValue(callee):
		return r.valueFrom(src, open+1, 0)
	case !src.isWord(callee):
		return meaning{}
	case src.in(callee, src.rules.super):
		return r.super(src, callee)
	case src.in(callee, src.rules.loaders) && src.kind(open+1) == outline.Literal:
		return r.moduleOf(src, src.unquoted(open+1))
	case src.in(callee, src.rules.makers) && r.meaningOf(src, callee, src.text(callee)).kind != declared:
		return r.typeAt(src, open+1)
	case src.in(callee, src.rules.this):
		return r.this(src, callee)
	}

	if qualifier := src.qualifier(callee); qualifier >= 0 && src.in(callee, pickers) {
		if collection := r.valueAt(src, qualifier); collection.elements > 0 {
			return r.element(collection)
		}
	}
	m := r.meaningOf(src, callee, src.text(callee))
	first, _ := utf8.DecodeRune(src.bytes(callee))
	switch {
	case m.kind == declared:
		value := r.resultOf(m.declarations, result)
		if value.kind == unknown && value.elements == 0 && !src.rules.static {
			return r.instanceOf(src, open+1)
		}
		value.ambiguous = value.ambiguous || m.ambiguous
		return value
	case m.kind == outside && (m.opaque || unicode.IsUpper(first) && !src.rules.static): // a constructor
		return m
	case src.is(callee, "new", "__new__") && src.qualifier(callee) >= 0: // as in Ruby's Type.new
		return r.valueAt(src, src.qualifier(callee))
	}
	return meaning{}
}

// instanceOf guesses that a function which is given a class, as in make(Cart, options), returns one of its instances.
func (r *resolver) instanceOf(src *source, argument int) meaning {
	if !src.isWord(argument) || !src.among(argument+1, ",)") {
		return meaning{}
	}
	class := declaredAs(only(r.meaningOf(src, argument, src.text(argument)).declarations, declaration.isType)...)
	class.ambiguous = class.kind == declared
	return class
}

// valueFrom returns the type of the expression that begins at token i, or of one of its results.
func (r *resolver) valueFrom(src *source, i, result int) meaning {
	for src.among(i, "&*") || src.is(i, "await", "try", "mut") || src.is(i, "new", "const") && src.isWord(i+1) {
		i++
	}
	if src.rules.embeds && (src.kind(i) == '[' || src.is(i, "map")) { // Go's []T{...}
		return r.typeAt(src, i)
	}
	end := src.chainEnd(i)
	switch {
	case src.is(end+1, "as") && !src.rules.pythonic:
		return r.typeAt(src, end+2)
	case !src.endsExpression(end+1) && !src.isFallback(end+1):
		return meaning{}
	case src.kind(end) == ')':
		return r.callAt(src, src.pair(end), result)
	case result > 0:
		return meaning{}
	}
	return r.valueAt(src, end)
}

// element returns the type of what a collection holds.
func (r *resolver) element(collection meaning) meaning {
	if collection.elements == 0 && collection.kind == declared {
		d := collection.declarations[0]
		if d.symbol().Kind == outline.Type { // a name for a collection
			i := d.extent().Name + 1
			if d.src.kind(i) == '=' {
				i++
			}
			collection = r.typeAt(d.src, i)
		}
	}
	if collection.elements == 0 {
		return meaning{}
	}
	collection.elements--
	return collection
}
