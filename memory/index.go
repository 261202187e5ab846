package memory

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"smol/internal/pathname"
	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/textfile"
)

const (
	indexVersion = 1
	// gitWait bounds how long a call or a server's start waits for git.
	gitWait = 2 * time.Second
)

// An index is release 0.1's list of the repositories that have memory. It is only
// read: each moves to the project registry when it is next opened.
type index []indexEntry

type indexEntry struct {
	Folder     string   `json:"folder"` // under memories/projects
	Dirs       []string `json:"dirs"`   // git's common directory; more than one only after a return
	RootCommit string   `json:"rootCommit"`
}

// readIndex returns the entries that have not moved to the registry yet.
func (m Memory) readIndex(registry *project.Registry) (index, error) {
	file := safefile.File{Path: m.env.Data("memories", "projects", "index.json")}
	data, err := file.Read()
	if data == nil || err != nil {
		return nil, err
	}
	var stored struct {
		Version  int   `json:"version"`
		Projects index `json:"projects"`
	}
	err = json.Unmarshal(textfile.ToUTF8(data), &stored)
	if stored.Version > indexVersion {
		return nil, fmt.Errorf("%s was written by a newer smol; upgrade to use this project's memory", file.Path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); correct or delete it. No memory is lost", file.Path, err)
	}
	return slices.DeleteFunc(stored.Projects, func(e indexEntry) bool {
		return len(e.Dirs) == 0 || registry.HasMemory(e.Folder) || gone(m.projectFile(e.Folder))
	}), nil
}

func (ix index) has(folder string) bool {
	return slices.ContainsFunc(ix, func(e indexEntry) bool { return e.Folder == folder })
}

func (e indexEntry) isAt(gitDir string) bool {
	return slices.ContainsFunc(e.Dirs, func(dir string) bool { return project.Key(dir) == project.Key(gitDir) })
}

func (e indexEntry) isGone() bool {
	return !slices.ContainsFunc(e.Dirs, func(dir string) bool { return !gone(dir) })
}

// root returns where the entry's repository was last seen.
func (e indexEntry) root() string {
	gitDir := e.Dirs[len(e.Dirs)-1]
	if folder, name := pathname.Split(gitDir); name == ".git" {
		return folder
	}
	return gitDir // a bare repository
}

// folderInIndex returns the folder that the index gives this repository, or "".
// The index knows only a path and a root commit, and clones share the commit. So
// a repository at another path must also have the same name, and be no clone.
func (m Memory) folderInIndex(ctx context.Context, ix index) string {
	gitDir := m.project.CommonDir()
	if gitDir == m.project.Root {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, gitWait)
	defer cancel()
	findCommit := func(e indexEntry) ([]byte, error) {
		return project.Git(ctx, m.env, m.project.Root, "rev-list", "--no-walk", "--ignore-missing", "--end-of-options", e.RootCommit)
	}
	var namesakes []indexEntry
	for _, e := range ix {
		if e.isAt(gitDir) {
			// Where git cannot answer, the memory stays with its path.
			if found, err := findCommit(e); err != nil || len(found) > 0 {
				return e.Folder
			}
		} else if pathname.Base(e.root()) == filepath.Base(filepath.Dir(gitDir)) && e.isGone() {
			namesakes = append(namesakes, e)
		}
	}
	if len(namesakes) == 1 && !m.project.HasOrigin() {
		if found, _ := findCommit(namesakes[0]); len(found) > 0 {
			return namesakes[0].Folder
		}
	}
	return ""
}
