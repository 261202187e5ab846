package memory

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"smol/internal/filekind"
	"smol/internal/project"
)

// A Stale note names a file or folder that is not there.
type Stale struct {
	Note
	Path string // as the note has it
}

// Stale returns the notes that name a path which is gone. Paths count if they are
// in the user's home or, in the project's own notes, in the project.
func (m Memory) Stale(ctx context.Context) []Stale {
	var files []project.File
	if m.project.Root != "" {
		files, _ = project.Files(ctx, m.env, m.project.Root, project.Filter{}) // Without a listing, paths are still looked up on the disk.
	}
	var stale []Stale
	for _, note := range m.Notes(ctx) {
		ofProject := note.Target == Project || note.WikiKind != ""
		for _, name := range pathsIn(note.Text) {
			if m.goneFromHome(name) || ofProject && m.goneFromProject(name, files) {
				stale = append(stale, Stale{note, name})
				break
			}
		}
	}
	return stale
}

// plainPath matches a path and the line numbers after it.
var plainPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(~?[\pL\pN_./-]*[\pL\pN_/])(:\d+)*$`)
})

// pathsIn returns the words of an entry that may be paths: no URL, pattern or placeholder.
func pathsIn(entry string) (names []string) {
	for word := range strings.FieldsSeq(entry) {
		quoted := strings.Contains(word, "`")
		match := plainPath().FindStringSubmatch(strings.TrimRight(strings.TrimLeft(word, "`'\"(["), "`'\")].,;:!?"))
		// Node.js and its kin are products.
		if match != nil && (quoted || strings.Contains(word, "/") || path.Ext(match[1]) != ".js") {
			names = append(names, match[1])
		}
	}
	return names
}

func (m Memory) goneFromHome(name string) bool {
	if !strings.HasPrefix(name, "~/") && !filepath.IsAbs(name) {
		return false
	}
	full := m.env.Expand(name)
	return (project.Within(full, m.env.Home) || m.project.Contains(full)) && gone(full)
}

func (m Memory) goneFromProject(name string, files []project.File) bool {
	if strings.HasPrefix(name, "~") || strings.HasPrefix(name, "/") || strings.Contains(name, "..") {
		return false
	}
	clean := path.Clean(name)
	first, _, nested := strings.Cut(clean, "/")
	isDomain := nested && strings.LastIndex(first, ".") > 0
	isFile := filekind.IsCode(clean) && !strings.HasPrefix(clean, ".") || nested && len(path.Ext(clean)) > 2
	isFolder := strings.HasSuffix(name, "/") || nested && !gone(filepath.Join(m.project.Root, first))
	if isDomain || !isFile && !isFolder && !strings.HasPrefix(name, "./") {
		return false
	}
	// People name a file by the end of its path.
	listed := slices.ContainsFunc(files, func(f project.File) bool { return strings.Contains("/"+f.Path+"/", "/"+clean+"/") })
	return !listed && gone(filepath.Join(m.project.Root, clean))
}
