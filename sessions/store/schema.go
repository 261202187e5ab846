package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"smol/internal/words"
)

const (
	// Format is the version of the tables that hold the text. Raising it takes a migration.
	Format = 2

	// indexLayout is the version of the tables that are derived from the text. Raise it with any change
	// to them or to what goes into them: they are then made again.
	indexLayout = 2
	// IndexVersion is the version of the index that this program reads. Opening an older one resets it.
	IndexVersion = 1000*indexLayout + words.Version
)

// indexSchema drops whatever is derived from the text, and marks all text as still to be indexed.
//
// The settings of words affect only speed. FTS5 gathers hashsize bytes before it writes a segment (its
// manual omits this one). It begins to merge once a level has automerge segments, and at crisismerge
// it merges them all at once.
const indexSchema = `
DROP TABLE IF EXISTS vocabulary;
DROP TABLE IF EXISTS words;
DROP TABLE IF EXISTS refs;
DROP TABLE IF EXISTS outlines;
CREATE VIRTUAL TABLE words USING fts5(text, content='', contentless_delete=1, detail=none, tokenize='ascii');
INSERT INTO words (words, rank) VALUES ('hashsize', 8388608), ('automerge', 12), ('crisismerge', 24);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
CREATE TABLE refs (
	message INTEGER NOT NULL, position INTEGER NOT NULL, kind INTEGER NOT NULL, name TEXT, value TEXT NOT NULL,
	origin TEXT NOT NULL, time INTEGER NOT NULL, output INTEGER NOT NULL, failed INTEGER NOT NULL,
	PRIMARY KEY (message, position)) WITHOUT ROWID;
CREATE INDEX refs_by_name ON refs (name) WHERE name IS NOT NULL;
CREATE TABLE outlines (transcript INTEGER PRIMARY KEY, shapes BLOB NOT NULL);
UPDATE transcripts SET unindexed = 1, revision = (SELECT revision FROM state) WHERE messages > 0;`

// ResetIndex empties the index, and marks every transcript as Unindexed.
func (w *Writer) ResetIndex() {
	w.script(indexSchema)
	w.exec(`UPDATE state SET index_version = ?`, IndexVersion)
}

// versions says what a file holds.
type versions struct {
	format, index int
	tables        int
}

func readVersions(db querier) (v versions, err error) {
	const query = `SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version`
	err = db.QueryRow(query).Scan(&v.format, &v.tables)
	if err == nil && v.format == Format {
		err = db.QueryRow(`SELECT index_version FROM state`).Scan(&v.index)
	}
	return v, err
}

// check returns an error for a file that this program must not change.
func (v versions) check() error {
	switch {
	case v.format > Format || v.index > IndexVersion:
		return errTooNew(v)
	case v.format <= 0 && v.tables > 0:
		return ErrDamaged
	}
	return nil
}

// prepare brings the file to today's format, if it is the first of several processes to come.
func (s *Store) prepare(ctx context.Context, db *sql.DB) error {
	lock := s.writeLock()
	defer func() { _ = lock.Unlock() }()
	for ctx.Err() == nil {
		found, err := readVersions(db)
		if err != nil {
			return err
		}
		if err := found.check(); err != nil || found.index == IndexVersion {
			return err
		}
		if lock.Locked() {
			return migrate(db, found.format)
		}
		locked, err := lock.TryLock()
		if err != nil {
			return err
		}
		if !locked {
			time.Sleep(lockPoll)
		}
	}
	return ctx.Err()
}

// migrate runs the migrations from a format on, and resets the index. It is one transaction, so that
// a kill or a full disk leaves the file as it was.
func migrate(db *sql.DB, from int) error {
	if _, err := db.Exec(`PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	w := &Writer{db: db}
	w.tx, w.err = db.Begin()
	for _, migration := range migrations[from:] {
		w.script(migration)
	}
	w.script(fmt.Sprintf(`PRAGMA user_version = %d; UPDATE state SET revision = revision + 1`, Format))
	w.ResetIndex()
	return w.Commit()
}
