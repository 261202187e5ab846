package pages

import (
	"path"
	"strings"

	"smol/codemap/index"
	"smol/internal/text"
)

const (
	pageName  = "codemap.md"
	stateName = "codemap.json"
)

// reserved is the names at the top of .smol that are not source folders.
var reserved = text.Set("plans wiki smol.json " + stateName + " " + index.ScopeName)

// clashes reports whether a folder's name needs an underscore in front in .smol. Names that
// already have some get one more, so that no two folders share a page.
func clashes(name string, depth int) bool {
	name = strings.ToLower(strings.TrimLeft(name, "_"))
	return name == pageName || depth == 0 && reserved[name]
}

// pageFolder returns the folder under .smol that holds the page of the source folder dir.
func pageFolder(dir string) string {
	names := strings.Split(dir, "/")
	for depth, name := range names {
		if clashes(name, depth) {
			names[depth] = "_" + name
		}
	}
	return strings.Join(names, "/")
}

// sourceFolder undoes pageFolder. It leaves a name without the underscore, as opencode-smol wrote it, alone.
func sourceFolder(dir string) string {
	names := strings.Split(dir, "/")
	for depth, name := range names {
		if clashes(name, depth) {
			names[depth] = strings.TrimPrefix(name, "_")
		}
	}
	return strings.Join(names, "/")
}

// Path returns the page of a source folder, from the project's root.
func Path(dir string) string { return path.Join(index.Folder, pageFolder(dir), pageName) }
