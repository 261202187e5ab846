package store

import (
	"context"
	"database/sql"

	"github.com/tidwall/gjson"

	"smol/internal/sqlite"
	"smol/sessions/transcript"
)

// A Snapshot is one unchanging state of the archive. It is for one goroutine.
type Snapshot struct {
	*Catalog
	db     *sql.DB
	tx     *sql.Tx
	chunks chunkCache
	// isPartial is set if the catalog has only the sessions that Focus was last asked for.
	isPartial bool
}

// Read calls read with a snapshot, which is valid until read returns. Its Catalog stays valid.
func (s *Store) Read(ctx context.Context, read func(*Snapshot) error) error {
	return s.snapshot(ctx, func(snapshot *Snapshot) (err error) {
		snapshot.Catalog, err = s.updateCatalog(snapshot.db, snapshot.tx)
		if err != nil {
			return err
		}
		return read(snapshot)
	})
}

// snapshot calls read with a snapshot that has no catalog yet.
func (s *Store) snapshot(ctx context.Context, read func(*Snapshot) error) error {
	db, err := s.open(ctx)
	if isUnwritable(err) {
		db, err = s.openImmutable(ctx, err)
		if err == nil {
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
	return read(&Snapshot{db: db, tx: tx, chunks: chunkCache{db: tx}})
}

// Catalog returns the catalog as it is now. It is the same one for as long as nothing is written.
func (s *Store) Catalog(ctx context.Context) (catalog *Catalog, err error) {
	err = s.Read(ctx, func(snapshot *Snapshot) error {
		catalog = snapshot.Catalog
		return nil
	})
	return catalog, err
}

func (s *Store) updateCatalog(db *sql.DB, tx *sql.Tx) (*Catalog, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.catalogOf != db {
		s.catalog, s.catalogOf = nil, db
	}
	current, err := s.catalog.update(tx)
	if err == nil {
		s.catalog = current
	}
	return current, err
}

// Message returns a transcript's message by its number, from 1 to t.Messages, or its title and
// branches for TitleNumber. Messages that lie near one another come from the same open chunk, and cost nothing.
func (s *Snapshot) Message(t *Transcript, number int) (Message, error) {
	if number == TitleNumber {
		return Message{Message: transcript.Message{Kind: transcript.Title, Time: t.Updated, Text: t.heading()}}, nil
	}
	return s.chunks.message(t.Number, number)
}

// Skipped counts the records that readers passed over, by host and then by reason.
func (s *Snapshot) Skipped() (map[string]map[string]int, error) {
	counts := map[string]map[string]int{}
	var host, skipped string
	const query = `SELECT host, skipped FROM bookmarks JOIN transcripts ON number = transcript WHERE skipped <> 'null'`
	err := sqlite.EachRow(s.tx, query, nil, []any{&host, &skipped}, func() {
		if counts[host] == nil {
			counts[host] = map[string]int{}
		}
		for reason, count := range gjson.Parse(skipped).ForEach {
			counts[host][reason.Str] += int(count.Int())
		}
	})
	return counts, err
}
