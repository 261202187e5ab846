package store

import (
	"context"
	"database/sql"
	"sync/atomic"

	"smol/internal/parallel"
)

// twinMessages is the size of archive from which a second connection saves more time than opening it takes.
const twinMessages = 20_000

// SideBySide calls read once for each number below count, on two cores if the archive is large.
// Each call must use the snapshot that it is given, which shows the same state as s.
func (s *Snapshot) SideBySide(count int, read func(s *Snapshot, i int) error) error {
	var taken atomic.Int64
	work := func(s *Snapshot) error {
		for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
			if err := read(s, i); err != nil {
				return err
			}
		}
		return nil
	}
	if count < 2 || s.Messages < twinMessages {
		return work(s)
	}
	return parallel.Each(context.Background(), 2, func(connection int) error {
		if connection == 0 {
			return work(s)
		}
		return s.withTwin(work)
	})
}

// withTwin calls read with the same snapshot on another connection. If there can be none, as after
// a write, it does nothing.
func (s *Snapshot) withTwin(read func(*Snapshot) error) error {
	tx, err := s.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil //nolint:nilerr // The first connection does all the work.
	}
	defer func() { _ = tx.Rollback() }()
	var revision int64
	if tx.QueryRow(`SELECT revision FROM state`).Scan(&revision) != nil || revision != s.revision {
		return nil //nolint:nilerr // As above.
	}
	return read(&Snapshot{Catalog: s.Catalog, db: s.db, tx: tx, chunks: chunkCache{db: tx}})
}
