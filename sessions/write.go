package sessions

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"
)

// A writer changes the archive, in transactions that it begins as needed. It keeps the first error
// and does nothing after it. Only the holder of the archive's lock has one.
type writer struct {
	db      *sql.DB
	tx      *sql.Tx
	ready   map[string]*sql.Stmt
	version int64
	began   time.Time
	saved   []thread
	err     error
}

func (w *writer) exec(query string, args ...any) {
	w.begin()
	if w.err == nil && w.ready[query] == nil {
		w.ready[query], w.err = w.tx.Prepare(query)
	}
	if w.err == nil {
		_, w.err = w.ready[query].Exec(args...)
	}
}

func (w *writer) begin() {
	if w.err != nil || w.tx != nil {
		return
	}
	if w.tx, w.err = w.db.Begin(); w.err == nil {
		w.ready, w.began = map[string]*sql.Stmt{}, time.Now()
		w.err = w.tx.QueryRow(`UPDATE clock SET version = version + 1 RETURNING version`).Scan(&w.version)
	}
}

// commit ends the transaction, which is undone if anything failed.
func (w *writer) commit() error {
	for _, t := range w.saved {
		columns := t.columns()
		w.exec(`INSERT OR REPLACE INTO threads VALUES (?`+strings.Repeat(", ?", len(columns)-1)+`)`, columns...)
	}
	w.saved = nil
	switch {
	case w.tx == nil:
	case w.err == nil:
		w.err = w.tx.Commit()
	default:
		_ = w.tx.Rollback() // The first error says more.
	}
	w.tx = nil
	return w.err
}

// save takes effect with the commit. Writing a row that has indexes makes FTS5 flush, which must not
// happen for every thread.
func (w *writer) save(t thread) {
	w.begin()
	t.version = w.version
	w.saved = append(w.saved, t)
}

// truncate deletes a thread's pieces from a number on, and its title.
func (w *writer) truncate(thread int64, from int) {
	w.exec(`DELETE FROM words WHERE rowid >= ? AND rowid < ?`, firstRow(thread, from), firstRow(thread+1, 0))
	w.exec(`DELETE FROM chunks WHERE key >= ? AND key < ?`, chunkKey(thread, from), chunkKey(thread+1, 0))
}

func (w *writer) add(thread int64, b batch) {
	for _, c := range b.chunks {
		w.exec(`INSERT OR REPLACE INTO chunks VALUES (?, ?)`, chunkKey(thread, c.first), c.data)
	}
	for _, r := range b.rows {
		w.exec(`INSERT INTO words (rowid, text) VALUES (?, ?)`, int64(firstRow(thread, 0)|r.id), r.words)
	}
}

func (w *writer) remove(t *thread) {
	w.truncate(t.number, 0)
	w.exec(`DELETE FROM reads WHERE thread = ?`, t.number)
	w.exec(`DELETE FROM threads WHERE number = ?`, t.number)
	w.exec(`UPDATE clock SET removed = version`)
}

// erase removes a thread for good. Until scrub has run, its bytes may still lie in the file.
func (w *writer) erase(t *thread, rules string) {
	w.remove(t)
	if t.state == live {
		w.save(thread{number: t.number, source: t.source, store: t.store, stamp: t.stamp + rules, state: ignored})
	}
	w.exec(`UPDATE clock SET unscrubbed = 1`)
}

// scrub rewrites the index and then the file, which leaves nothing of what was deleted.
func (w *writer) scrub(ctx context.Context) error {
	if err := w.commit(); err != nil {
		return err
	}
	for _, step := range []string{`INSERT INTO words (words) VALUES ('optimize')`, `VACUUM`} {
		if _, err := w.db.ExecContext(ctx, step); err != nil {
			return err
		}
	}
	var busy, ignore int
	if err := w.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &ignore, &ignore); err != nil {
		return err
	} else if busy != 0 {
		return errors.New("another program is reading the archive, so deleted text is still in its file. Close that program and run smol sessions index")
	}
	w.exec(`UPDATE clock SET unscrubbed = 0`)
	return w.commit()
}
