package sessions

import (
	"slices"
	"time"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A Message is one thing that was said or done, or a part of a long one.
type Message struct {
	// ID counts from 1 in a session, and from 1000001, 2000001 and so on in its subagents.
	ID        int             `json:"id"`
	Kind      transcript.Kind `json:"kind"`
	Time      time.Time       `json:"time"`
	Text      string          `json:"text"`
	Failed    bool            `json:"failed,omitempty"`
	Continued bool            `json:"continued,omitempty"` // it goes on from the one before
}

// Label says what kind of message it is: "assistant", "failed output", "output, continued".
func (m Message) Label() string {
	switch {
	case m.Continued:
		return m.Kind.String() + ", continued"
	case m.Failed:
		return "failed " + m.Kind.String()
	}
	return m.Kind.String()
}

const idsPerTranscript = store.MaxMessages + 1

func messageID(s *store.Session, t *store.Transcript, number int) int {
	if number == store.TitleNumber {
		number = 1
	}
	return slices.Index(s.Transcripts, t)*idsPerTranscript + number
}

func newMessage(id int, m store.Message) Message {
	return Message{ID: id, Kind: m.Kind, Time: time.UnixMilli(m.Time), Text: m.Text, Failed: m.Failed, Continued: m.Continued}
}

func (v *view) message(s *store.Session, t *store.Transcript, number int) (Message, error) {
	m, err := v.Message(t, number)
	return newMessage(messageID(s, t, number), m), err
}

// hasFailed reports whether a message is a failure, or an edit that the host did not make. Only its
// output tells that, and without the output it would pass for a change.
func (v *view) hasFailed(t *store.Transcript, number int, m store.Message) (bool, error) {
	if m.Kind != transcript.Edit {
		return m.Failed, nil
	}
	links, err := v.LinksAt(t, number)
	return m.Failed || slices.ContainsFunc(links, func(l store.Link) bool { return l.Failed }), err
}
