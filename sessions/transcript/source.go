package transcript

import (
	"context"
	"encoding/json"
	"time"
)

// A Source is one transcript in a store: a session, or a subagent's share of one.
type Source struct {
	Store    *Store
	Name     string // a path, followed by #id if the file holds many sessions
	Stamp    string // differs whenever the transcript may have changed
	Modified time.Time

	appendOnly bool
	read       func(*reader) error
}

// OnlyGrows reports whether the host only ever appends to the transcript. In the other stores, undoing
// a turn takes its messages out.
func (s Source) OnlyGrows() bool { return s.appendOnly }

// A Cursor is what one read hands to the next, so that it can go on where this one stopped.
type Cursor struct {
	ID      string `json:"id,omitempty"`      // the host's own
	Parent  string `json:"parent,omitempty"`  // the session that a subagent works for
	Project string `json:"project,omitempty"` // the working folder
	Title   string `json:"title,omitempty"`   // as the user or the host named the session
	Branch  string `json:"branch,omitempty"`  // the latest

	// Skipped counts the records that were passed over, by reason.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Broken says that this read passed over a record, or ended inside one. Messages that it lacks may be lost, and not undone.
	Broken bool `json:"-"`

	// The rest is for the readers alone, and holds no text of the conversation.
	Version   int             `json:"version,omitempty"`   // of the reader
	Offset    int64           `json:"offset,omitempty"`    // bytes of a file, or messages of a database
	Check     uint32          `json:"check,omitempty"`     // tells whether what lies before Offset is still the same
	Time      int64           `json:"time,omitempty"`      // of the last record, for records that have none
	NewBranch bool            `json:"newBranch,omitempty"` // no message has named Branch yet
	Waiting   []ownCall       `json:"waiting,omitempty"`
	State     json.RawMessage `json:"state,omitempty"` // what one format must remember; see keepState
}

// A Sink receives what a read finds.
type Sink interface {
	// Restart says that the messages come from the transcript's beginning.
	Restart()
	// Add takes a message. Its strings stay valid, but may hold a much longer record in memory.
	Add(Message)
	// Settle says that the next read will go on from here: later messages may still change.
	Settle(Cursor)
}

// Read sends sink the messages that follow cursor, and keeps cursor current while it does. A cursor
// that another version of the reader left starts the transcript over.
func (s Source) Read(ctx context.Context, cursor *Cursor, sink Sink) error {
	if cursor.Version != s.Store.Version {
		*cursor = Cursor{}
	}
	r := &reader{Cursor: cursor, ctx: ctx, source: s, format: s.Store.format, sink: sink}
	if err := s.read(r); err != nil {
		return err
	}
	if !r.settled {
		r.settle()
	}
	return nil
}
