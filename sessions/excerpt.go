package sessions

import (
	"context"
	"fmt"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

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

// excerpt reads the messages that choose picks from the transcript that a message id, or else the session id, means.
func (a *Archive) excerpt(ctx context.Context, id string, message int, choose func(*view, *store.Session, *store.Transcript) ([]Message, error)) (e Excerpt, err error) {
	e.Gaps, err = a.readFresh(ctx, func(v *view) error {
		s, place, err := v.find(id)
		if err != nil {
			return err
		}
		if message >= idsPerTranscript {
			place = message / idsPerTranscript
		}
		if place >= len(s.Transcripts) || message%idsPerTranscript > s.Transcripts[place].Messages {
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
		number := max(message%idsPerTranscript, 1)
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
		end, err := v.collect(s, t, t.Messages, opening[count-1].ID%idsPerTranscript, count, func(m Message) bool { return said(m) && m.ID > opening[count-1].ID })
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
