package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"
)

// search finds what the patterns match now. The sandbox hides paths and not patterns, so this comes before each
// command. If a pattern covers too many folders to search, some of its matches are missing and no command may run.
func (h *hiddenPaths) search() (err error) {
	matches := []string{}
	for _, pattern := range h.patterns {
		base, glob := doublestar.SplitPattern(pattern)
		folders := &boundedFolders{FS: os.DirFS(base), base: base, root: h.root, limit: h.maxFolders, listed: map[string]bool{}}
		found, _ := doublestar.Glob(folders, glob, doublestar.WithNoFollow()) // The patterns are valid.
		for _, name := range found {
			if target := resolve(filepath.Join(base, name)); target != h.root && !inside(target, matches...) {
				matches = append(matches, target)
			}
		}
		if folders.exceeded() {
			err = fmt.Errorf("sandbox.hidden has %s, which covers more than %d folders outside the workspace; "+
				"no command ran. The user must narrow it in config.json, or hide a whole folder", pattern, h.maxFolders)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.matches = matches
	return err
}

// matched returns what the latest search found.
func (h *hiddenPaths) matched() []string {
	h.mu.Lock()
	matches := h.matches
	h.mu.Unlock()
	if matches != nil {
		return matches
	}
	_ = h.search() // The file tools also go by the patterns themselves, and a command makes a search of its own.
	return h.matched()
}

// boundedFolders is the files under base. It stops listing folders once it has listed too many outside root.
type boundedFolders struct {
	fs.FS
	base, root string
	limit      int
	listed     map[string]bool
}

var errTooManyFolders = errors.New("too many folders")

func (b *boundedFolders) exceeded() bool { return len(b.listed) > b.limit }

func (b *boundedFolders) ReadDir(name string) ([]fs.DirEntry, error) {
	if !inside(filepath.Join(b.base, name), b.root) {
		b.listed[name] = true
	}
	if b.exceeded() {
		return nil, errTooManyFolders
	}
	return fs.ReadDir(b.FS, name)
}

// Stat keeps a match from being opened, which would wait forever on a pipe.
func (b *boundedFolders) Stat(name string) (fs.FileInfo, error) { return fs.Stat(b.FS, name) }
