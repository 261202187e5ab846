package transcript

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"smol/internal/has"
	"smol/internal/parallel"
)

// manyEntries is the size of a folder from which looking at its files on every core saves time.
const manyEntries = 64

// A folderEntry is a name in a folder. For a link or a wanted file it has the result of os.Stat.
type folderEntry struct {
	fs.DirEntry
	path   string
	wanted bool
	info   fs.FileInfo
	err    error
}

func (e *folderEntry) isLink() bool { return e.Type()&fs.ModeSymlink != 0 }

// walk visits the regular files down to depth folders below dir whose names have one of the suffixes.
func (s *Store) walk(dir string, depth int, visit func(path string, info fs.FileInfo), suffixes ...string) {
	for _, entry := range s.readFolder(dir, suffixes) {
		if entry.err != nil {
			if entry.isLink() && s.err == nil {
				s.err = entry.err // A link's target may be on a disk that is away, so its absence is no deletion.
			}
			s.fail(entry.err)
			continue
		}
		if entry.wanted && s.isRegular(entry.path, entry.info) {
			visit(entry.path, entry.info)
		}
		isFolder := entry.IsDir()
		if entry.info != nil {
			isFolder = entry.info.IsDir() && !leadsBack(dir, entry.info)
		}
		if isFolder && depth > 0 && !slices.Contains(s.prune, entry.Name()) {
			s.walk(entry.path, depth-1, visit, suffixes...)
		}
	}
}

// readFolder returns the entries of dir. Those whose names have one of the suffixes are wanted.
func (s *Store) readFolder(dir string, suffixes []string) []folderEntry {
	listed, err := os.ReadDir(dir)
	s.fail(err)
	entries := make([]folderEntry, len(listed))
	examine := func(i int) error {
		entry := &entries[i]
		entry.DirEntry = listed[i]
		entry.path = dir + string(filepath.Separator) + entry.Name()
		entry.wanted = has.AnySuffix(entry.path, suffixes...)
		if entry.wanted || entry.isLink() {
			entry.info, entry.err = os.Stat(entry.path)
		}
		return nil // Each entry has its own error.
	}
	if len(entries) >= manyEntries {
		s.fail(parallel.Each(context.Background(), len(entries), examine))
		return entries
	}
	for i := range entries {
		_ = examine(i)
	}
	return entries
}

// leadsBack reports whether target is dir or a folder above it, so that a link to it makes a loop.
func leadsBack(dir string, target fs.FileInfo) bool {
	if info, err := os.Stat(dir); err == nil && os.SameFile(info, target) {
		return true
	}
	above := filepath.Dir(dir)
	return above != dir && leadsBack(above, target)
}
