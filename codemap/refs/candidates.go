package refs

import (
	"path"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/internal/filekind"
	"smol/internal/project"
)

// Searches reports whether Find looks into a file. It looks into code, and not into prose or data.
func Searches(file string) bool {
	return !filekind.IsProse(file) && (index.IsSource(file) || outline.Language(file) != "")
}

// Candidates returns the files of code that may hold a name, as far as the index tells.
func Candidates(files []*index.File, names ...string) (candidates []*index.File) {
	keys := make([]index.Key, len(names))
	for i, name := range names {
		keys[i] = index.WordKey(name)
	}
	for _, file := range files {
		holds := func(key index.Key) bool { return key == 0 || file.Terms.Find(key).Count(index.InBody) > 0 }
		if file.Skip == "" && slices.ContainsFunc(keys, holds) && Searches(file.Path) {
			candidates = append(candidates, file)
		}
	}
	return candidates
}

// candidates returns the files in which to look for the target under one of its names.
func (r *resolver) candidates(w *wanted, name string) []*index.File {
	words := []string{name}
	for _, d := range w.declarations {
		// A default export may be imported under any name, so the importer is known only by the module's.
		if name == w.name && d.src.exportsAsDefault(d) {
			words = append(words, moduleName(d.src.file.Path))
		}
	}
	files := Candidates(r.listing.Files, words...)
	if len(w.declarations) == 0 {
		return files
	}
	return slices.DeleteFunc(files, func(file *index.File) bool {
		return !slices.ContainsFunc(w.declarations, func(d declaration) bool { return r.maySee(file, d) })
	})
}

// maySee reports whether a file can reach a declaration, as far as that can be told without reading the file.
func (r *resolver) maySee(file *index.File, d declaration) bool {
	dir := d.src.dir
	switch {
	case !d.src.rules.folderIsPackage, project.Parent(file.Path) == dir:
		return true
	case !d.symbol().Exported:
		return false
	case rulesOf(file.Path) != d.src.rules:
		return true
	}
	// The path by which a package is imported ends in its folder's name, unless it is a whole module.
	return d.isMember() || dir == "." || file.Terms.Find(index.WordKey(path.Base(dir))) != 0 || r.listing.Lookup(dir+"/go.mod") != nil
}

// moduleName is the last part of the path by which others import a file.
func moduleName(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	if name == "index" || name == "__init__" || name == "mod" || name == "init" {
		return path.Base(path.Dir(file))
	}
	return name
}
