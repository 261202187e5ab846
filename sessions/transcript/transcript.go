// Package transcript finds the conversations that coding agents keep on disk and reads them all as
// one kind of message. It never changes a host's files. Text that a host injected and smol's own
// replies are left out, and a record that it does not know is counted and passed over.
package transcript

import (
	"context"
	"strings"
	"time"
)

// A Kind says who produced a message, and how. The values are stored in archives.
type Kind uint8

// The kinds of message.
const (
	Prompt Kind = iota
	Answer
	Reasoning
	Call
	Output
	Summary // stands for what came before it, after a compaction
	Edit    // a call that wrote to a file
	Title
	Recall // a call that searched the past: part of the story, but never worth finding
)

func (k Kind) String() string {
	return [...]string{"user", "assistant", "reasoning", "call", "output", "summary", "edit", "title", "call"}[k]
}

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// A Message is one thing that was said or done.
type Message struct {
	Kind   Kind
	Time   int64 // Unix milliseconds
	Text   string
	Failed bool
	// Call is a checksum of the host's id for a tool call. A call and its Output share it; 0 is unknown.
	Call uint32
	Refs []Ref
}

// A Source is one transcript in a store: a session, or a subagent's share of one.
type Source struct {
	Store    *Store
	Name     string // a path, followed by #id if the file holds many sessions
	Stamp    string // differs whenever the transcript may have changed
	Modified time.Time
	read     func(*reader) error
}

// OnlyGrows reports whether the host only ever appends to the transcript. In the other stores, undoing
// a turn takes its messages out.
func (s Source) OnlyGrows() bool { return hasSuffix(s.Name, []string{".jsonl", ".jsonl.zst"}) }

// A Cursor is what one read hands to the next, so that it can go on where this one stopped.
type Cursor struct {
	ID      string `json:"id,omitempty"`      // the host's own
	Parent  string `json:"parent,omitempty"`  // the session that a subagent works for
	Project string `json:"project,omitempty"` // the working folder
	Title   string `json:"title,omitempty"`

	Branch    string `json:"branch,omitempty"`
	NewBranch bool   `json:"newBranch,omitempty"`

	Offset  int64          `json:"offset,omitempty"` // bytes of a file, or messages of a database
	Check   uint32         `json:"check,omitempty"`  // tells whether what lies before Offset is still the same
	Time    int64          `json:"time,omitempty"`   // of the last record, for records that have none
	Skipped map[string]int `json:"skipped,omitempty"`
	Waiting []ownCall      `json:"waiting,omitempty"`

	Items       bool   `json:"items,omitempty"`       // Codex: completed items tell the whole story
	FirstOwn    int64  `json:"firstOwn,omitempty"`    // Codex: earlier ordinals are the parent's
	LastSaid    uint32 `json:"lastSaid,omitempty"`    // Codex: a checksum of the last message
	CopiesUntil int64  `json:"copiesUntil,omitempty"` // Gemini: records up to this time repeat older ones
}

// A Sink receives what a read finds.
type Sink interface {
	// Restart says that the transcript was rewritten, so that the messages come from its beginning.
	Restart()
	// Add takes a message, whose text is only valid during the call.
	Add(Message)
	// Settle says that the next read will go on from here: later messages may still change.
	Settle(Cursor)
}

// Read sends sink the messages that follow cursor, and keeps cursor current while it does.
func (s Source) Read(ctx context.Context, cursor *Cursor, sink Sink) error {
	r := &reader{Cursor: cursor, ctx: ctx, source: s, sink: sink}
	if err := s.read(r); err != nil {
		return err
	}
	if !r.settled {
		r.settle()
	}
	return nil
}

// A reader is one read of one source.
type reader struct {
	*Cursor
	ctx     context.Context //nolint:containedctx // It lives for one call.
	source  Source
	sink    Sink
	settled bool
}

func (r *reader) restart() {
	*r.Cursor = Cursor{}
	r.sink.Restart()
}

func (r *reader) settle() {
	r.settled = true
	r.sink.Settle(*r.Cursor)
}

func (r *reader) say(kind Kind, text string) { r.add(Message{Kind: kind, Text: text}) }

func (r *reader) add(m Message) {
	if m.Kind == Prompt || m.Kind == Output {
		m.Text = withoutSmol(m.Kind, withoutInjected(m.Text))
	}
	if m.Text = strings.TrimSpace(m.Text); m.Text == "" {
		return
	}
	if m.Kind == Prompt {
		r.abandonRecalls()
	}
	if m.Time = r.Time; m.Time == 0 {
		m.Time = r.source.Modified.UnixMilli()
	}
	r.sink.Add(m)
	if m.Kind == Answer && r.NewBranch {
		r.NewBranch = false
		r.say(Title, "branch "+r.Branch)
	}
}

// onBranch notes the git branch, whose name often says what the work is about. It becomes a title
// after the next answer, where it parts no call from its output.
func (r *reader) onBranch(name string) {
	if name != r.Branch && name != "" && name != "main" && name != "master" && name != "HEAD" {
		r.Branch, r.NewBranch = strings.Clone(name), true
	}
}

// at sets the time of the messages that follow, if stamp is one.
func (r *reader) at(stamp string) {
	if t, err := time.Parse(time.RFC3339, stamp); err == nil {
		r.Time = t.UnixMilli()
	}
}

// Bounds on the tally of skipped records, whose reasons quote a file that may hold anything.
const (
	maxReasons   = 20
	maxReasonLen = 60
)

func (r *reader) skip(reason string) {
	if r.Skipped == nil {
		r.Skipped = map[string]int{}
	}
	if len(reason) > maxReasonLen || len(r.Skipped) >= maxReasons && r.Skipped[reason] == 0 {
		reason = "unknown record"
	}
	r.Skipped[reason]++
}

func (r *reader) unknown(kind string) { r.skip(strings.TrimSpace("unknown record " + kind)) }

// keepFirst sets a field that has no value yet. It copies, since value may lie in a reused buffer.
func keepFirst(field *string, value string) {
	if *field == "" {
		*field = strings.Clone(value)
	}
}
