package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/gofrs/flock"
)

// commitEvery is how often a long job shows its work to searches, and saves it from a kill.
const commitEvery = time.Second

// A Writer changes the archive, in transactions that it begins as needed. It keeps the first error
// and does nothing after it.
type Writer struct {
	db   *sql.DB
	lock *flock.Flock
	err  error

	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	began    time.Time
	revision int64
	deferred []statement
}

type statement struct {
	query string
	args  []any
}

// Write waits until no other process writes, and returns the writer. Close lets the next one in.
func (s *Store) Write(ctx context.Context) (*Writer, error) {
	if _, err := s.open(ctx); err != nil { // Making the tables takes the lock too.
		return nil, err
	}
	lock := s.writeLock()
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	db, err := s.open(ctx)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return &Writer{db: db, lock: lock}, nil
}

// Close drops whatever was not committed.
func (w *Writer) Close() {
	if w.tx != nil {
		_ = w.tx.Rollback()
	}
	_ = w.lock.Unlock() // The lock ends with the process at the latest.
}

// Err returns the first error.
func (w *Writer) Err() error { return w.err }

// Fail stops the writer, unless err is nil. The open transaction will be undone.
func (w *Writer) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// script runs statements that take no arguments.
func (w *Writer) script(statements string) {
	w.begin()
	if w.err == nil {
		_, w.err = w.tx.Exec(statements)
	}
}

// exec runs a statement, which it prepares once for each transaction.
func (w *Writer) exec(query string, args ...any) {
	w.begin()
	if w.prepared == nil {
		w.prepared = map[string]*sql.Stmt{}
	}
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.Prepare(query)
	}
	if w.err == nil {
		_, w.err = w.prepared[query].Exec(args...)
	}
}

// execAtCommit runs a statement just before the commit. Writing to a table that has indexes makes FTS5
// flush its buffer, and doing that for every transcript would slow a first index.
func (w *Writer) execAtCommit(query string, args ...any) {
	w.begin()
	w.deferred = append(w.deferred, statement{query, args})
}

func (w *Writer) begin() {
	if w.err != nil || w.tx != nil {
		return
	}
	w.tx, w.err = w.db.Begin()
	if w.err != nil {
		return
	}
	w.began = time.Now()
	w.script(`PRAGMA cache_size = 500`) // With a reader's small cache, many pages would be written twice.
	w.Fail(w.tx.QueryRow(`UPDATE state SET revision = revision + 1 RETURNING revision`).Scan(&w.revision))
}

// Commit ends the transaction, which is undone if anything failed.
func (w *Writer) Commit() error {
	for _, s := range w.deferred {
		w.exec(s.query, s.args...)
	}
	w.deferred = nil
	switch {
	case w.tx == nil:
	case w.err == nil:
		w.err = w.tx.Commit()
	default:
		_ = w.tx.Rollback() // The first error says more.
	}
	w.tx, w.prepared = nil, nil
	return w.err
}

// CommitIfDue commits a transaction that has been open for a while. Call it between transcripts.
func (w *Writer) CommitIfDue() {
	if time.Since(w.began) > commitEvery {
		_ = w.Commit() // The writer keeps the error.
	}
}

// Savepoint marks a place in the transaction, until Release. It makes FTS5 flush its buffer.
func (w *Writer) Savepoint() { w.exec(`SAVEPOINT transcript`) }

// Rollback undoes what was written since Savepoint.
func (w *Writer) Rollback() { w.exec(`ROLLBACK TO transcript`) }

// Release ends a Savepoint.
func (w *Writer) Release() { w.exec(`RELEASE transcript`) }
