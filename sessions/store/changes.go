package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"smol/internal/sqlite"
)

// Save writes a transcript's row, with the commit.
func (w *Writer) Save(t Transcript) {
	w.begin()
	t.Revision = w.revision
	names, fields := splitColumns(t.columns())
	w.execAtCommit(`INSERT OR REPLACE INTO transcripts (`+names+`) VALUES (?`+strings.Repeat(", ?", len(fields)-1)+`)`, fields...)
}

// Rename saves a transcript whose SourceKey has changed.
func (w *Writer) Rename(t Transcript) {
	w.Save(t)
	w.exec(`UPDATE state SET last_removal = revision`) // Catalogs know it by its old key.
}

// Truncate deletes a transcript's messages from a number on, and its title.
func (w *Writer) Truncate(t *Transcript, from int) {
	start, end := chunkKey(t.Number, from), chunkKey(t.Number+1, 0)
	w.exec(`DELETE FROM chunks WHERE key >= ? AND key < ?`, start, end)
	if t.Unindexed {
		return
	}
	w.exec(`DELETE FROM words WHERE rowid >= ? AND rowid < ?`, FirstRow(t.Number, from), FirstRow(t.Number+1, 0))
	w.exec(`DELETE FROM refs WHERE message >= ? AND message < ?`, start, end)
	w.exec(`DELETE FROM outlines WHERE transcript = ?`, t.Number)
}

// Append adds a batch of messages to a transcript.
func (w *Writer) Append(owner int64, b Batch) {
	for _, c := range b.chunks {
		w.exec(`INSERT OR REPLACE INTO chunks (key, data) VALUES (?, ?)`, chunkKey(owner, c.first), c.data)
	}
	for _, row := range b.rows {
		w.exec(`INSERT INTO words (rowid, text) VALUES (?, ?)`, int64(FirstRow(owner, 0)|row.id), row.words)
	}
	for _, ref := range b.refs {
		w.saveRef(owner, ref)
	}
	if len(b.outline) > 0 {
		w.exec(`INSERT OR REPLACE INTO outlines (transcript, shapes) VALUES (?, ?)`, owner, convertBytes[byte](b.outline))
	}
}

// EachMessage visits a transcript's committed messages in order. Any goroutine may call it.
func (w *Writer) EachMessage(ctx context.Context, t *Transcript, visit func(Message)) error {
	chunks := chunkCache{db: w.db}
	for number := 1; number <= t.Messages && ctx.Err() == nil; number++ {
		m, err := chunks.message(t.Number, number)
		if err != nil {
			return err
		}
		visit(m)
	}
	return ctx.Err()
}

// Remove deletes a transcript with all its messages.
func (w *Writer) Remove(t *Transcript) {
	w.Truncate(t, 1)
	w.exec(`DELETE FROM bookmarks WHERE transcript = ?`, t.Number)
	w.exec(`DELETE FROM transcripts WHERE number = ?`, t.Number)
	w.exec(`UPDATE state SET last_removal = revision`)
}

// SaveBookmark notes where the next read of a transcript begins, and what its reader has skipped. Both are JSON.
func (w *Writer) SaveBookmark(owner int64, bookmark, skipped string) {
	w.exec(`INSERT OR REPLACE INTO bookmarks (transcript, bookmark, skipped) VALUES (?, ?, ?)`, owner, bookmark, skipped)
}

// Bookmark returns a transcript's committed bookmark, or nil. Any goroutine may call it.
func (w *Writer) Bookmark(owner int64) (bookmark []byte, err error) {
	err = w.db.QueryRow(`SELECT bookmark FROM bookmarks WHERE transcript = ?`, owner).Scan(&bookmark)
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
func (w *Writer) RequestScrub() { w.exec(`UPDATE state SET needs_scrub = 1`) }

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
	w.exec(`UPDATE state SET needs_scrub = 0`)
	return w.Commit()
}
