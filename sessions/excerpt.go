package sessions

import (
	"context"
	"fmt"
	"slices"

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

// Conversation returns the excerpt with only what the user and the session's own agent said.
func (e Excerpt) Conversation() Excerpt {
	e.Messages = slices.DeleteFunc(slices.Clone(e.Messages), func(m Message) bool {
		return !isSaid(m) || m.ID < e.First || m.ID > e.Last
	})
	return e
}

func isSaid(m Message) bool {
	return m.Kind == transcript.Prompt || m.Kind == transcript.Answer || m.Kind == transcript.Summary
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

func subagentsOf(s *store.Session) (subagents []Subagent) {
	for _, t := range s.Transcripts[1:] {
		subagents = append(subagents, Subagent{First: messageID(s, t, 1), Task: t.FirstPrompt, Copy: t.ID == s.ID})
	}
	return subagents
}

// Around returns a message of a session with window others on each side.
func (a *Archive) Around(ctx context.Context, id string, message, window int) (Excerpt, error) {
	return a.AroundIn(ctx, Query{Session: id}, message, window)
}

// AroundIn is Around for the query's session. The others are those of the query's roles and period.
func (a *Archive) AroundIn(ctx context.Context, q Query, message, window int) (Excerpt, error) {
	return a.excerpt(ctx, q, max(message, 1), func(f *filter, t *store.Transcript) ([]Message, error) {
		number := max(message%idsPerTranscript, 1)
		focus, err := f.view.message(f.within, t, number)
		if err != nil {
			return nil, err
		}
		before, err := f.collect(t, number-1, -1, window)
		if err != nil {
			return nil, err
		}
		slices.Reverse(before)
		after, err := f.collect(t, number+1, 1, window)
		return slices.Concat(before, []Message{focus}, after), err
	})
}

// ConversationAround returns a message of a session, with window prompts and answers on each side.
func (a *Archive) ConversationAround(ctx context.Context, id string, message, window int) (Excerpt, error) {
	e, err := a.Around(ctx, id, message, store.MaxMessages)
	e.Messages = slices.DeleteFunc(e.Messages, func(m Message) bool { return m.ID != message && !isSaid(m) })
	at := slices.IndexFunc(e.Messages, func(m Message) bool { return m.ID == message })
	window = min(window, len(e.Messages))
	e.Messages = e.Messages[max(at-window, 0):min(at+window+1, len(e.Messages))]
	return e, err
}

// Whole returns every message of a session, followed by those of its subagents.
func (a *Archive) Whole(ctx context.Context, id string) (Excerpt, error) {
	return a.excerpt(ctx, Query{Session: id}, 0, func(f *filter, _ *store.Transcript) (all []Message, err error) {
		for _, t := range f.within.Transcripts {
			messages, err := f.collect(t, 1, 1, store.MaxMessages)
			if err != nil {
				return nil, err
			}
			all = append(all, messages...)
		}
		return all, nil
	})
}

// A chooser picks messages from a transcript of the filter's session.
type chooser func(*filter, *store.Transcript) ([]Message, error)

// excerpt has choose pick from the transcript that a message's id, or else the query's session id, means.
func (a *Archive) excerpt(ctx context.Context, q Query, message int, choose chooser) (e Excerpt, err error) {
	e.Gaps, err = a.readFresh(ctx, func(v *view) error {
		f, err := newSessionFilter(v, q)
		if err != nil {
			return err
		}
		s, place := f.within, f.place
		if message >= idsPerTranscript {
			place = message / idsPerTranscript
		}
		if place >= len(s.Transcripts) || message%idsPerTranscript > s.Transcripts[place].Messages {
			return fmt.Errorf("session %s has no message %d; its own run from 1 to %d", s.ID, message, s.Transcripts[0].Messages)
		}
		t := s.Transcripts[place]
		e.Session, e.Subagents = v.located(s), subagentsOf(s)
		e.First, e.Last = messageID(s, t, 1), messageID(s, t, t.Messages)
		e.Messages, err = choose(f, t)
		return err
	})
	return e, err
}

// collect returns up to limit of a transcript's messages that pass the filter, going from a number in steps of 1 or -1.
func (f *filter) collect(t *store.Transcript, from, step, limit int) (found []Message, err error) {
	for number := from; number >= 1 && number <= t.Messages && len(found) < limit; number += step {
		m, err := f.view.Message(t, number)
		if err != nil {
			return nil, err
		}
		if (len(f.query.Roles) == 0 || f.AdmitsKind(m.Kind)) && f.overlaps(m.Time, m.Time) {
			found = append(found, newMessage(messageID(f.within, t, number), m))
		}
	}
	return found, nil
}
