package store

import (
	"database/sql"
	"maps"

	"smol/internal/sqlite"
)

// A Catalog lists the transcripts and sessions of one moment. It is shared, and must not be changed.
type Catalog struct {
	Sessions    []*Session            // the latest first, hidden ones too
	Transcripts map[int64]*Transcript // by number
	SessionOf   map[int64]*Session    // by the number of a transcript that has messages
	Messages    int                   // in all transcripts

	BySource   map[string]*Transcript
	LastNumber int64         // the highest number of a transcript
	Moved      []*Transcript // gone from their store, but wholly present under another name
	NeedsScrub bool          // erased text may still lie in the file

	revision    int64
	lastRemoval int64 // the revision in which a transcript was last removed or renamed
}

// emptyCatalog returns a catalog with the state that tx sees, and no transcripts.
func emptyCatalog(tx *sql.Tx) (*Catalog, error) {
	c := &Catalog{BySource: map[string]*Transcript{}}
	var found versions
	const query = `SELECT user_version, index_version, revision, last_removal, needs_scrub FROM state, pragma_user_version`
	err := tx.QueryRow(query).Scan(&found.format, &found.index, &c.revision, &c.lastRemoval, &c.NeedsScrub)
	if err != nil {
		return nil, err
	}
	return c, found.check() // A later smol may migrate the file while this one has it open.
}

// update returns the catalog as tx sees it, reading only the transcripts that are newer than c, which may be nil.
func (c *Catalog) update(tx *sql.Tx) (*Catalog, error) {
	next, err := emptyCatalog(tx)
	switch {
	case err != nil:
		return nil, err
	case c != nil && c.revision == next.revision:
		return c, nil
	case c != nil && c.lastRemoval == next.lastRemoval && c.revision < next.revision:
		next.BySource = maps.Clone(c.BySource)
		err = next.load(tx, `revision > ?`, c.revision)
	default:
		err = next.load(tx, `TRUE`)
	}
	next.groupSessions(&chunkCache{db: tx})
	return next, err
}

// load adds to BySource the transcripts that meet a condition.
func (c *Catalog) load(tx *sql.Tx, condition string, args ...any) error {
	var row Transcript
	names, fields := splitColumns(row.columns())
	return sqlite.EachRow(tx, `SELECT `+names+` FROM transcripts WHERE `+condition, args, fields, func() {
		c.BySource[row.SourceKey] = new(row)
	})
}
