package store

import (
	"context"
	"database/sql"
	"errors"

	"smol/internal/sqlite"
)

// Save writes a transcript's row with the next commit. Writing a row that has indexes makes FTS5
// flush its buffer, which must not happen for every transcript.
func (w *Writer) Save(t Transcript) {
	w.begin()
	t.Revision = w.revision
	w.unsaved = append(w.unsaved, t)
}

// Rename saves a transcript whose SourceKey has changed.
func (w *Writer) Rename(t Transcript) {
	w.Save(t)
	w.exec(`UPDATE clock SET removed = version`) // Catalogs know it by its old key.
}

// Append adds a batch of messages to a transcript.
func (w *Writer) Append(owner int64, b Batch) {
	for _, c := range b.chunks {
		w.exec(`INSERT OR REPLACE INTO chunks (key, data) VALUES (?, ?)`, chunkKey(owner, c.first), c.data)
	}
	for _, row := range b.rows {
		w.exec(`INSERT INTO words (rowid, text) VALUES (?, ?)`, int64(FirstRow(owner, 0)|row.id), row.words)
	}
}

// Truncate deletes a transcript's messages from a number on, and its title.
func (w *Writer) Truncate(owner int64, from int) {
	w.exec(`DELETE FROM words WHERE rowid >= ? AND rowid < ?`, FirstRow(owner, from), FirstRow(owner+1, 0))
	w.exec(`DELETE FROM chunks WHERE key >= ? AND key < ?`, chunkKey(owner, from), chunkKey(owner+1, 0))
}

// Remove deletes a transcript with all its messages.
func (w *Writer) Remove(t *Transcript) {
	w.Truncate(t.Number, 0)
	w.exec(`DELETE FROM reads WHERE thread = ?`, t.Number)
	w.exec(`DELETE FROM threads WHERE number = ?`, t.Number)
	w.exec(`UPDATE clock SET removed = version`)
}

// SaveBookmark notes where the next read of a transcript begins, and what its reader has skipped. Both are JSON.
func (w *Writer) SaveBookmark(owner int64, bookmark, skipped string) {
	w.exec(`INSERT OR REPLACE INTO reads (thread, bookmark, skipped) VALUES (?, ?, ?)`, owner, bookmark, skipped)
}

// Bookmark returns a transcript's committed bookmark, or nil. Any goroutine may call it.
func (w *Writer) Bookmark(owner int64) (bookmark []byte, err error) {
	err = w.db.QueryRow(`SELECT bookmark FROM reads WHERE thread = ?`, owner).Scan(&bookmark)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return bookmark, err
}

// Forget notes the Digest of something that must never be read again.
func (w *Writer) Forget(digest string) {
	w.exec(`INSERT OR IGNORE INTO forgotten (digest) VALUES (?)`, digest)
}

// Forgotten returns the committed digests that Forget was given.
func (w *Writer) Forgotten() (map[string]bool, error) {
	forgotten := map[string]bool{}
	var digest string
	err := sqlite.EachRow(w.db, `SELECT digest FROM forgotten`, nil, []any{&digest}, func() { forgotten[digest] = true })
	return forgotten, err
}

// RequestScrub notes that the file holds deleted text which must not stay, even if this process is killed.
func (w *Writer) RequestScrub() { w.exec(`UPDATE clock SET unscrubbed = 1`) }

// Scrub rewrites the index and then the file, which leaves nothing of what was deleted.
func (w *Writer) Scrub(ctx context.Context) error {
	if err := w.Commit(); err != nil {
		return err
	}
	for _, step := range []string{`INSERT INTO words (words) VALUES ('optimize')`, `VACUUM`} {
		if _, err := w.db.ExecContext(ctx, step); err != nil {
			return err
		}
	}
	var busy, pages int
	if err := w.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &pages); err != nil {
		return err
	}
	if busy != 0 {
		return errors.New("another program is reading the archive, so deleted text is still in its file. " +
			"Close that program and run smol sessions index")
	}
	w.exec(`UPDATE clock SET unscrubbed = 0`)
	return w.Commit()
}
