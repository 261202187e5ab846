package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"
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

// prepare checks the format, or makes the tables if it is the first of several processes to come.
func (s *Store) prepare(ctx context.Context, db *sql.DB) error {
	lock := s.writeLock()
	defer func() { _ = lock.Unlock() }()
	for {
		var format, tables int
		err := db.QueryRowContext(ctx, `SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version`).Scan(&format, &tables)
		switch {
		case err != nil || format == Format:
			return err
		case format > Format:
			return fmt.Errorf("%s has format %d and this smol reads format %d; it was left as it is. Upgrade smol", s.Path(), format, Format)
		case tables > 0:
			return ErrDamaged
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
