package sessions

import (
	"slices"

	"smol/internal/text"
	"smol/sessions/internal/quote"
	"smol/sessions/rank"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// admitted returns the sessions that pass the filter, the latest first. The asker's own is not among them.
func (f *filter) admitted() (sessions []*store.Session) {
	for _, s := range f.view.Sessions {
		if f.admitsSession(s) && !f.isAsker(s) {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

func listSessions(f *filter) Result {
	sessions := f.admitted()
	if rank.Order(f.query.Sort) == rank.Oldest {
		slices.Reverse(sessions)
	}
	result := Result{Total: len(sessions), Listed: true}
	for _, s := range page(sessions, f.query) {
		main := s.Transcripts[0]
		hit := newHit(s, main, 1, transcript.Prompt)
		hit.Snippet = main.FirstPrompt
		if main.Prompts > 1 {
			hit.LastPrompt = main.LastPrompt
		}
		result.Hits = append(result.Hits, hit)
	}
	return result
}

// A listed message is one of a role that the query asks for.
type listed struct {
	session    *store.Session
	transcript *store.Transcript
	number     int
}

// listMessages returns the messages of some roles: those of one session in order, or else the latest first.
func listMessages(f *filter) (Result, error) {
	var all []listed
	for _, s := range slices.Backward(f.admitted()) {
		for _, t := range s.Transcripts {
			numbers, err := f.numbersIn(s, t)
			if err != nil {
				return Result{}, err
			}
			for _, number := range numbers {
				all = append(all, listed{s, t, number})
			}
		}
	}
	if order := rank.Order(f.query.Sort); order == rank.Newest || f.within == nil && order != rank.Oldest {
		slices.Reverse(all)
	}
	result := Result{Total: len(all), ByMessage: true, Listed: true}
	for _, l := range page(all, f.query) {
		m, err := f.view.Message(l.transcript, l.number)
		if err != nil {
			return Result{}, err
		}
		failed, err := f.view.hasFailed(l.transcript, l.number, m)
		if err != nil {
			return Result{}, err
		}
		hit := newHit(l.session, l.transcript, l.number, m.Kind)
		content := describe(m)
		hit.Snippet = text.Clip(content, snippetLength)
		hit.Passages = []Passage{hit.passage(content, failed)}
		result.Hits = append(result.Hits, hit)
	}
	return result, nil
}

// numbersIn returns the numbers of a transcript's messages that the filter admits, without their later parts.
func (f *filter) numbersIn(s *store.Session, t *store.Transcript) (numbers []int, err error) {
	outline, err := f.view.Outline(t)
	if err != nil {
		return nil, err
	}
	isWithinPeriod := f.overlaps(t.Started, t.Started) && f.overlaps(t.Updated, t.Updated)
	for i, shape := range outline {
		isTask := shape.Kind() == transcript.Prompt && t.ID != s.ID // What a subagent is told, the user did not say.
		if shape.Continued() || isTask || !f.AdmitsKind(shape.Kind()) {
			continue
		}
		if !isWithinPeriod {
			m, err := f.view.Message(t, i+1)
			if err != nil {
				return nil, err
			}
			if !f.AdmitsMessage(m) {
				continue
			}
		}
		numbers = append(numbers, i+1)
	}
	return numbers, nil
}

// describe puts a message on one line. An edit is told by what it changed.
func describe(m store.Message) string {
	content := m.Text
	if files, lines := quote.Change(m.Refs); m.Kind == transcript.Edit && lines != "" {
		content = files + ": " + lines
	}
	return text.OneLine(text.Printable(content))
}
