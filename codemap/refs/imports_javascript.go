package refs

import (
	"path"
	"strings"

	"smol/codemap/index"
	"smol/codemap/outline"
)

// scriptImports reads the import and export statements of JavaScript and TypeScript.
func scriptImports(s *source, list *importList) {
	for _, i := range s.occurrences("import") {
		if s.qualifier(i) < 0 && s.among(i+1, "w{*") {
			scriptClause(s, list, list.byName, i+1)
		}
	}
	for _, i := range s.occurrences("export") {
		switch {
		case s.among(i+1, "{*") || s.is(i+1, "type") && s.among(i+2, "{*"):
			scriptClause(s, list, list.exported, i+1)
		case s.is(i+1, "default"):
			scriptDefault(s, list, i+2)
		}
	}
}

// scriptDefault reads what follows export default, if that has a name.
func scriptDefault(s *source, list *importList, i int) {
	for s.is(i, "async", "abstract", "function", "class", "interface") || s.kind(i) == '*' {
		i++
	}
	if s.declares(i) || s.isWord(i) && s.endsExpression(i+1) {
		list.exported["default"] = importing{name: s.text(i), local: "default"}
	}
}

// scriptClause reads a, * as b, {c, d as e} from "module" into names.
func scriptClause(s *source, list *importList, names map[string]importing, first int) {
	if s.is(first, "type") && !s.is(first+1, "from") {
		first++
	}
	end := first
	for s.among(end, "w{*,") && !s.is(end, "from") && s.kind(end-1) != '}' {
		end = s.after(end)
	}
	module := ""
	if s.is(end, "from") && s.kind(end+1) == outline.Literal {
		module = s.unquoted(end + 1)
	}
	for i := first; i < end; i++ {
		switch {
		case s.kind(i) == '*' && s.is(i+1, "as"):
			list.add(names, importing{module: module, local: s.text(i + 2)}, i+2)
			i += 2
		case s.kind(i) == '*':
			list.exportedAll = append(list.exportedAll, importing{module: module})
		case !s.isWord(i), s.is(i, "type") && s.isWord(i+1):
		case s.up(i) < first:
			if module != "" {
				list.add(names, importing{module: module, name: "default", local: s.text(i)}, i)
			}
		case s.is(i+1, "as"):
			list.add(names, importing{module: module, name: s.text(i), local: s.text(i + 2)}, i, i+2)
			i += 2
		default:
			list.add(names, importing{module: module, name: s.text(i), local: s.text(i)}, i)
		}
	}
}

func (s *source) exportsAsDefault(d declaration) bool {
	imp := s.imports().exported["default"]
	return imp.name == d.symbol().Name && d.isTopLevel()
}

func (r *resolver) scriptModule(from *source, specifier string) meaning {
	specifier, _, _ = strings.Cut(specifier, "?")
	if strings.HasPrefix(specifier, ".") {
		return r.scriptFile(path.Join(from.dir, specifier))
	}
	packages := r.manifestsNamed("package.json")
	if dir, found := packages.folderOf(from.dir, specifier); found {
		root := packages.rootOf(dir)
		entry := r.scriptFile(dir)
		if entry.file == nil {
			entry = r.scriptFile(path.Join(root, "src", strings.TrimPrefix(dir, root)))
		}
		return meaning{kind: module, file: entry.file, dir: root}
	}
	name, rest, _ := strings.Cut(specifier, "/")
	if scoped, _, _ := strings.Cut(rest, "/"); strings.HasPrefix(name, "node:") || packages.uses[name] || packages.uses[name+"/"+scoped] {
		return meaning{kind: outside}
	}
	// What is left is a path from some base folder, perhaps after an alias such as @/ or ~/.
	for dir := from.dir; ; dir = path.Dir(dir) {
		for _, stem := range []string{path.Join(dir, specifier), path.Join(dir, rest), path.Join(dir, "src", rest)} {
			if m := r.scriptFile(stem); m.kind == module && rest != "" {
				return m
			}
		}
		if dir == "." {
			return meaning{}
		}
	}
}

// scriptFile returns the module at a path, which may lack its extension or name a folder with an index.
func (r *resolver) scriptFile(stem string) meaning {
	extensions := []string{"", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue"}
	// TypeScript's sources are imported by the names that they have once compiled.
	for _, base := range []string{stem, strings.TrimSuffix(stem, path.Ext(stem)), path.Join(stem, "index")} {
		for _, extension := range extensions {
			if file := r.listing.Lookup(base + extension); file != nil {
				return meaning{kind: module, file: file}
			}
		}
	}
	return meaning{}
}

// packageMember finds what a package of the project exports under a name. It serves where the entry
// point is built, and so is not in the map, and goes by the exports of all the package's files.
func (r *resolver) packageMember(language *rules, dir, name string) meaning {
	exported := only(r.declaredIn(mayDeclare(language, r.listing.Below(dir), name), name, topLevel), func(d declaration) bool {
		return d.isTopLevel() && d.symbol().Exported && d.src.file.Role != index.Test
	})
	m := declaredAs(exported...)
	for _, d := range exported {
		m.ambiguous = m.ambiguous || d.src != exported[0].src
	}
	return m
}
