// Package store is the archive's SQLite file: its schema, its migrations and all SQL.
//
// Any number of processes read it, each through a Snapshot that no write disturbs. One process at a
// time changes it, through a Writer. A file that is damaged or too new is reported and never changed.
package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"smol/internal/sqlite"
)

const (
	// The system caches the file anyway. SQLite's own cache is small, since filling fresh memory
	// costs a short process more than reading a page twice.
	readWriteOptions = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(NORMAL)" +
		"&_pragma=journal_size_limit(4194304)&_pragma=cache_size(64)"
	lockPoll = 10 * time.Millisecond
)

// A Store is the archive in one folder. Its methods may be called side by side.
type Store struct {
	dir string

	opening sync.Mutex
	db      *sql.DB
	file    fs.FileInfo

	reading   sync.Mutex
	catalog   *Catalog
	catalogOf *sql.DB
}

// New returns the store in a folder. It opens nothing until it is used.
func New(dir string) *Store { return &Store{dir: dir} }

// Path is the store's file.
func (s *Store) Path() string { return filepath.Join(s.dir, "sessions.db") }

// Size is how many bytes the store takes on disk.
func (s *Store) Size() (bytes int64) {
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(s.Path() + suffix); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// Close closes the file.
func (s *Store) Close() error {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.db == nil {
		return nil
	}
	return s.db.Close()
}

// writeLock is held by the one process that may write.
func (s *Store) writeLock() *flock.Flock {
	return flock.New(filepath.Join(s.dir, "sessions.lock"), flock.SetPermissions(0o600))
}

func (s *Store) open(ctx context.Context) (*sql.DB, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.db != nil {
		if now, err := os.Stat(s.Path()); err == nil && os.SameFile(now, s.file) {
			return s.db, nil
		}
		_ = s.db.Close() // The user has moved or replaced the file.
		s.db = nil
	}
	if err := s.createFile(); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", sqlite.URI(s.Path(), readWriteOptions))
	if err != nil {
		return nil, err
	}
	if err := s.prepare(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.db = db
	s.file, err = os.Stat(s.Path())
	return db, err
}

// createFile makes the file private if it is new. SQLite would make it readable by all, and gives
// its companion files the same mode.
func (s *Store) createFile() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(s.Path(), os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// openImmutable reads the store on a full or read-only disk, where SQLite cannot make the files
// through which readers and writers meet. That is sound only if the main file holds everything.
func (s *Store) openImmutable(ctx context.Context, cause error) (*sql.DB, error) {
	if log, err := os.Stat(s.Path() + "-wal"); err == nil && log.Size() > 0 {
		return nil, cause
	}
	db, err := sql.Open("sqlite", sqlite.URI(s.Path(), "mode=ro&immutable=1"))
	if err == nil && s.prepare(ctx, db) != nil {
		return nil, errors.Join(cause, db.Close())
	}
	return db, err
}
