package sessions

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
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

const idsPerThread = store.MaxMessages + 1

func messageID(s *store.Session, t *store.Transcript, number int) int {
	if number == store.TitleNumber {
		number = 1
	}
	return slices.Index(s.Transcripts, t)*idsPerThread + number
}

func (v *view) message(s *store.Session, t *store.Transcript, number int) (Message, error) {
	p, err := v.Message(t, number)
	return Message{messageID(s, t, number), p.Kind, time.UnixMilli(p.Time), p.Text, p.Failed, p.Continued}, err
}

// collect returns up to limit of the wanted messages between two numbers, going from the first to the second.
func (v *view) collect(s *store.Session, t *store.Transcript, from, to, limit int, wanted func(Message) bool) (found []Message, err error) {
	step := 1
	if to < from {
		step = -1
	}
	for number := from; number != to+step && len(found) < limit; number += step {
		m, err := v.message(s, t, number)
		if err != nil {
			return nil, err
		}
		if wanted == nil || wanted(m) {
			found = append(found, m)
		}
	}
	if step < 0 {
		slices.Reverse(found)
	}
	return found, nil
}

// An Excerpt is some of a session's messages.
type Excerpt struct {
	Session
	Messages  []Message  `json:"messages"`
	Subagents []Subagent `json:"subagents,omitempty"`
	// First and Last are the ids at the ends of the conversation that the messages come from.
	First, Last int  `json:"-"`
	Gaps        Gaps `json:"-"`
}

// A Subagent is a conversation inside a session.
type Subagent struct {
	First int    `json:"first_message_id"`
	Task  string `json:"task"`
	Copy  bool   `json:"copy,omitempty"` // no subagent's, but a copy of the session's own that has other messages
}

// Label says what kind of conversation it is.
func (s Subagent) Label() string {
	if s.Copy {
		return "Another copy"
	}
	return "Subagent"
}

// excerpt reads the messages that choose picks from the thread that a message id, or else the session id, means.
func (a *Archive) excerpt(ctx context.Context, id string, message int, choose func(*view, *store.Session, *store.Transcript) ([]Message, error)) (e Excerpt, err error) {
	e.Gaps, err = a.readFresh(ctx, func(v *view) error {
		s, place, err := v.find(id)
		if err != nil {
			return err
		}
		if message >= idsPerThread {
			place = message / idsPerThread
		}
		if place >= len(s.Transcripts) || message%idsPerThread > s.Transcripts[place].Messages {
			return fmt.Errorf("session %s has no message %d; its own run from 1 to %d", s.ID, message, s.Transcripts[0].Messages)
		}
		t := s.Transcripts[place]
		e.Session, e.First, e.Last = s.SessionInfo, messageID(s, t, 1), messageID(s, t, t.Messages)
		for _, sub := range s.Transcripts[1:] {
			e.Subagents = append(e.Subagents, Subagent{messageID(s, sub, 1), sub.FirstPrompt, sub.ID == s.ID})
		}
		e.Messages, err = choose(v, s, t)
		return err
	})
	return e, err
}

// Around returns a message with window others on each side.
func (a *Archive) Around(ctx context.Context, id string, message, window int) (Excerpt, error) {
	return a.excerpt(ctx, id, max(message, 1), func(v *view, s *store.Session, t *store.Transcript) ([]Message, error) {
		number := max(message%idsPerThread, 1)
		return v.collect(s, t, max(1, number-window), min(t.Messages, number+window), store.MaxMessages, nil)
	})
}

// Ends returns the first and the last count things that were said in a session, without its tool calls.
func (a *Archive) Ends(ctx context.Context, id string, count int) (Excerpt, error) {
	said := func(m Message) bool {
		return !m.Continued && (m.Kind == transcript.Prompt || m.Kind == transcript.Answer || m.Kind == transcript.Summary)
	}
	return a.excerpt(ctx, id, 0, func(v *view, s *store.Session, t *store.Transcript) ([]Message, error) {
		opening, err := v.collect(s, t, 1, t.Messages, count, said)
		if err != nil || len(opening) < count {
			return opening, err
		}
		end, err := v.collect(s, t, t.Messages, opening[count-1].ID%idsPerThread, count, func(m Message) bool { return said(m) && m.ID > opening[count-1].ID })
		return append(opening, end...), err
	})
}

// Whole returns every message of a session, followed by those of its subagents.
func (a *Archive) Whole(ctx context.Context, id string) (Excerpt, error) {
	return a.excerpt(ctx, id, 0, func(v *view, s *store.Session, _ *store.Transcript) (all []Message, err error) {
		for _, t := range s.Transcripts {
			messages, err := v.collect(s, t, 1, t.Messages, store.MaxMessages, nil)
			if err != nil {
				return nil, err
			}
			all = append(all, messages...)
		}
		return all, nil
	})
}

var trouble = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(error|exception)\b|\b(fail(s|ed|ure)?|fatal|panic|traceback|refused|denied)\b`)
})

// sequel returns what was done about a finding that is a failure: the first edit after it, or else the
// first command, and the last answer before the user spoke again.
func (s *search) sequel(f finding, snippet string) ([]Message, error) {
	reported := f.piece.Kind == transcript.Output || f.piece.Kind == transcript.Prompt
	const reach = 60
	if f.number >= f.thread.Messages || !reported && f.piece.Kind != transcript.Call {
		return nil, nil
	}
	after, err := s.collect(f.Session, f.thread, f.number+1, f.thread.Messages, reach, func(m Message) bool { return !m.Continued })
	if len(after) == 0 {
		return nil, err
	}
	if failure := f.piece.Failed || reported && trouble().MatchString(snippet) || !reported && after[0].Failed; !failure {
		return nil, nil
	}
	var action, answer Message
	for _, m := range after {
		if m.Kind == transcript.Prompt && answer.ID != 0 {
			break
		}
		if m.Kind == transcript.Answer {
			answer = m
		} else if m.Kind == transcript.Edit && action.Kind != transcript.Edit || m.Kind == transcript.Call && action.ID == 0 {
			action = m
		}
	}
	steps := slices.DeleteFunc([]Message{action, answer}, func(m Message) bool { return m.ID == 0 })
	slices.SortFunc(steps, func(a, b Message) int { return a.ID - b.ID })
	return steps, nil
}
