// Package sessions keeps every host's conversations in one archive, and searches it.
//
// The archive outlives the transcripts that it was read from, holds no secret that smol can
// recognise, and is shared by any number of processes: one indexes at a time while all search.
// Messages lie in compressed chunks. A contentless FTS5 table says which of them hold a word, and
// ranking is done here, where it can see whole sessions.
package sessions

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"smol/internal/config"
	"smol/sessions/transcript"
)

// Format is the version of the archive that this program reads and writes.
const Format = 1

const schema = `
CREATE TABLE threads (
	number INTEGER PRIMARY KEY, source TEXT NOT NULL UNIQUE, store TEXT NOT NULL, stamp TEXT NOT NULL,
	state INTEGER NOT NULL, hidden_at INTEGER NOT NULL, modified INTEGER NOT NULL, leftover INTEGER NOT NULL,
	host TEXT NOT NULL, id TEXT NOT NULL, parent TEXT NOT NULL, project TEXT NOT NULL, title TEXT NOT NULL,
	asking TEXT NOT NULL, opening TEXT NOT NULL, lineage INTEGER NOT NULL, started INTEGER NOT NULL,
	updated INTEGER NOT NULL, pieces INTEGER NOT NULL, compacted INTEGER NOT NULL, version INTEGER NOT NULL);
CREATE INDEX threads_by_version ON threads (version);
CREATE TABLE reads (thread INTEGER PRIMARY KEY, bookmark TEXT NOT NULL, skipped TEXT NOT NULL);
CREATE TABLE chunks (key INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE forgotten (digest TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE clock (version INTEGER NOT NULL, removed INTEGER NOT NULL, unscrubbed INTEGER NOT NULL);
INSERT INTO clock VALUES (0, 0, 0);
CREATE VIRTUAL TABLE words USING fts5(text, content='', contentless_delete=1, detail=none, tokenize='ascii');
INSERT INTO words (words, rank) VALUES ('hashsize', 8388608), ('automerge', 12), ('crisismerge', 24);`

// An Archive is the archive of one home. Its methods may be called side by side.
type Archive struct {
	env config.Env

	life       context.Context // ends with Close; indexing outlasts the search that began it
	end        context.CancelFunc
	background sync.WaitGroup
	indexing   chan struct{} // holds a token while this process indexes

	opening sync.Mutex
	db      *sql.DB
	file    fs.FileInfo

	reading sync.Mutex
	catalog *catalog
	listed  *sql.DB // the database that catalog is of
}

// New returns the archive in smol's folder. It opens nothing until it is used.
func New(env config.Env) *Archive {
	life, end := context.WithCancel(context.Background())
	return &Archive{env: env, life: life, end: end, indexing: make(chan struct{}, 1)}
}

// Path is the archive's file.
func (a *Archive) Path() string { return a.env.Data("sessions.db") }

// Close stops any indexing, which the next use carries on.
func (a *Archive) Close() error {
	a.end()
	a.background.Wait()
	a.opening.Lock()
	defer a.opening.Unlock()
	if a.db == nil {
		return nil
	}
	return a.db.Close()
}

func (a *Archive) open(ctx context.Context) (*sql.DB, error) {
	a.opening.Lock()
	defer a.opening.Unlock()
	if a.db != nil {
		if now, err := os.Stat(a.Path()); err == nil && os.SameFile(now, a.file) {
			return a.db, nil
		}
		_ = a.db.Close() // The user has moved or replaced the file.
		a.db = nil
	}
	if err := os.MkdirAll(a.env.Data(), 0o700); err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all, and gives its companions the same mode.
	if file, err := os.OpenFile(a.Path(), os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	db, err := sql.Open("sqlite", transcript.DatabaseURI(a.Path(),
		"_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(4194304)"))
	if err != nil {
		return nil, err
	}
	if err := a.prepare(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	a.db = db
	a.file, err = os.Stat(a.Path())
	return db, err
}

// prepare checks the format, or makes the tables if it is the first of several processes to come.
func (a *Archive) prepare(ctx context.Context, db *sql.DB) error {
	lock := a.lock()
	defer func() { _ = lock.Unlock() }()
	for {
		var format, tables int
		err := db.QueryRowContext(ctx, `SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version`).Scan(&format, &tables)
		switch {
		case err != nil || format == Format:
			return err
		case format > Format:
			return fmt.Errorf("%s has format %d and this smol reads format %d; it was left as it is. Upgrade smol", a.Path(), format, Format)
		case tables > 0:
			return errDamaged
		case lock.Locked():
			_, err := db.Exec(fmt.Sprintf("PRAGMA journal_mode = WAL; BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, Format))
			return err
		}
		if locked, err := lock.TryLock(); err != nil {
			return err
		} else if !locked {
			time.Sleep(lockPoll)
		}
	}
}

const lockPoll = 10 * time.Millisecond

// lock is held by the one process that may write.
func (a *Archive) lock() *flock.Flock {
	return flock.New(a.env.Data("sessions.lock"), flock.SetPermissions(0o600))
}

var errDamaged = errors.New("not a whole archive")

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func unwritable(err error) bool {
	return slices.Contains([]int{sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY}, sqliteCode(err))
}

// explain words SQLite's errors for people. It is deferred by every exported method.
func (a *Archive) explain(err *error) {
	switch code := sqliteCode(*err); {
	case errors.Is(*err, errDamaged) || code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB:
		*err = fmt.Errorf("%s is damaged (%s) and was left as it is, since it may hold sessions that their hosts no longer have. "+
			"Restore it from a backup, or move it away to start a new archive", a.Path(), (*err).Error())
	case unwritable(*err):
		*err = fmt.Errorf("%s cannot be written (%s); nothing in it was lost. Check that its disk has room and that its folder is writable", a.Path(), (*err).Error())
	}
}

// openFrozen reads the archive on a full or read-only disk, where SQLite cannot make the files
// through which readers and writers meet. That is sound only if the main file holds everything.
func (a *Archive) openFrozen(ctx context.Context, cause error) (*sql.DB, error) {
	if log, err := os.Stat(a.Path() + "-wal"); err == nil && log.Size() > 0 {
		return nil, cause
	}
	db, err := sql.Open("sqlite", transcript.DatabaseURI(a.Path(), "mode=ro&immutable=1"))
	if err == nil && a.prepare(ctx, db) != nil {
		return nil, errors.Join(cause, db.Close())
	}
	return db, err
}

// view runs read on one unchanging state of the archive.
func (a *Archive) view(ctx context.Context, read func(*sql.Tx, *catalog) error) error {
	db, err := a.open(ctx)
	if unwritable(err) {
		if db, err = a.openFrozen(ctx, err); err == nil {
			defer func() { _ = db.Close() }()
		}
	}
	if err != nil {
		return err
	}
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	a.reading.Lock()
	if a.listed != db {
		a.catalog, a.listed = nil, db
	}
	current, err := a.catalog.update(tx)
	if err == nil {
		a.catalog = current
	}
	a.reading.Unlock()
	if err != nil {
		return err
	}
	return read(tx, current)
}
