package refs

import (
	"smol/codemap/outline"
)

// wanted is a target whose declarations have been found in their files.
type wanted struct {
	name         string
	declarations []declaration
	ids          map[declarationID]bool
	// members and others say whether any of the declarations is, or is not, a member of a type.
	members, others bool
	fields          bool // whether any is a field
	promises        bool // whether any is a member of something other than a class, such as an interface
	// extendsLibrary says that a value of a library's type may be of the type whose member is wanted.
	extendsLibrary bool
	exportedAs     map[string]bool // the other names under which some module exports the target
	// anyName says that a file may import the target without spelling its name.
	anyName bool
}

func (r *resolver) wantedOf(target Target) *wanted {
	w := &wanted{name: target.Name, ids: map[declarationID]bool{}, exportedAs: map[string]bool{}}
	for _, place := range target.Declarations {
		src := r.source(r.listing.Lookup(place.Path))
		for _, d := range src.named(target.Name) {
			if d.symbol().Line == place.Line {
				w.add(d)
				w.extendsLibrary = w.extendsLibrary || d.isMember() && r.extendsLibrary(d)
			}
		}
	}
	return w
}

func (w *wanted) add(d declaration) {
	outer, inside := d.outer()
	w.declarations = append(w.declarations, d)
	w.ids[d.id()] = true
	w.members = w.members || d.isMember()
	w.others = w.others || !d.isMember()
	w.fields = w.fields || d.symbol().Kind == outline.Field
	w.promises = w.promises || d.isMember() && inside && outer.symbol().Kind != outline.Class
	w.anyName = w.anyName || d.src.exportsAsDefault(d)
}

func (w *wanted) has(d declaration) bool { return w.ids[d.id()] }
