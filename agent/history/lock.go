package history

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A lock keeps other writers from a session, until it is released or its process ends.
// It is a file of its own, because on Windows a lock on the session's file would keep readers out too.
type lock struct{ file *flock.Flock }

// tryLock locks the session with that id, or reports that another has taken it.
// Where the file system has no locks, the lock that it returns guards nothing.
func tryLock(dir, id string) (l *lock, taken bool) {
	_ = os.MkdirAll(dir, 0o700) // If this fails, so does saving the session, which says why.
	for {
		file := flock.New(filepath.Join(dir, id))
		locked, err := file.TryLock()
		if err != nil {
			return &lock{}, false
		}
		if !locked {
			return nil, true
		}
		held, err := file.Stat()
		named, _ := os.Stat(file.Path())
		if err != nil || os.SameFile(held, named) {
			return &lock{file}, false
		}
		_ = file.Close() // The last holder removed this file after we had opened it.
	}
}

func (l *lock) release() {
	if l != nil && l.file != nil {
		_ = os.Remove(l.file.Path()) // Windows refuses, and the empty file stays.
		_ = l.file.Close()
	}
}
