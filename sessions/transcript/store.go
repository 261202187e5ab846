package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"smol/internal/textfile"
)

// A Store is a folder or database in which a host keeps transcripts.
type Store struct {
	Host *Host
	Path string
	// Leftover marks a store that the host copied into a newer one and no longer deletes from.
	Leftover bool
	// Version is that of the store's reader. A transcript that an earlier one read is worth reading again.
	Version int

	format  *format // the host's, unless the store was made with another
	list    func(*Store)
	prune   []string // names of folders that hold no transcripts, and may hold many files
	sources []Source
	err     error

	opening sync.Mutex
	db      *database
}

// List returns the store's transcripts; a store that does not exist has none. With an error, the
// list holds those that could be seen. Close the store once they are read.
func (s *Store) List() (sources []Source, err error) {
	defer func() {
		if fault := recover(); fault != nil { // One strange store must not stop the others.
			err = FaultError(fault)
		}
	}()
	s.sources, s.err = nil, nil
	s.list(s)
	return s.sources, s.err
}

// A Listing is what List returned for one store.
type Listing struct {
	Sources []Source
	Err     error
}

// ListAll lists stores side by side, and returns a listing for each.
func ListAll(stores []*Store) []Listing {
	const atOnce = 8 // more than there may be cores, since a store can wait for a disk or a lock
	listings := make([]Listing, len(stores))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, store := range stores {
		group.Go(func() error {
			listings[i].Sources, listings[i].Err = store.List()
			return nil
		})
	}
	_ = group.Wait() // Each listing has its own error.
	return listings
}

// Close releases what List opened.
func (s *Store) Close() {
	if s.db != nil {
		s.db.close()
		s.db = nil
	}
}

// fail keeps the first reason why the list may be incomplete.
func (s *Store) fail(err error) {
	if s.err == nil && !errors.Is(err, fs.ErrNotExist) {
		s.err = err
	}
}

// isRegular reports whether a transcript's path has an ordinary file. Anything else in its place is no deletion.
func (s *Store) isRegular(path string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() {
		s.fail(&fs.PathError{Op: "read", Path: path, Err: textfile.ErrNotFile})
	}
	return info.Mode().IsRegular()
}

// subfolders returns the paths of the folders in dir, and of links that may lead to one.
func (s *Store) subfolders(dir string) (paths []string) {
	entries, err := os.ReadDir(dir)
	s.fail(err)
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// subfolders is [Store.subfolders] for looking something up, where a folder that cannot be read just has none.
func subfolders(dir string) []string { return new(Store).subfolders(dir) }

// regularFile returns the facts of the file at path, if there is one.
func (s *Store) regularFile(path string) (info fs.FileInfo, found bool) {
	info, err := os.Stat(path)
	s.fail(err)
	return info, err == nil && s.isRegular(path, info)
}

// addFile adds a transcript that the host rewrites.
func (s *Store) addFile(path string, info fs.FileInfo, read func(*reader) error) *Source {
	s.sources = append(s.sources, Source{Store: s, Name: path, Stamp: stamp(info), Modified: info.ModTime(), read: read})
	return &s.sources[len(s.sources)-1]
}

// addLog adds a transcript that the host only appends to.
func (s *Store) addLog(path string, info fs.FileInfo, read func(*reader) error) *Source {
	source := s.addFile(path, info, read)
	source.appendOnly = true
	return source
}

func stamp(info fs.FileInfo) string {
	return strconv.FormatInt(info.Size(), 36) + "." + strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

// fileStamp returns the stamp of a file that goes with a transcript, or "" if there is none.
func fileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return stamp(info)
}
