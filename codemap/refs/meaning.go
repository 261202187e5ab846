package refs

import (
	"slices"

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
		spelt := only(r.declared(src.rules, anywhere, name, anySymbol), func(d declaration) bool {
			return d.symbol().Parent == word || d.isTopLevel() && moduleName(d.src.file.Path) == word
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
	if d, ok := src.declarationAt(b.at); ok {
		return declaredAs(only(src.named(name), func(other declaration) bool {
			return src.up(other.extent().Name) == src.up(b.at) && src.outers[other.n] == src.outers[d.n]
		})...)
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

// plain says what a name stands for that is neither local nor follows a dot.
func (r *resolver) plain(src *source, i int, name string) meaning {
	if m := r.enclosingMember(src, i, name); m.kind == declared {
		return m
	}
	if m := r.inFile(src, name); m.kind != unbound {
		return m
	}
	if src.rules.builtins[name] {
		return meaning{kind: outside, opaque: src.rules.static}
	}
	if src.rules.imports == nil {
		if anyFile := only(r.declared(src.rules, anywhere, name, topLevel), declaration.isTopLevel); len(anyFile) > 0 {
			return nearest(src, anyFile)
		}
	}
	return meaning{kind: unbound}
}

// inFile says what a name stands for at the top of a file: its own declaration, an import, or one of its package.
func (r *resolver) inFile(src *source, name string) meaning {
	if r.exhausted() {
		return meaning{}
	}
	own := only(src.named(name), declaration.isTopLevel)
	imp, isImported := src.imports().byName[name]
	switch {
	case isImported && len(own) > 0: // as in try: import fast, except: fast = None
		return declaredAs(append(own, r.imported(src, imp).declarations...)...)
	case isImported:
		return r.imported(src, imp)
	case src.rules.folderIsPackage:
		own = r.declared(src.rules, src.dir, name, topLevel)
	}
	if len(own) > 0 {
		return r.throughAlias(own, name)
	}
	result := meaning{kind: unbound}
	for _, imp := range src.imports().wildcards {
		switch m := r.member(src, r.moduleOf(src, imp.module), name); m.kind {
		case declared, module:
			return m
		case unknown:
			result = m
		}
	}
	return result
}

// throughAlias follows a variable that only passes on a declaration of its own name, as const a = require("./b").a does.
func (r *resolver) throughAlias(own []declaration, name string) meaning {
	d := own[0]
	if kind := d.symbol().Kind; len(own) > 1 || kind != outline.Constant && kind != outline.Variable {
		return declaredAs(own...)
	}
	if start := d.src.typeAndValue(d.extent().Name).valueAt; start > 0 {
		end := d.src.chainEnd(start)
		var original meaning
		if end > start && d.src.is(end, name) {
			original = r.meaningOf(d.src, end, name)
		} else if d.src.in(start, d.src.rules.loaders) {
			original = r.member(d.src, r.valueAt(d.src, end), name)
		}
		own = append(own, original.declarations...)
	}
	return declaredAs(own...)
}

// enclosingMember finds name among the members of the types around token i, where the language lets it stand alone.
func (r *resolver) enclosingMember(src *source, i int, name string) meaning {
	d, ok := src.innermost(i)
	if ok && src.rules.indented && !src.rules.implicitThis {
		// In Python only the class's own statements see its members, decorators included.
		if !d.isType() && (!d.isFunction() || i < d.extent().Name) {
			d, ok = d.outer()
		}
		if ok && d.isType() && i > d.extent().Name {
			earlier := func(member declaration) bool { return member.extent().Last < i }
			return declaredAs(only(r.ownMembers(d, name), earlier)...)
		}
	}
	for ; ok && src.rules.implicitThis; d, ok = d.outer() {
		owner := declaredAs(d)
		if d.isFunction() {
			owner = r.ownerOf(d)
		}
		if m := r.member(src, owner, name); m.kind == declared && !isConstructor(m.declarations[0]) {
			return m
		}
	}
	return meaning{}
}

func isConstructor(d declaration) bool { return d.symbol().Name == d.symbol().Parent }

// nearest chooses among declarations in several files. Those in the user's own file or folder are the likeliest.
func nearest(src *source, all []declaration) meaning {
	if inFile := only(all, func(d declaration) bool { return d.src.file == src.file }); len(inFile) > 0 {
		return declaredAs(inFile...)
	}
	likeliest := only(all, func(d declaration) bool { return d.src.dir == src.dir })
	if len(likeliest) == 0 {
		likeliest = all
	}
	// A header and its source file declare one thing.
	stem := moduleName(likeliest[0].src.file.Path)
	if slices.ContainsFunc(likeliest, func(d declaration) bool { return moduleName(d.src.file.Path) != stem }) ||
		len(likeliest) < len(all) && !src.rules.seesFolder ||
		!src.rules.headers && slices.ContainsFunc(likeliest, func(d declaration) bool { return d.src != likeliest[0].src }) {
		return meaning{kind: declared, declarations: all, ambiguous: true}
	}
	return declaredAs(likeliest...)
}
