package store

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// A Transcript is what the archive knows of one conversation in a host's store. A session has one,
// and another for each subagent. Times are in Unix milliseconds.
type Transcript struct {
	Number int64 // the archive's own, as in a RowID
	Host   string
	ID     string // the host's own
	Parent string // the id of the session that a subagent works for
	// Project is the folder in which it began.
	Project string
	Title   string
	// Asking holds the ids and fingerprints of the searches that await their reply, with spaces between.
	Asking string
	Totals

	State    State
	HiddenAt int64
	// SourceKey and StoreKey are digests of where it was read from: a path names a project and a
	// session, and must not outlast forgetting them.
	SourceKey, StoreKey string
	Stamp               string // the source's, when it was last read
	Modified            int64
	Leftover            bool // it lies in a store that its host has copied into a newer one

	Revision int64 // the store's, when this row was last written
}

// Totals sums up a transcript's messages so far.
type Totals struct {
	FirstPrompt string `json:"Opening"`
	// Lineage is a checksum of the first LineageMessages messages, which forks share.
	Lineage          uint32
	Started, Updated int64
	Messages         int `json:"Pieces"`
	LastSummary      int `json:"Compacted"` // the number of the summary that the last compaction left, or 0
}

// LineageMessages is how many messages two sessions must share to count as forks of each other.
const LineageMessages = 3

// A State says what has become of a transcript in its host's store.
type State int

// The states. Their values are stored.
const (
	Live    State = iota
	Kept          // it is gone, but not because the user deleted it
	Hidden        // the user deleted it
	Ignored       // forgotten or excluded: only the stamp is kept, so as not to read it again
)

// A column is a column of a table, with the field that holds its value.
type column struct {
	name  string
	field any
}

func (t *Transcript) columns() []column {
	return []column{
		{"number", &t.Number}, {"host", &t.Host}, {"id", &t.ID}, {"parent", &t.Parent},
		{"project", &t.Project}, {"title", &t.Title}, {"asking", &t.Asking},
		{"opening", &t.FirstPrompt}, {"lineage", &t.Lineage}, {"started", &t.Started}, {"updated", &t.Updated},
		{"pieces", &t.Messages}, {"compacted", &t.LastSummary},
		{"state", &t.State}, {"hidden_at", &t.HiddenAt}, {"source", &t.SourceKey}, {"store", &t.StoreKey},
		{"stamp", &t.Stamp}, {"modified", &t.Modified}, {"leftover", &t.Leftover}, {"version", &t.Revision},
	}
}

// splitColumns returns the columns' names as a list for SQL, and their fields in the same order.
func splitColumns(columns []column) (list string, fields []any) {
	var names []string
	for _, c := range columns {
		names = append(names, c.name)
		fields = append(fields, c.field)
	}
	return strings.Join(names, ", "), fields
}

// Digest stands for a path or an id without keeping it.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
