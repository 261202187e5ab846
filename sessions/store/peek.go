package store

import (
	"context"
	"encoding/json"
	"slices"
)

// maxFocus is the most transcripts that are looked up one by one. For more, reading them all is as quick.
const maxFocus = 200

// Peek is Read for a process that asks one question and ends, for which loading the catalog would be
// most of the work. The snapshot's catalog is empty until Focus fills it.
func (s *Store) Peek(ctx context.Context, read func(*Snapshot) error) error {
	return s.snapshot(ctx, func(snapshot *Snapshot) (err error) {
		snapshot.isPartial = true
		snapshot.Catalog, err = emptyCatalog(snapshot.tx)
		if err != nil {
			return err
		}
		return read(snapshot)
	})
}

// Focus makes sure that the catalog has the whole session of each row. The rows must be in order.
func (s *Snapshot) Focus(rows []RowID) (err error) {
	if !s.isPartial || len(rows) == 0 {
		return nil
	}
	var numbers []int64
	for _, row := range rows {
		numbers = append(numbers, row.Transcript())
	}
	numbers = slices.Compact(numbers)
	if len(numbers) > maxFocus {
		s.isPartial = false
		s.Catalog, err = (*Catalog)(nil).update(s.tx)
		return err
	}
	c := &Catalog{BySource: map[string]*Transcript{}, revision: s.revision}
	err = c.load(s.tx, `number IN (SELECT value FROM json_each(?))`, asJSON(numbers))
	// Each round adds the copies, parents and subagents of the transcripts so far.
	for asked := 0; err == nil && len(c.ids()) > asked; {
		ids := c.ids()
		asked = len(ids)
		err = c.load(s.tx, `id IN (SELECT value FROM json_each(?1)) OR parent IN (SELECT value FROM json_each(?1))`, asJSON(ids))
	}
	c.groupSessions(&s.chunks)
	s.Catalog = c
	return err
}

// ids returns the ids of the catalog's transcripts and of their parents, each once.
func (c *Catalog) ids() (ids []string) {
	for _, t := range c.BySource {
		ids = append(ids, t.ID)
		if t.Parent != "" {
			ids = append(ids, t.Parent)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// asJSON writes a list for SQLite's json_each.
func asJSON[T int64 | string](list []T) string {
	data, _ := json.Marshal(list) // Numbers and strings cannot fail.
	return string(data)
}

// IsAmbiguous reports whether a prefix of a session's id also begins an id outside that session.
func (s *Snapshot) IsAmbiguous(prefix, id string) (ambiguous bool, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM transcripts WHERE id >= ?1 AND id < ?1 || x'ff' AND ?2 NOT IN (id, parent))`
	err = s.tx.QueryRow(query, prefix, id).Scan(&ambiguous)
	return ambiguous, err
}
