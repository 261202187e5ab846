package sessions

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"smol/internal/text"
	"smol/sessions/query"
	"smol/sessions/rank"
	"smol/sessions/store"
)

// A Command is a command line, with all its runs.
type Command struct {
	Line string `json:"command"`
	// Runs that are neither Worked nor Failed were piped into head or tail, which hides how they ended.
	Runs     int `json:"runs"`
	Worked   int `json:"worked"`
	Failed   int `json:"failed"`
	Sessions int `json:"sessions"`
	// Time, Session and MessageID are of the last run that worked, or else of the last run.
	Time      time.Time `json:"time"`
	Session   string    `json:"id"`
	MessageID int       `json:"message_id"`

	share       float64        // of the query's words, on average in its calls
	lastCounted *store.Session // the latest that Sessions counts
}

// Record says how a command fared: "worked 12 of 14 times in 5 sessions, last on 2027-01-02".
func (c Command) Record() string {
	outcome := fmt.Sprintf("worked %d of %s", c.Worked, text.Count(c.Worked+c.Failed, "time"))
	switch {
	case c.Worked+c.Failed == 0:
		outcome = "ran " + text.Count(c.Runs, "time")
	case c.Worked == 0:
		outcome = "failed " + text.Count(c.Failed, "time")
	}
	if piped := c.Runs - c.Worked - c.Failed; piped > 0 && piped < c.Runs {
		outcome += fmt.Sprintf(" (%d more piped)", piped)
	}
	return fmt.Sprintf("%s in %s, last on %s", outcome, text.Count(c.Sessions, "session"), c.Time.Format(time.DateOnly))
}

// A CommandList is one page of the commands that match a query.
type CommandList struct {
	Commands []Command
	Total    int
	// OnlyProject is set if they are the asker's project's alone.
	OnlyProject bool
	Gaps        Gaps
}

// Commands returns each distinct command that has words of the query, or each one if it has none.
// Those that match best and did not fail in the most sessions come first.
func (a *Archive) Commands(ctx context.Context, q Query) (list CommandList, err error) {
	list.Gaps, err = a.readFresh(ctx, func(v *view) error {
		f, err := newFilter(v, q)
		if err != nil {
			return err
		}
		// How something is run differs between projects, so the others count only if this one has no sessions.
		if q.PreferProject && q.Session == "" && slices.ContainsFunc(v.Sessions, f.IsHere) {
			f.query.OnlyProject = true
		}
		all, err := gatherCommands(f, query.Parse(q.Text, a.env.Now()))
		sortCommands(all, rank.Order(q.Sort))
		list = CommandList{Commands: page(all, q), Total: len(all), OnlyProject: f.query.OnlyProject}
		return err
	})
	return list, err
}

// A commandTally counts runs by their plain command line.
type commandTally map[string]*Command

func gatherCommands(f *filter, e *query.Expression) ([]Command, error) {
	tally := commandTally{}
	if strings.TrimSpace(f.query.Text) == "" {
		for _, s := range f.view.Sessions {
			if err := tally.addSession(f, s, func(store.Link) float64 { return 1 }); err != nil {
				return nil, err
			}
		}
		return tally.best(), nil
	}
	if len(e.Terms) == 0 {
		return nil, nil
	}
	candidates, terms, err := rank.Retrieve(rank.Request{Snapshot: f.view.Snapshot, Query: e, Filter: f})
	if err != nil {
		return nil, err
	}
	type place struct {
		transcript int64
		number     int
	}
	for _, c := range candidates {
		shares := map[place]float64{}
		for _, p := range c.Postings {
			shares[place{p.Row.Transcript(), p.Row.Number()}] = terms.InMessage.Of(e.WithAlternatives(p.Terms))
		}
		err := tally.addSession(f, c.Session, func(run store.Link) float64 {
			share := shares[place{run.Transcript, run.Number}]
			if share > 0 && e.IsStrict() && !e.IsAccepted(run.Value) {
				return 0
			}
			return share
		})
		if err != nil {
			return nil, err
		}
	}
	return tally.best(), nil
}

// addSession counts those runs of a session that have a share of the query.
func (tally commandTally) addSession(f *filter, s *store.Session, shareOf func(store.Link) float64) error {
	for _, t := range s.Transcripts {
		visible := f.Visible(t)
		if visible == 0 {
			continue
		}
		runs, err := f.view.Commands(t)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if share := shareOf(run); share > 0 && run.Number < visible && f.overlaps(run.Time, run.Time) {
				tally.add(s, t, run, share)
			}
		}
	}
	return nil
}

func (tally commandTally) add(s *store.Session, t *store.Transcript, run store.Link, share float64) {
	line := plainCommand(run.Value)
	c := tally[line]
	if c == nil {
		c = &Command{Line: line}
		tally[line] = c
	}
	c.Runs++
	c.share += (share - c.share) / float64(c.Runs)
	if c.lastCounted != s {
		c.lastCounted = s
		c.Sessions++
	}
	worked := !run.Failed && !hidesFailure(run.Value)
	isLatest := run.Time >= c.Time.UnixMilli()
	isFirstToWork := worked && c.Worked == 0
	// Once a run has worked, only another that did may take its place.
	mayStand := worked || c.Worked == 0
	if isFirstToWork || isLatest && mayStand {
		c.Time, c.Session = time.UnixMilli(run.Time), s.ID
		c.MessageID = messageID(s, t, run.Number)
	}
	if worked {
		c.Worked++
	} else if run.Failed {
		c.Failed++
	}
}

// best returns the commands that have at least half as much of the query as any has.
func (tally commandTally) best() (commands []Command) {
	most := 0.0
	for _, c := range tally {
		most = max(most, c.share)
	}
	for _, c := range tally {
		if c.share >= most/2 {
			commands = append(commands, *c)
		}
	}
	return commands
}

// score rates a command as an answer to "how is this run?".
func (c *Command) score() float64 {
	const lookingShare, usualLength = 0.05, 200
	notFailed := float64(c.Runs-c.Failed) / float64(c.Runs)
	score := c.share * c.share * (0.1 + notFailed) * math.Log2(1+float64(c.Sessions))
	if onlyLooks(c.Line) {
		score *= lookingShare
	}
	score *= min(1, usualLength/float64(len(c.Line))) // A long one holds a script or a message, with many words by chance.
	return score
}

func sortCommands(commands []Command, order rank.Order) {
	scores := make(map[string]float64, len(commands))
	for _, c := range commands {
		scores[c.Line] = c.score()
	}
	slices.SortFunc(commands, func(a, b Command) int {
		newestFirst := cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.Line, b.Line))
		switch order {
		case rank.Newest:
			return newestFirst
		case rank.Oldest:
			return -newestFirst
		}
		return cmp.Or(cmp.Compare(scores[b.Line], scores[a.Line]), newestFirst)
	})
}
