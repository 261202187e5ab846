package sessions

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/sessions/rank"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A Digest is a session as an outline, from which its work can be taken up.
type Digest struct {
	Session
	Started time.Time `json:"started"`
	Branch  string    `json:"branch,omitempty"`
	// Turns is one page of TotalTurns. LastTurn is the session's last, whether or not it is on the page.
	Turns      []Turn `json:"turns"`
	TotalTurns int    `json:"total_turns"`
	LastTurn   Turn   `json:"last_turn"`
	Work
	Unfinished Unfinished `json:"unfinished"`
	Subagents  []Subagent `json:"subagents,omitempty"`
	// LastID is the id of the last message.
	LastID int  `json:"last_message_id"`
	Gaps   Gaps `json:"-"`
}

// A Turn is a prompt and all that followed it before the next.
type Turn struct {
	// Prompt is zero if the session begins with something else.
	Prompt Message `json:"prompt"`
	// Ending is the turn's last message, on one line. It is zero if nothing followed the prompt, and no
	// answer if the turn was cut short.
	Ending Message `json:"ending"`
	Edits  int     `json:"edits,omitempty"`
}

// OpenEnds says what the session left unfinished, one thing to an item.
func (d Digest) OpenEnds() (ends []string) {
	switch last := d.LastTurn; {
	case last.Ending.ID == 0 && last.Prompt.ID != 0:
		ends = append(ends, fmt.Sprintf("prompt #%d got no reply", last.Prompt.ID))
	case last.Ending.ID != 0 && last.Ending.Kind != transcript.Answer:
		ends = append(ends, fmt.Sprintf("the last turn stopped at #%d, before an answer", last.Ending.ID))
	}
	open := d.Unfinished
	if open.FailingCommand != "" {
		ends = append(ends, "the last command failed: "+open.FailingCommand)
	}
	for _, task := range open.Tasks {
		ends = append(ends, "open task: "+task)
	}
	if open.Uncommitted != nil {
		ends = append(ends, "edited after its last commit: "+strings.Join(open.Uncommitted, ", "))
	}
	return ends
}

// A turnRange holds the numbers of a turn's first and last message.
type turnRange struct{ first, last int }

// Digest returns the outline of the query's session. The query's period, order, offset and limit select
// the turns. With no limit it has them all.
func (a *Archive) Digest(ctx context.Context, q Query) (d Digest, err error) {
	gaps, err := a.readFresh(ctx, func(v *view) error {
		f, err := newSessionFilter(v, q)
		if err != nil {
			return err
		}
		d, err = digest(f)
		return err
	})
	d.Gaps = gaps
	return d, err
}

// newSessionFilter returns the filter of a query that names a session, which must pass it.
func newSessionFilter(v *view, q Query) (*filter, error) {
	if _, _, err := v.find(q.Session); err != nil {
		return nil, err
	}
	f, err := newFilter(v, q)
	if err == nil && !f.admitsSession(f.within) {
		s := f.within
		err = fmt.Errorf("session %s is left out by the host, scope or dates given: it is of %s, in %s, and ended on %s",
			s.ID, s.Host, s.Project, s.Time.Format(time.DateOnly))
	}
	return f, err
}

func digest(f *filter) (Digest, error) {
	v, s := f.view, f.within
	t := s.Transcripts[f.place]
	d := Digest{
		Session: v.located(s), Started: time.UnixMilli(s.Started), Branch: s.Transcripts[0].Branch,
		Subagents: subagentsOf(s), LastID: messageID(s, t, t.Messages),
	}
	outline, err := v.Outline(t)
	if err != nil {
		return d, err
	}
	ranges := turnRanges(outline)
	if d.LastTurn, err = v.turn(s, t, outline, ranges[len(ranges)-1]); err != nil {
		return d, err
	}
	if ranges, err = f.turnsInPeriod(t, ranges); err != nil {
		return d, err
	}
	if rank.Order(f.query.Sort) == rank.Newest {
		slices.Reverse(ranges)
	}
	d.TotalTurns = len(ranges)
	if f.query.Limit == 0 {
		f.query.Limit = len(ranges)
	}
	for _, r := range page(ranges, f.query) {
		turn, err := v.turn(s, t, outline, r)
		if err != nil {
			return d, err
		}
		d.Turns = append(d.Turns, turn)
	}
	if d.Work, d.Unfinished, err = v.work(s); err != nil {
		return d, err
	}
	d.Unfinished.Tasks, err = v.openTasks(t, outline)
	return d, err
}

func turnRanges(outline store.Outline) (ranges []turnRange) {
	for i, shape := range outline {
		if i == 0 || shape.Kind() == transcript.Prompt && !shape.Continued() {
			ranges = append(ranges, turnRange{first: i + 1})
		}
		ranges[len(ranges)-1].last = i + 1
	}
	return ranges
}

// turnsInPeriod keeps the turns that began in the query's period.
func (f *filter) turnsInPeriod(t *store.Transcript, ranges []turnRange) (kept []turnRange, err error) {
	if f.query.Since.IsZero() && f.query.Until.IsZero() {
		return ranges, nil
	}
	for _, r := range ranges {
		m, err := f.view.Message(t, r.first)
		if err != nil {
			return nil, err
		}
		if f.overlaps(m.Time, m.Time) {
			kept = append(kept, r)
		}
	}
	return kept, nil
}

func (v *view) turn(s *store.Session, t *store.Transcript, outline store.Outline, r turnRange) (turn Turn, err error) {
	ending := 0
	for number := r.first; number <= r.last; number++ {
		switch shape := outline[number-1]; {
		case shape.Continued():
		case shape.Kind() == transcript.Prompt:
			turn.Prompt, err = v.oneLine(s, t, number)
		case shape.Kind() == transcript.Edit:
			turn.Edits++
			ending = number
		case shape.Kind() == transcript.Answer, shape.Kind() == transcript.Call, shape.Failed():
			ending = number
		}
	}
	if err == nil && ending > 0 {
		turn.Ending, err = v.oneLine(s, t, ending)
	}
	return turn, err
}

func (v *view) oneLine(s *store.Session, t *store.Transcript, number int) (Message, error) {
	stored, err := v.Message(t, number)
	m := newMessage(messageID(s, t, number), stored)
	m.Text = describe(stored)
	return m, err
}
