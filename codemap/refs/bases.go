package refs

import (
	"slices"

	"smol/codemap/outline"
)

// bases returns the types that a type extends, implements, embeds or stands for.
func (r *resolver) bases(d declaration) (bases []meaning) {
	for _, i := range d.basePlaces() {
		if base := r.typeAt(d.src, i); !slices.ContainsFunc(base.declarations, d.is) {
			bases = append(bases, base)
		}
	}
	return bases
}

// basePlaces returns the tokens at which the names of a type's bases begin.
func (d declaration) basePlaces() (places []int) {
	if !d.isType() {
		return nil
	}
	s, extent := d.src, d.extent()
	i := s.afterTypeArguments(extent.Name + 1)
	if s.rules.embeds && d.symbol().Kind != outline.Type {
		return d.embedded()
	}
	last := extent.Last
	if s.rules.pythonic && s.kind(i) == '(' { // Python's class A(B, C)
		last = s.closing(i)
		i++
	}
	for expected := true; i <= last && s.kind(i) != '{' && !s.is(i, "where"); i = s.after(i) {
		switch {
		case s.rules.indented && s.startsLine(i) && s.up(i) == s.up(extent.Name) && !s.is(i, "extends", "with"):
			return places
		case s.among(i, ",:=&<+") || s.is(i, "extends", "implements", "with", "public", "protected", "private", "virtual"):
			expected = true
		case expected && s.isWord(i):
			places = append(places, i)
			i = s.afterTypeArguments(s.nameEnd(i)+1) - 1
			expected = false
		case s.kind(i) == '[' && s.rules.embeds:
			return nil
		}
	}
	return places
}

// embedded returns the lines in the body of a Go struct or interface that declare no name.
func (d declaration) embedded() (places []int) {
	s, last := d.src, d.extent().Last
	open := s.pair(last)
	for i := open + 1; open >= 0 && i < last; i = s.after(i) {
		if (s.startsLine(i) || s.among(i-1, "{;")) && !s.declares(i) {
			places = append(places, i)
		}
	}
	return places
}

// inherits reports whether a type is base, or has it among its bases or theirs.
func (r *resolver) inherits(d, base declaration) bool {
	if d.is(base) {
		return true
	}
	for _, parent := range r.bases(d) {
		for _, p := range parent.declarations {
			if !r.exhausted() && r.inherits(p, base) {
				return true
			}
		}
	}
	return false
}

// extendsLibrary reports whether the class of a member has a base outside the project.
func (r *resolver) extendsLibrary(member declaration) bool {
	r.steps = 0
	owner := r.ownerOf(member)
	if owner.kind != declared || member.src.rules.static {
		return false
	}
	return slices.ContainsFunc(r.bases(owner.declarations[0]), func(base meaning) bool { return base.kind == outside })
}

// related reports whether a value of one type may be a value of the other, as far as that is not ruled out.
func (r *resolver) related(a, b meaning) bool {
	if a.kind != declared || b.kind != declared {
		return true
	}
	x, y := a.declarations[0], b.declarations[0]
	return r.mayBe(x, y) || r.mayBe(y, x)
}

// mayBe reports whether a value of type d may stand where base is wanted.
func (r *resolver) mayBe(d, base declaration) bool {
	r.steps = 0
	switch kind := base.symbol().Kind; {
	case kind == outline.Interface:
		return r.conforms(d, base) || r.inherits(d, base) || r.exhausted()
	case d.src.rules.embeds: // in Go, the methods of an embedded type are not overridden
		return false
	case kind == outline.Class || kind == outline.Struct || kind == outline.Enum:
		return r.inherits(d, base) || r.exhausted()
	}
	return true // an object or a type alias is whatever has its members
}

// conforms reports whether a type has a member for each method that an interface requires, as far as that can be seen.
func (r *resolver) conforms(d, contract declaration) bool {
	for _, required := range r.methodsOf(contract) {
		r.steps = 0
		own := r.member(d.src, declaredAs(d), required.symbol().Name)
		switch {
		case own.kind == unknown, own.kind == someMember:
			return false
		case own.kind == declared && d.src.rules.static && own.declarations[0].arity() != required.arity():
			return false
		}
	}
	return true
}

// methodsOf returns the methods that an interface requires, with those of the project's interfaces that it embeds.
func (r *resolver) methodsOf(contract declaration) (methods []declaration) {
	s := contract.src
	for n := contract.n + 1; n < len(s.outers) && s.outers[n] >= contract.n; n++ {
		method := declaration{s, n}
		if optional := s.kind(method.extent().Name+1) == '?'; s.outers[n] == contract.n && method.isFunction() && !optional {
			methods = append(methods, method)
		}
	}
	for _, base := range r.bases(contract) {
		if base.kind == declared && !r.exhausted() {
			methods = append(methods, r.methodsOf(base.declarations[0])...)
		}
	}
	return methods
}
