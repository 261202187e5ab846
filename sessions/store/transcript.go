package store

import (
	"strings"

	"smol/internal/text"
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

	State      State
	HiddenAt   int64
	ExcludedBy string // for an ignored one, a digest of the exclusion that keeps it out
	// SourceKey and StoreKey are digests of where it was read from: a path names a project and a
	// session, and must not outlast forgetting them.
	SourceKey, StoreKey string
	Stamp               string // the source's when it was last read, or empty once it has gone
	Modified            int64
	Leftover            bool // it lies in a store that its host has copied into a newer one

	// ReaderVersion and SecretsVersion are those of the reader that read it and of the rules that redacted it.
	ReaderVersion, SecretsVersion int
	LacksRefs                     bool // its text is of format 1, and is still to be given its references
	Unindexed                     bool // the index does not have it yet

	Revision int64 // the store's, when this row was last written
}

// Totals sums up a transcript's messages so far.
type Totals struct {
	FirstPrompt, LastPrompt string // their beginnings, on one line
	Prompts                 int
	Branch                  string // the git branch that it was last on
	Branches                string // those whose names say what the work was about, with spaces between
	// Lineage is a checksum of the first LineageMessages messages, which forks share.
	Lineage          uint32
	Started, Updated int64
	Messages         int
	LastSummary      int // the number of the summary that the last compaction left, or 0
}

// heading is the text that stands under TitleNumber.
func (t *Transcript) heading() string {
	if t.Branches == "" {
		return t.Title
	}
	return strings.TrimSpace(t.Title + "\nbranch " + t.Branches)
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
		{"first_prompt", &t.FirstPrompt}, {"last_prompt", &t.LastPrompt}, {"prompts", &t.Prompts},
		{"branch", &t.Branch}, {"branches", &t.Branches}, {"lineage", &t.Lineage},
		{"started", &t.Started}, {"updated", &t.Updated}, {"messages", &t.Messages}, {"last_summary", &t.LastSummary},
		{"state", &t.State}, {"hidden_at", &t.HiddenAt}, {"source_key", &t.SourceKey}, {"store_key", &t.StoreKey},
		{"stamp", &t.Stamp}, {"modified", &t.Modified}, {"leftover", &t.Leftover},
		{"reader_version", &t.ReaderVersion}, {"secrets_version", &t.SecretsVersion}, {"lacks_refs", &t.LacksRefs},
		{"unindexed", &t.Unindexed}, {"excluded_by", &t.ExcludedBy}, {"revision", &t.Revision},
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
	return text.Digest(24, parts...)
}
