package refs

import (
	"smol/codemap/index"
	"smol/codemap/outline"
)

// A meaning is what a name stands for, or what type an expression has.
type meaning struct {
	kind meaningKind

	declarations []declaration // of kind declared: one thing, such as a function with its overloads
	ambiguous    bool          // the declarations are only the likeliest of several things
	elements     int           // how many collections lie around the type: 1 for a list of it

	binding *binding // of kind local
	body    int      // of kind inline, the brace that opens its members
	src     *source  // the file of either

	// A module is a file, or else all the files of a folder.
	file *index.File
	dir  string

	// opaque says of something outside that whatever it leads to is outside too.
	opaque bool
}

type meaningKind int

const (
	unknown    meaningKind = iota
	unbound                // a plain name that nothing in sight declares
	someMember             // a member of an unknown type
	someField              // the same, but surely no method
	declared               // in the project
	local                  // a variable or parameter
	inline                 // a type that is written out where it is used, and has no name
	module                 // of the project
	outside                // of a library, or of the language itself
)

func declaredAs(declarations ...declaration) meaning {
	if len(declarations) == 0 {
		return meaning{}
	}
	return meaning{kind: declared, declarations: declarations}
}

// meaningOf says what the token at i, which spells name, stands for.
func (r *resolver) meaningOf(src *source, i int, name string) meaning {
	if r.exhausted() {
		return meaning{}
	}
	if imp, ok := src.imports().at[i]; ok {
		return r.imported(src, imp)
	}
	if qualifier := src.qualifier(i); qualifier >= 0 {
		return r.qualified(src, qualifier, name)
	}
	if src.isKey(i) {
		return r.key(src, i, name)
	}
	if b := src.bindingOf(i, name); b != nil {
		return r.bound(src, b, i, name)
	}
	if src.rules.primitives[name] && !src.among(i+1, "(.") && !src.isShorthand(i) {
		// The word is the type, unless it is passed as an argument or put into a list or an object.
		inObject := src.kind(src.up(i)) == '{' && src.kind(i+1) == ','
		return meaning{kind: outside, ambiguous: src.among(i-1, "(,[=") || inObject}
	}
	return r.plain(src, i, name)
}

// qualified says what name stands for after the expression that ends at the given token and a dot.
func (r *resolver) qualified(src *source, qualifier int, name string) meaning {
	owner := r.valueAt(src, qualifier)
	if owner.kind != unknown && owner.kind != unbound {
		return r.member(src, owner, name)
	}
	if src.rules.imports == nil && src.isWord(qualifier) {
		// Without rules for imports, the word before the dot may still spell the parent or the file of a declaration.
		word := src.text(qualifier)
		isImport := src.inImport(qualifier)
		spelt := only(r.declared(src.rules, anywhere, name, anySymbol), func(d declaration) bool {
			return d.symbol().Parent == word || d.isTopLevel() && (moduleName(d.src.file.Path) == word || isImport && d.liesIn(word))
		})
		if len(spelt) > 0 {
			return nearest(src, spelt)
		}
	}
	if src.rules.static && owner.kind == unknown {
		return meaning{kind: someMember}
	}
	return meaning{}
}

// key says what the name in T{name: value} or f(name=value) stands for.
func (r *resolver) key(src *source, i int, name string) meaning {
	open := src.up(i)
	if b := src.bindingOf(i+2, src.text(i+2)); b != nil && b.at == i+2 && b.property == name { // const {name: other} = value
		return r.property(src, b)
	}
	if !src.rules.folderIsPackage {
		return meaning{kind: someMember}
	}
	if src.isWord(open - 1) {
		literal := r.typeAt(src, src.typeStart(open-1))
		if field := r.member(src, literal, name); literal.elements == 0 && field.kind == declared {
			return field
		}
	}
	// The key of a map is an expression, and the literal may have left out its type.
	constant := r.plain(src, i, name)
	if constant.kind != declared || constant.declarations[0].symbol().Kind != outline.Constant {
		constant = meaning{ambiguous: constant.kind == declared, kind: someField}
	}
	return constant
}

// bound says what a local name stands for. Mostly that is just itself, but it may also be an import in disguise.
func (r *resolver) bound(src *source, b *binding, i int, name string) meaning {
	if imp, ok := src.imports().at[b.at]; ok {
		return r.imported(src, imp)
	}
	if d, ok := src.declarationAt(b.at); ok {
		return declaredAs(only(src.named(name), func(other declaration) bool {
			return src.up(other.extent().Name) == src.up(b.at) && src.outers[other.n] == src.outers[d.n]
		})...)
	}
	if b.valueAt > 0 && src.up(b.at) < 0 && !src.rules.indented { // Zig's const name = module.name
		if end := src.chainEnd(b.valueAt); end > b.valueAt && src.is(end, name) {
			return r.meaningOf(src, end, name)
		}
	}
	if b.property != "" {
		switch property := r.property(src, b); {
		case i == b.at && b.property == name:
			return property
		case property.kind == declared && property.declarations[0].isTopLevel():
			return property
		case property.kind == unknown && b.valueAt > 0:
			return meaning{kind: local, binding: b, src: src, ambiguous: true}
		}
	}
	return meaning{kind: local, binding: b, src: src}
}
