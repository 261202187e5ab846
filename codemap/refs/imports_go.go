package refs

import (
	"path"
	"strings"

	"smol/codemap/outline"
	"smol/internal/text"
)

// goImports reads the import declarations, which come before all others.
func goImports(s *source, list *importList) {
	for i := 0; i < len(s.Tokens) && !s.is(i, "func", "type", "var", "const"); i++ {
		if s.kind(i) != outline.Literal {
			continue
		}
		imp := importing{module: s.unquoted(i), local: goPackageName(s.unquoted(i))}
		switch {
		case s.kind(i-1) == '.':
			list.wildcards = append(list.wildcards, imp)
		case s.isWord(i-1) && !s.is(i-1, "import"):
			imp.local = s.text(i - 1)
			list.add(list.byName, imp, i-1)
		default:
			list.add(list.byName, imp)
		}
	}
}

// goPackageName guesses a package's name from its path: yaml for gopkg.in/yaml.v3, and chi for go-chi/v5.
func goPackageName(importPath string) string {
	name := path.Base(importPath)
	if version := strings.TrimPrefix(name, "v"); version != name && strings.Trim(version, "0123456789") == "" {
		name = path.Base(path.Dir(importPath))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return name
}

// goGenerics are the standard packages whose functions may return the project's own types.
var goGenerics = text.Set("slices maps cmp errors sync iter unique weak reflect")

func (r *resolver) goModule(from *source, importPath string) meaning {
	modules := r.manifestsNamed("go.mod")
	if dir, found := modules.folderOf(from.dir, importPath); found {
		return meaning{kind: module, dir: dir}
	}
	// Go's own source is imported without its module's name, and so is a vendored package.
	for _, dir := range []string{importPath, "vendor/" + importPath, "src/" + importPath} {
		if modules.has("std") || strings.HasPrefix(dir, "vendor/") {
			if len(r.folder(dir)) > 0 {
				return meaning{kind: module, dir: dir}
			}
		}
	}
	first, _, _ := strings.Cut(importPath, "/")
	if len(modules.named) > 0 {
		return meaning{kind: outside, opaque: !strings.Contains(first, ".") && !goGenerics[first]}
	}
	// Without a go.mod in the project, only the end of the path can tell.
	for rest, more := importPath, true; more; _, rest, more = strings.Cut(rest, "/") {
		if rest != importPath && len(r.folder(rest)) > 0 {
			return meaning{kind: module, dir: rest}
		}
	}
	return meaning{kind: unbound}
}
