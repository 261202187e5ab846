package refs

import (
	"bytes"
	"path"
	"strings"

	"smol/internal/text"
)

// pythonImports reads every import. Those inside functions are not kept by name, since they are local variables.
func pythonImports(s *source, list *importList) {
	list.ownSearchPath = bytes.Contains(s.Text, []byte("sys.path"))
	for _, keyword := range s.occurrences("import") {
		from := keyword - 1
		for s.among(from, "w.") && !s.is(from, "from") && !s.startsLine(from+1) {
			from--
		}
		module := ""
		if s.is(from, "from") && from+1 < keyword && !s.startsLine(keyword) {
			module = string(s.Text[s.start(from+1):s.end(keyword-1)])
			for part := from + 1; part < keyword; part++ {
				list.at[part] = importing{module: module}
			}
		}
		i := keyword + 1
		if s.kind(i) == '(' {
			i++
		}
		if s.kind(i) == '*' {
			list.wildcards = append(list.wildcards, importing{module: module})
		}
		for s.isWord(i) {
			i = pythonImport(s, list, module, i)
			if s.kind(i) != ',' {
				break
			}
			i++
		}
	}
}

// pythonImport reads a.b, or a.b as c, and returns the next token.
func pythonImport(s *source, list *importList, module string, first int) int {
	last := s.nameEnd(first)
	imp := importing{module: module, name: s.text(first), local: s.text(first)}
	if module == "" {
		imp.module, imp.name = imp.name, ""
	}
	names := list.byName
	if from, _ := s.blockAround(first); from > 0 {
		names = map[string]importing{}
	}
	if !s.is(last+1, "as") {
		list.add(names, imp, first)
		return last + 1
	}
	imp.local = s.text(last + 2)
	if module == "" {
		imp.module = string(s.Text[s.start(first):s.end(last)])
	}
	list.add(names, imp, last, last+2)
	return last + 3
}

// pythonOpaque are much used standard modules whose functions return nothing of the project's.
var pythonOpaque = text.Set("logging re os pathlib io datetime subprocess argparse")

func (r *resolver) pythonModule(from *source, dotted string) meaning {
	name := strings.TrimLeft(dotted, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(dotted) - len(name); dots > 0 {
		return r.pythonFile(path.Join(from.dir, strings.Repeat("../", dots-1), relative))
	}
	// The search path is not known. It is likely to hold a folder above the file that is no package, or a src in one.
	for dir := from.dir; ; dir = path.Dir(dir) {
		for _, root := range []string{dir, dir + "/src"} {
			if m := r.pythonFile(path.Join(root, relative)); m.kind == module && r.listing.Lookup(root+"/__init__.py") == nil {
				return m
			}
		}
		if dir == "." {
			break
		}
	}
	var found []meaning
	for _, file := range r.listing.All {
		stem, isPython := strings.CutSuffix(file.Path, ".py")
		stem = strings.TrimSuffix(stem, "/__init__")
		if root, ok := strings.CutSuffix(stem, "/"+relative); isPython && ok && r.listing.Lookup(root+"/__init__.py") == nil {
			found = append(found, r.pythonFile(stem))
		}
	}
	switch {
	case len(found) == 1:
		return found[0]
	case len(found) > 1 || strings.HasPrefix(relative+"/", path.Base(r.listing.Root)+"/"):
		return meaning{}
	}
	first, _, _ := strings.Cut(name, ".")
	return meaning{kind: outside, opaque: pythonOpaque[first]}
}

// pythonFile returns the module or package at a path without an extension.
func (r *resolver) pythonFile(stem string) meaning {
	for _, ending := range []string{".py", ".pyi"} {
		if file := r.listing.Lookup(stem + ending); file != nil {
			return meaning{kind: module, file: file}
		}
	}
	for _, file := range r.listing.Below(stem) {
		if strings.HasSuffix(file.Path, ".py") {
			return meaning{kind: module, file: r.listing.Lookup(path.Join(stem, "__init__.py")), dir: stem}
		}
	}
	return meaning{}
}
