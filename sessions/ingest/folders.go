package ingest

import (
	"os"
	"path/filepath"
	"strings"

	"smol/internal/textfile"
)

// Folders is a set of folders or patterns, each standing for everything below it too.
type Folders []string

// NewFolders also takes in where links lead, since hosts record either form.
func NewFolders(paths ...string) (set Folders) {
	for _, path := range paths {
		set = append(set, filepath.Clean(path))
		if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved != path {
			set = append(set, resolved)
		}
	}
	return set
}

// Worktrees returns a project's root and the other working folders of its repository.
func Worktrees(root, gitDir string) Folders {
	paths := []string{root}
	if filepath.Base(gitDir) == ".git" {
		paths = append(paths, filepath.Dir(gitDir))
	}
	linked, _ := os.ReadDir(filepath.Join(gitDir, "worktrees"))
	for _, entry := range linked {
		const maxPath = 4096
		if path, err := textfile.Read(filepath.Join(gitDir, "worktrees", entry.Name(), "gitdir"), maxPath); err == nil && filepath.IsAbs(path) {
			paths = append(paths, filepath.Dir(strings.TrimSpace(path)))
		}
	}
	return NewFolders(paths...)
}

// Hold reports whether dir is one of the folders, or below one.
func (f Folders) Hold(dir string) bool {
	if len(f) == 0 || dir == "" {
		return false
	}
	for dir, below := filepath.Clean(dir), ""; dir != below; dir, below = filepath.Dir(dir), dir {
		for _, folder := range f {
			if matched, _ := filepath.Match(folder, dir); matched || folder == dir {
				return true
			}
		}
	}
	return false
}
