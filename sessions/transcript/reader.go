package transcript

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

// A reader is one read of one source. Each format's code reports to it what a transcript holds.
type reader struct {
	*Cursor
	ctx     context.Context //nolint:containedctx // It lives for one call.
	source  Source
	format  *format
	sink    Sink
	settled bool

	project    string // what Project starts as, if the host records that outside the transcript
	folder     string // where calls run at this point of the transcript, if not in Project
	state      any    // points to the format's state
	resetState func()
}

// keepState returns what a format remembers from one read to the next. It is saved with the cursor,
// and emptied when the transcript starts over. It must hold no text of the conversation.
func keepState[State any](r *reader) *State {
	state := new(State)
	if len(r.State) > 0 && json.Unmarshal(r.State, state) != nil {
		r.Offset = 0 // Without its state the read cannot go on, so it starts over.
	}
	r.state = state
	r.resetState = func() { *state = *new(State) }
	return state
}

func (r *reader) restart() {
	*r.Cursor = Cursor{Version: r.source.Store.Version, Project: r.project}
	if r.state != nil {
		r.resetState()
	}
	r.sink.Restart()
}

func (r *reader) settle() {
	if r.state != nil {
		r.State, _ = json.Marshal(r.state) // States hold only numbers and flags.
	}
	r.settled = true
	r.sink.Settle(*r.Cursor)
}

// say adds a message that is only text.
func (r *reader) say(kind Kind, text string) { r.add(Message{Kind: kind, Text: text}) }

// sayError adds an error of the host or its model provider, if there is one.
func (r *reader) sayError(text string) { r.add(Message{Kind: Output, Text: text, Failed: true}) }

func (r *reader) add(m Message) {
	if m.Kind == Prompt {
		m.Text = withReviewComments(m.Text)
	}
	if m.Kind == Prompt || m.Kind == Output {
		m.Text = withoutSmol(m.Kind, withoutInjected(m.Text, r.format.injectedTags))
	}
	m.Text = strings.TrimSpace(m.Text)
	if m.Text == "" {
		return
	}
	switch m.Kind {
	case Prompt:
		r.abandonRecalls()
	case Output:
		m.Refs = append(m.Refs, outputRefs(m.Text)...)
	}
	namesBranch := r.NewBranch
	if namesBranch {
		r.NewBranch = false
		m.Refs = append(m.Refs, Ref{Kind: Branch, Value: r.Branch})
	}
	m.Time = r.Time
	if m.Time == 0 {
		m.Time = r.source.Modified.UnixMilli()
	}
	r.sink.Add(m)
}

// onBranch notes the git branch, which the next message will name if it has changed.
func (r *reader) onBranch(name string) {
	if name != r.Branch && name != "" && name != "HEAD" {
		r.Branch, r.NewBranch = name, true
	}
}

// at sets the time of the messages that follow, if stamp is one in RFC 3339's form.
func (r *reader) at(stamp string) {
	if t, err := time.Parse(time.RFC3339, stamp); err == nil {
		r.Time = t.UnixMilli()
	}
}

// atMillis sets the time of the messages that follow, unless the record has none.
func (r *reader) atMillis(millis int64) {
	if millis > 0 {
		r.Time = millis
	}
}

// Bounds on the tally of skipped records, whose reasons quote a file that may hold anything.
const (
	maxReasons   = 20
	maxReasonLen = 60
)

// Reasons for skipping that several formats share.
const (
	overLimit = "record over the size limit"
	hostsOwn  = "transcript that the host made for itself"
)

func (r *reader) skip(reason string) {
	r.Broken = true
	if r.Skipped == nil {
		r.Skipped = map[string]int{}
	}
	if len(reason) > maxReasonLen || len(r.Skipped) >= maxReasons && r.Skipped[reason] == 0 {
		reason = "unknown record"
	}
	r.Skipped[reason]++
}

func (r *reader) unknown(kind string) { r.skip(strings.TrimSpace("unknown record " + kind)) }

// keepFirst sets a field that has no value yet.
func keepFirst(field *string, value string) {
	if *field == "" {
		*field = value
	}
}
