package refs

import (
	"cmp"
	"slices"
	"strings"

	"smol/codemap/outline"
)

// implementations returns the types that implement or extend the given ones. For a method, it
// returns the methods of that name in the types that implement or extend the method's own.
func (r *resolver) implementations(targets []declaration) (all []Declaration) {
	var found []declaration
	for _, target := range targets {
		r.steps = 0
		if target.isType() {
			found = append(found, r.subtypes(target)...)
			continue
		}
		owner := r.ownerOf(target)
		if !target.isMember() || !target.isFunction() || owner.kind != declared {
			continue
		}
		for _, subtype := range r.subtypes(owner.declarations[0]) {
			found = append(found, r.ownMembers(subtype, target.symbol().Name)...)
		}
	}
	for _, d := range found {
		if !slices.ContainsFunc(targets, d.is) {
			all = append(all, Declaration{d.src.file.Path, *d.symbol()})
		}
	}
	slices.SortFunc(all, func(a, b Declaration) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return slices.Compact(all)
}

// subtypes returns the types that have base among their bases, or theirs. In Go they are those with all its methods.
func (r *resolver) subtypes(base declaration) []declaration {
	if base.src.rules.embeds {
		return r.satisfying(base)
	}
	found := []declaration{base}
	for n := 0; n < len(found); n++ {
		for _, subtype := range r.directSubtypes(found[n]) {
			if !slices.ContainsFunc(found, subtype.is) {
				found = append(found, subtype)
			}
		}
	}
	return found[1:]
}

func (r *resolver) directSubtypes(base declaration) (found []declaration) {
	name := base.symbol().Name
	for _, file := range Candidates(r.listing.Files, name) {
		src := r.sourceIfHolds(file, name, &wanted{})
		if src == nil {
			continue
		}
		for _, i := range src.occurrences(name) {
			r.steps = 0
			subtypes := r.subtypesAt(src, i)
			if len(subtypes) > 0 && slices.ContainsFunc(r.meaningOf(src, i, name).declarations, base.is) {
				found = append(found, subtypes...)
			}
		}
	}
	return found
}

// subtypesAt returns the type that names the word at token i as a base, if any does.
func (r *resolver) subtypesAt(src *source, i int) []declaration {
	if next := src.afterTypeArguments(i + 1); src.is(next, "for") && src.rules.colons { // Rust's impl Trait for Type
		return r.typeAt(src, next+1).declarations
	}
	d, ok := src.innermost(i)
	isBase := func(start int) bool { return src.nameEnd(start) == i }
	if ok && (d.symbol().Kind != outline.Type || src.kind(i+1) == '&') && slices.ContainsFunc(d.basePlaces(), isBase) {
		return []declaration{d}
	}
	return nil
}

// satisfying returns the Go types that have a method of each name and number of parameters that an interface asks for.
func (r *resolver) satisfying(contract declaration) (found []declaration) {
	methods := r.methodsOf(contract)
	if contract.symbol().Kind != outline.Interface || len(methods) == 0 {
		return nil
	}
	// The longest name is likely to be the rarest, and so to have the fewest files read.
	rarest := slices.MaxFunc(methods, func(a, b declaration) int { return len(a.symbol().Name) - len(b.symbol().Name) })
	for _, method := range r.declared(contract.src.rules, anywhere, rarest.symbol().Name, anySymbol) {
		r.steps = 0
		owner := r.ownerOf(method)
		if method.symbol().Kind != outline.Method || owner.kind != declared || owner.declarations[0].symbol().Kind == outline.Interface {
			continue
		}
		if r.conforms(owner.declarations[0], contract) {
			found = append(found, owner.declarations[0])
		}
	}
	return found
}
