package safefile

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockWait is far above any honest hold on the lock, which lasts milliseconds.
const lockWait = 30 * time.Second

// A Store changes files for one user. Its lock and history live in smol's own
// folder, never beside the files.
type Store struct {
	dir     string
	now     func() time.Time
	undoing UndoRules
}

// New returns the Store whose lock and history are kept under data, smol's own
// folder. It touches no file.
func New(data string, now func() time.Time) Store {
	return Store{dir: filepath.Join(data, "history"), now: now}
}

// Edit replaces the text of f by what edit makes of it, and keeps no record.
// A nil slice stands for no file, both ways: edit gets nil if f does not exist
// and returns nil to remove it. Equal text writes nothing.
//
// edit runs under the lock, so it must be quick and must not use the Store.
func (s Store) Edit(ctx context.Context, f File, edit func(old []byte) ([]byte, error)) error {
	return s.locked(ctx, func() error {
		old, err := f.Read()
		if err != nil {
			return err
		}
		data, err := edit(old)
		if err != nil || old == nil && data == nil {
			return err
		}
		var tx Tx
		if data == nil {
			err = tx.Remove(f)
		} else {
			err = tx.Write(f, data)
		}
		if err != nil {
			return err
		}
		return tx.apply(s.temp(), noWait)
	})
}

// Change runs plan under the lock, then takes the steps that it gave the Tx
// and records them for [Store.Log] and [Store.Undo]. Once the lock is held the
// change runs to its end, whatever happens to ctx.
func (s Store) Change(ctx context.Context, plan func(*Tx) error) error {
	return s.locked(ctx, func() error {
		var tx Tx
		if err := plan(&tx); err != nil || len(tx.steps) == 0 && tx.undoes == 0 {
			return err
		}
		return s.commit(&tx, authorOf(ctx))
	})
}

// temp names the temporary file. The lock lets all of this Store's writes share
// one name, so the next write to a folder clears what a killed process left.
func (s Store) temp() string {
	return fmt.Sprintf(".smol-%08x.tmp", crc32.ChecksumIEEE([]byte(s.dir)))
}

func (s Store) locked(ctx context.Context, fn func() error) error {
	lock, err := s.lock(ctx)
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", failure("write to", s.dir, err))
	}
	defer lock.Close()
	s.settle()
	return fn()
}

func (s Store) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.dir, "lock"))
	if ok, err := lock.TryLock(); ok || err != nil {
		return lock, err
	}
	// Wait in the kernel, because polling starves some of many writers.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	got := make(chan error)
	go func() {
		select {
		case got <- lock.Lock():
		case <-ctx.Done():
			_ = lock.Close()
		}
	}()
	for {
		before := s.lastRecorded()
		select {
		case err := <-got:
			return lock, err
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(lockWait):
			// On a slow disk a queue of writers takes longer than this, but it moves.
			if s.lastRecorded().Equal(before) {
				return nil, errors.New("another smol process is stuck in a write; resume or end it")
			}
		}
	}
}

// lastRecorded returns when any process last added to the history.
func (s Store) lastRecorded() time.Time {
	info, err := os.Stat(s.dir)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
