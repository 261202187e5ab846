package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/disk"
)

// A rule gives a path, and all below it, its rights. The rest of the machine is read-only.
type rule struct {
	path  string
	right right
}

type right int

const (
	readWrite right = iota
	readOnly
	noAccess
)

// rules are the sandbox's rules. Each overrides those before it, which are for the folders around it.
func (w *Workspace) rules(access Access) (all []rule) {
	rights := map[string]right{}
	set := func(r right, paths ...string) {
		for _, path := range paths {
			rights[path] = r
		}
	}
	hidden := w.hidden.all()
	set(readOnly, w.hidden.readable()...)
	set(readWrite, w.writable()...)
	set(readOnly, w.Root)
	if access == Writable {
		guarded := w.git.paths()
		for _, path := range guarded {
			if filepath.Base(path) != ".git" {
				_ = os.MkdirAll(path, 0o755) // A command could otherwise make a hooks folder that is missing.
			}
		}
		set(readWrite, w.Root)
		set(readWrite, w.foldersAbove(slices.Concat(guarded, hidden))...)
		set(readOnly, guarded...)
	}
	set(noAccess, hidden...)
	for path, right := range rights {
		if disk.Exists(path) {
			all = append(all, rule{path, right})
		}
	}
	slices.SortFunc(all, func(a, b rule) int { return cmp.Or(len(a.path)-len(b.path), strings.Compare(a.path, b.path)) })
	return all
}

// foldersAbove returns the folders between the workspace's root and the protected paths. A folder with a
// rule of its own cannot be renamed, which would carry a path away from its protection. A .git needs none of
// this, since a repository is recognised wherever it moves.
func (w *Workspace) foldersAbove(protected []string) (folders []string) {
	protected = slices.DeleteFunc(protected, func(path string) bool { return !inside(path, w.Root) || !disk.Exists(path) })
	for _, path := range protected {
		if filepath.Base(path) == ".git" {
			continue
		}
		for dir := filepath.Dir(path); dir != w.Root && inside(dir, w.Root); dir = filepath.Dir(dir) {
			if !inside(dir, protected...) {
				folders = append(folders, dir)
			}
		}
	}
	return folders
}
