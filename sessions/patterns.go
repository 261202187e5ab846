package sessions

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"smol/sessions/internal/complaint"
	"smol/sessions/rank"
	"smol/sessions/store"
)

const (
	// PatternSessions is in how many of a project's latest sessions patterns are looked for.
	PatternSessions = 500
	// minRecurrence is in how many sessions something must come up to be a pattern.
	minRecurrence = 2
	// maxPatterns is the most patterns of each kind.
	maxPatterns = 8
)

// Patterns are what recurs in a project's sessions, the most frequent first. They are evidence for what to remember.
type Patterns struct {
	Sessions int              `json:"sessions"` // that were read
	Errors   []RecurringError `json:"errors"`
	Sayings  []Saying         `json:"sayings"`
	Commands []Command        `json:"commands"`
	Gaps     Gaps             `json:"-"`
}

// A RecurringError is one that several sessions met, with what is proven to cure it.
type RecurringError struct {
	Line     string `json:"error"`
	Command  string `json:"command"` // that last failed with it
	Sessions int    `json:"sessions"`
	Hint
}

// Patterns counts what recurs in the latest sessions that pass the query's project, host and period.
func (a *Archive) Patterns(ctx context.Context, q Query) (p Patterns, err error) {
	p.Gaps, err = a.readFresh(ctx, func(v *view) error {
		f, err := newFilter(v, q)
		if err != nil {
			return err
		}
		sessions := slices.DeleteFunc(slices.Clone(v.Sessions), func(s *store.Session) bool { return !f.admitsSession(s) })
		sessions = sessions[:min(len(sessions), PatternSessions)]
		p.Sessions = len(sessions)
		if p.Errors, err = v.recurringErrors(sessions); err != nil {
			return err
		}
		if p.Sayings, err = v.sayings(sessions); err != nil {
			return err
		}
		p.Commands, err = workingCommands(f, sessions)
		return err
	})
	return p, err
}

// workingCommands returns the commands that did their work in several sessions, and seldom failed.
func workingCommands(f *filter, sessions []*store.Session) ([]Command, error) {
	tally := commandTally{}
	for _, s := range sessions {
		if err := tally.addSession(f, s, func(store.Link) float64 { return 1 }); err != nil {
			return nil, err
		}
	}
	commands := slices.DeleteFunc(tally.best(), func(c Command) bool {
		isEverywhere := strings.Contains(" "+c.Line, " git ") // A git command is the same in every project.
		return c.Sessions < minRecurrence || c.Worked < minRecurrence || 2*c.Failed > c.Runs || onlyLooks(c.Line) || isEverywhere
	})
	sortCommands(commands, rank.Relevance)
	return append([]Command{}, commands[:min(len(commands), maxPatterns)]...), nil
}

// An errorTally counts the sessions in which commands failed with one complaint.
type errorTally struct {
	RecurringError
	complaint complaint.Complaint
	counted   *store.Session
}

func (v *view) recurringErrors(sessions []*store.Session) ([]RecurringError, error) {
	tallies, err := v.tallyErrors(sessions)
	if err != nil {
		return nil, err
	}
	admits := func(s *store.Session) bool { return slices.Contains(sessions, s) }
	cured := []RecurringError{}
	for _, tally := range tallies {
		if tally.Sessions < minRecurrence || len(cured) == maxPatterns {
			break
		}
		proofs, err := v.proofsOf(tally.complaint, admits)
		if err != nil {
			return nil, err
		}
		if len(proofs) == 0 {
			continue
		}
		tally.Hint = v.hintOf(mostAgreed(proofs))
		// Of several errors with the same cure, only the most frequent is listed.
		if !slices.ContainsFunc(cured, func(e RecurringError) bool { return e.Cure == tally.Cure }) {
			cured = append(cured, tally.RecurringError)
		}
	}
	return cured, nil
}

// tallyErrors returns the complaints of failed commands, those of the most sessions first.
func (v *view) tallyErrors(sessions []*store.Session) (tallies []*errorTally, err error) {
	byKey := map[string]*errorTally{}
	for _, s := range sessions {
		for _, t := range s.Transcripts {
			runs, err := v.Commands(t)
			if err != nil {
				return nil, err
			}
			for _, run := range slices.DeleteFunc(runs, func(run store.Link) bool { return !run.Failed }) {
				output, err := v.outputOf(t, run)
				if err != nil {
					return nil, err
				}
				for _, c := range (Failure{Command: run.Value, Text: output}).complaints() {
					if byKey[c.Key] == nil {
						byKey[c.Key] = &errorTally{RecurringError: RecurringError{Line: c.Line, Command: plainCommand(run.Value)}, complaint: c}
						tallies = append(tallies, byKey[c.Key])
					}
					byKey[c.Key].count(s)
				}
			}
		}
	}
	slices.SortStableFunc(tallies, func(a, b *errorTally) int { return cmp.Compare(b.Sessions, a.Sessions) })
	return tallies, nil
}

func (tally *errorTally) count(s *store.Session) {
	if tally.counted != s {
		tally.counted = s
		tally.Sessions++
	}
}
