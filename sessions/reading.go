package sessions

import (
	"context"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"smol/internal/text"
	"smol/sessions/transcript"
)

// A Range is consecutive messages of one conversation, with what a program needs to draw them.
type Range struct {
	Session
	Entries []Entry `json:"messages"`
	// First and Last are the ids at the ends of the conversation, which may be a subagent's.
	First int `json:"first_message_id"`
	Last  int `json:"last_message_id"`
}

// An Entry is a message of a Range.
type Entry struct {
	Message
	// Call is the same number for a tool call and its output, or 0 if the host does not pair them.
	Call  uint32     `json:"call,omitempty"`
	Edits []FileEdit `json:"edits,omitempty"`
}

// A FileEdit is what a call did to one file. A path inside the project is relative to it.
type FileEdit struct {
	Kind string `json:"kind"` // written, moved or deleted
	Path string `json:"path"`
	From string `json:"from,omitempty"` // where a moved file was
	// Diff is unified. Its line numbers count from the edited text, since a transcript seldom has the file's.
	Diff string `json:"diff,omitempty"`
}

// Read returns up to count messages of a session, from the one with that id on. Its cost does not grow
// with the session. It does not look for new messages, so that a reader never waits for indexing.
func (a *Archive) Read(ctx context.Context, id string, from, count int) (r Range, err error) {
	err = a.readStored(ctx, func(v *view) error {
		s, place, err := v.find(id)
		if err != nil {
			return err
		}
		if from >= idsPerTranscript {
			place = from / idsPerTranscript
		}
		if from < 0 || place >= len(s.Transcripts) {
			return fmt.Errorf("session %s has no message %d", s.ID, from)
		}
		t := s.Transcripts[place]
		r = Range{Session: v.located(s), Entries: []Entry{}, First: messageID(s, t, 1), Last: messageID(s, t, t.Messages)}
		for number := max(from%idsPerTranscript, 1); number <= t.Messages && len(r.Entries) < count; number++ {
			m, err := v.Message(t, number)
			if err != nil {
				return err
			}
			m.Text = text.Printable(m.Text)
			r.Entries = append(r.Entries, Entry{newMessage(messageID(s, t, number), m), m.Call, fileEdits(s.Project, m.Refs)})
		}
		return nil
	})
	return r, err
}

func fileEdits(project string, refs []transcript.Ref) (edits []FileEdit) {
	for _, ref := range refs {
		edit := FileEdit{Kind: ref.Kind.String()}
		edit.Path, _ = relativeTo(project, text.Printable(ref.Value))
		switch ref.Kind {
		case transcript.FileWritten:
			edit.Diff = udiff.Unified("", "", wholeLines(ref.Removed), wholeLines(ref.Added))
		case transcript.FileMoved:
			edit.From, _ = relativeTo(project, text.Printable(ref.Removed))
		case transcript.FileDeleted:
		default:
			continue
		}
		edits = append(edits, edit)
	}
	return edits
}

// wholeLines ends a piece of a file with a line break, so that a diff does not remark on its absence.
func wholeLines(piece string) string {
	if piece == "" {
		return ""
	}
	return strings.TrimSuffix(text.Printable(piece), "\n") + "\n"
}
