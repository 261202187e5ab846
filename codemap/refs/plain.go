package refs

import (
	"slices"

	"smol/codemap/outline"
)

// plain says what a name stands for that is neither local nor follows a dot.
func (r *resolver) plain(src *source, i int, name string) meaning {
	if src.rules.alwaysQualified {
		return meaning{}
	}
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
			return nearestImported(src, name, anyFile)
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
	if ok && src.rules.pythonic {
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
		if slices.Contains(d.basePlaces(), i) { // seeking a base among the members that it passes on would never end
			continue
		}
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

// nearestImported is nearest, but heeds an import of the name. One that fits no declaration may be a library's.
func nearestImported(src *source, name string, all []declaration) meaning {
	if module := src.importedFrom(name); module != "" {
		all = only(all, func(d declaration) bool { return d.liesIn(module) })
	}
	if len(all) == 0 {
		return meaning{}
	}
	return nearest(src, all)
}

// nearest chooses among declarations in several files. Those in the user's own file or folder are the likeliest.
func nearest(src *source, all []declaration) meaning {
	if inFile := only(all, func(d declaration) bool { return d.src.file == src.file }); len(inFile) > 0 {
		return declaredAs(inFile...)
	}
	likeliest := only(all, func(d declaration) bool { return d.src.dir == src.dir })
	if len(likeliest) == 0 {
		likeliest = all
	}
	first := likeliest[0].src.file
	isAnother := func(d declaration) bool {
		if src.rules.headers { // a header and its source file declare one thing
			return moduleName(d.src.file.Path) != moduleName(first.Path)
		}
		return d.src.file != first
	}
	if slices.ContainsFunc(likeliest, isAnother) || len(likeliest) < len(all) && !src.rules.seesFolder {
		return meaning{kind: declared, declarations: all, ambiguous: true}
	}
	return declaredAs(likeliest...)
}
