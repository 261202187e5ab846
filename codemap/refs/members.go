package refs

import (
	"slices"

	"smol/codemap/outline"
)

// member says what name stands for after a dot, given the type or module before it.
func (r *resolver) member(src *source, owner meaning, name string) meaning {
	switch {
	case r.exhausted():
		return meaning{}
	case owner.elements > 0:
		if src.rules.static || collectionMethods[name] {
			return meaning{kind: outside}
		}
		return meaning{}
	case owner.kind == outside:
		return owner
	case owner.kind == inline:
		return owner.src.inlineMember(owner.body, name)
	case owner.kind == module:
		return r.moduleMember(src.rules, owner, name)
	}
	var result meaning
	if src.rules.static {
		result.kind = someMember
	}
	for _, d := range owner.declarations {
		found := r.inheritedMember(d, name)
		if found.kind != unknown {
			found.ambiguous = found.ambiguous || owner.ambiguous
			return found
		}
	}
	return result
}

// inheritedMember finds a member in a type or else in its bases.
func (r *resolver) inheritedMember(owner declaration, name string) meaning {
	if own := r.ownMembers(owner, name); len(own) > 0 {
		return declaredAs(own...)
	}
	var result meaning
	for _, base := range r.bases(owner) {
		if owner.src.rules.embeds && base.kind == declared && base.declarations[0].symbol().Name == name {
			return base // an embedded field has the name of its type
		}
		switch found := r.member(owner.src, base, name); {
		case found.kind == declared, found.kind == local:
			return found
		case found.kind == outside && owner.src.rules.static:
			result = found
		}
	}
	if b := owner.assignedMember(name); b != nil {
		return meaning{kind: local, binding: b, src: owner.src, ambiguous: true}
	}
	return result
}

// inlineMember finds a member of a type that has no name.
func (s *source) inlineMember(body int, name string) meaning {
	for _, i := range s.occurrences(name) {
		if s.up(i) == body && (s.startsLine(i) || s.among(i-1, "{,;")) {
			b := s.typeAndValue(i)
			// Outside Go such a type is a contract, which any value with that member may meet.
			return meaning{kind: local, binding: &b, src: s, ambiguous: !s.rules.static}
		}
	}
	return meaning{}
}

// ownMembers returns what a type declares by a name: in its body, or elsewhere under the type's name.
func (r *resolver) ownMembers(owner declaration, name string) []declaration {
	src := owner.src
	candidates := src.named(name)
	switch {
	case !owner.isType() && owner.symbol().Kind != outline.Module:
	case src.rules.folderIsPackage:
		candidates = r.declared(src.rules, src.dir, name, childOf(owner.symbol().Name))
	case src.rules.openTypes:
		candidates = r.declared(src.rules, anywhere, name, childOf(owner.symbol().Name))
	}
	return only(candidates, func(d declaration) bool {
		if d.symbol().Parent != owner.symbol().Name {
			return false
		}
		outer, inside := d.outer()
		if inside && outer.symbol().Name == owner.symbol().Name {
			return outer.is(owner) || src.rules.openTypes && (outer.src != src || outer.symbol().Kind == owner.symbol().Kind)
		}
		return true
	})
}

// assignedMember finds a member that is declared by its use: self.name = value, or a constructor's private name: T.
func (d declaration) assignedMember(name string) *binding {
	places := d.src.memberAssignments(name)
	first, _ := slices.BinarySearch(places, d.extent().First)
	if first == len(places) || places[first] > d.extent().Last {
		return nil
	}
	return new(d.src.typeAndValue(places[first]))
}

// memberAssignments returns the tokens at which a use declares a member. They are kept, since each use of the name asks.
func (s *source) memberAssignments(name string) []int {
	places, known := s.assignments[name]
	if known {
		return places
	}
	for _, i := range s.occurrences(name) {
		assigned := s.kind(i-1) == '.' && s.in(i-2, s.rules.this) && s.among(i+1, "=:")
		promoted := s.kind(s.up(i)) == '(' && s.is(i-1, "private", "protected", "public", "readonly", "val", "var")
		if (assigned || promoted) && !s.is(s.typeAndValue(i).valueAt, "None", "null") {
			places = append(places, i)
		}
	}
	s.assignments[name] = places
	return places
}

// ownerOf returns the type that a member belongs to, or the object in which it stands.
func (r *resolver) ownerOf(member declaration) meaning {
	parent := member.symbol().Parent
	if outer, ok := member.outer(); ok && outer.symbol().Name == parent {
		return declaredAs(outer)
	}
	if parent == "" {
		return meaning{}
	}
	owner := r.inFile(member.src, parent)
	if owner.kind != declared && member.src.rules.openTypes {
		if types := only(r.declared(member.src.rules, anywhere, parent, anySymbol), declaration.isType); len(types) > 0 {
			return nearest(member.src, types)
		}
	}
	return owner
}

// this returns the type whose code holds token i.
func (r *resolver) this(src *source, i int) meaning {
	for d, ok := src.innermost(i); ok; d, ok = d.outer() {
		switch {
		case d.isType():
			return declaredAs(d)
		case d.symbol().Kind == outline.Method:
			return r.ownerOf(d)
		}
	}
	return meaning{}
}
