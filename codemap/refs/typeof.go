package refs

import "smol/codemap/outline"

// The functions in this file give the type of a name, from the place that declares it.

func (r *resolver) typeOfBinding(src *source, b *binding) meaning {
	if b.property != "" {
		switch property := r.property(src, b); property.kind {
		case declared:
			return r.typeOfDeclaration(property.declarations)
		case local:
			return r.typeOfWhole(property.src, property.binding)
		}
		return meaning{}
	}
	value := r.typeOfWhole(src, b)
	value.ambiguous = value.ambiguous || value.kind == declared && src.mayChangeType(b)
	return value
}

// typeOfWhole returns the type of what a binding takes, before any property is picked from it.
func (r *resolver) typeOfWhole(src *source, b *binding) (value meaning) {
	switch {
	case b.typeAt > 0:
		value = r.typeAt(src, b.typeAt)
	case b.valueAt > 0:
		value = r.valueFrom(src, b.valueAt, b.result)
	case b.callback > 0:
		return r.callbackParameter(src, b.callback)
	}
	if b.each || b.entered && value.elements > 0 {
		return r.element(value)
	}
	if value.kind == unbound {
		return meaning{}
	}
	return value
}

// property says what the name in a pattern such as const {name} = value stands for.
func (r *resolver) property(src *source, b *binding) meaning {
	return r.member(src, r.typeOfWhole(src, b), b.property)
}

// typeOfDeclaration returns the type of a name that is not called. A type or a namespace stands for itself.
func (r *resolver) typeOfDeclaration(declarations []declaration) meaning {
	d := declarations[0]
	switch {
	case d.isType(), d.symbol().Kind == outline.Module:
		return declaredAs(declarations...)
	case d.isFunction():
		if d.isMember() { // a getter or a property
			return r.resultOf(declarations, 0)
		}
		return declaredAs(d)
	}
	b := d.src.typeAndValue(d.extent().Name)
	if b.typeAt == 0 && d.src.kind(b.valueAt) == '{' { // an object with functions in it
		return declaredAs(d)
	}
	// In a group of Go's constants, one with neither type nor value repeats the one before it.
	for n := d.n; d.src.rules.embeds && b.typeAt == 0 && b.valueAt == 0 && n > 0 && d.src.up(d.src.Extents[n-1].Name) == d.src.up(b.at); n-- {
		b = d.src.typeAndValue(d.src.Extents[n-1].Name)
	}
	if outer, ok := d.outer(); ok && b.typeAt == 0 && outer.symbol().Kind == outline.Enum {
		return declaredAs(outer)
	}
	return r.typeOfWhole(d.src, &b)
}

// resultOf returns the type of one result of calling a function or a type.
func (r *resolver) resultOf(declarations []declaration, result int) meaning {
	d := declarations[0]
	switch {
	case d.isType():
		return declaredAs(declarations...)
	case !d.isFunction():
		return meaning{}
	case isConstructor(d):
		return r.ownerOf(d)
	}
	if at := d.resultType(result); at > 0 {
		return r.typeAt(d.src, at)
	}
	// Without a declared type, the last thing that the function returns tells.
	s, extent := d.src, d.extent()
	for i := extent.Last; i > extent.Name && result == 0 && !s.rules.static; i-- {
		if !s.is(i, "return") {
			continue
		}
		if holder, _ := s.innermost(i); !holder.is(d) || s.is(i+1, "None", "null", "undefined") {
			continue
		}
		if s.kind(i+1) == '{' { // an object of the function's own functions
			return declaredAs(d)
		}
		return r.valueFrom(s, i+1, 0)
	}
	return meaning{}
}
