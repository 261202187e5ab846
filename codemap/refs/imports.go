package refs

import (
	"path"

	"smol/codemap/index"
)

// An importing is one name that a file takes from a module.
type importing struct {
	module string // as it is written
	name   string // in that module; empty for the module itself
	local  string // in this file, or for those who import it from here
}

// An importList is all that a file imports, and all that it passes on.
type importList struct {
	all       []importing
	at        map[int]importing // by the tokens that spell its names
	byName    map[string]importing
	wildcards []importing

	// exported and exportedAll are what the file passes on without using it. With no module, the name is its own.
	exported    map[string]importing
	exportedAll []importing

	// ownSearchPath says that the file changes where modules are sought, so that any may be the project's.
	ownSearchPath bool
}

func (s *source) imports() *importList {
	if s.importList == nil {
		s.importList = &importList{at: map[int]importing{}, byName: map[string]importing{}, exported: map[string]importing{}}
		if s.rules.imports != nil {
			s.rules.imports(s, s.importList)
		}
	}
	return s.importList
}

// add records an import under its local name in names, and under the tokens that spell it.
func (l *importList) add(names map[string]importing, imp importing, tokens ...int) {
	l.all = append(l.all, imp)
	names[imp.local] = imp
	for _, i := range tokens {
		l.at[i] = imp
	}
}

// imported says what an imported name stands for.
func (r *resolver) imported(src *source, imp importing) meaning {
	if imp.module == "" {
		return r.inFile(src, imp.name)
	}
	whole := r.moduleOf(src, imp.module)
	if imp.name == "" {
		return whole
	}
	m := r.member(src, whole, imp.name)
	if imp.name == "default" && m.kind == unknown { // CommonJS has no default
		return whole
	}
	return m
}

// moduleOf finds the module that a path in an import names.
func (r *resolver) moduleOf(src *source, written string) meaning {
	key := lookup{src.rules.family, src.dir, written}
	m, known := r.modules[key]
	if !known {
		m = src.rules.module(r, src, written)
		r.modules[key] = m
	}
	if m.kind == outside && !m.opaque && src.imports().ownSearchPath {
		return meaning{}
	}
	return m
}

// moduleMember says what a module of the project offers under a name.
func (r *resolver) moduleMember(language *rules, m meaning, name string) meaning {
	if language.folderIsPackage {
		return declaredAs(r.declared(language, m.dir, name, topLevel)...)
	}
	if m.file != nil {
		if found := r.offered(r.source(m.file), name); found.kind != unbound && found.kind != unknown {
			return found
		}
	}
	switch {
	case m.dir == "":
		return meaning{}
	case language.patterns:
		return r.packageMember(language, m.dir, name)
	}
	return r.pythonFile(m.dir + "/" + name) // a Python package offers its modules too
}

// mayOffer reports whether a file is worth reading for a name: it holds the name, or declares nothing and so only passes on.
func mayOffer(file *index.File, name string) bool {
	return file == nil || file.Symbols == 0 || moduleName(file.Path) == path.Base(path.Dir(file.Path)) ||
		file.Terms.Find(index.WordKey(name)) != 0
}

// offered says what a file passes on or declares under a name.
func (r *resolver) offered(src *source, name string) meaning {
	if imp, ok := src.imports().exported[name]; ok {
		return r.imported(src, imp)
	}
	found := r.inFile(src, name)
	for _, imp := range src.imports().exportedAll {
		if found.kind != unbound && found.kind != unknown {
			break
		}
		if whole := r.moduleOf(src, imp.module); whole.kind == module && mayOffer(whole.file, name) {
			found = r.member(src, whole, name)
		}
	}
	return found
}
