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

// update returns the catalog as tx sees it, reading only the transcripts that are newer than c, which may be nil.
func (c *Catalog) update(tx *sql.Tx) (*Catalog, error) {
	next := &Catalog{BySource: map[string]*Transcript{}}
	var found versions
	const query = `SELECT user_version, index_version, revision, last_removal, needs_scrub FROM state, pragma_user_version`
	err := tx.QueryRow(query).Scan(&found.format, &found.index, &next.revision, &next.lastRemoval, &next.NeedsScrub)
	if err != nil {
		return nil, err
	}
	if err := found.check(); err != nil { // A later smol may migrate the file while this one has it open.
		return nil, err
	}
	if c != nil && c.revision == next.revision {
		return c, nil
	}
	var since int64
	if c != nil && c.lastRemoval == next.lastRemoval && c.revision < next.revision {
		next.BySource = maps.Clone(c.BySource)
		since = c.revision
	}
	var row Transcript
	names, fields := splitColumns(row.columns())
	err = sqlite.EachRow(tx, `SELECT `+names+` FROM transcripts WHERE revision > ?`, []any{since}, fields, func() {
		next.BySource[row.SourceKey] = new(row)
	})
	next.groupSessions(&chunkCache{db: tx})
	return next, err
}
