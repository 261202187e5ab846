package blame

import (
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	// callReach is how many messages on each side of a moment a running call and its output are looked for.
	callReach = 30
	// longCall is the least time that a call takes if it hands work to another agent.
	longCall = 10 * time.Second
)

// Running returns the calls that were running at the moment of a commit, and name a file or that commit.
// Such a call ran git quietly, or handed the work to a subagent whose own transcript is not there.
func (p *Project) Running(file string, c Commit) (calls []Edit, err error) {
	if c.Hash == "" {
		return nil, nil
	}
	for _, s := range p.Sessions {
		if s.Started > c.Authored || s.Time.UnixMilli() < c.Authored || !p.Admits(s) {
			continue
		}
		e := Edit{Session: s, folder: p.topOf(s), Name: file}
		if v := p.verdict(e); v.isSettled && !v.isOurs {
			continue
		}
		if e.Link, err = p.callAt(s.Transcripts[0], c, path.Base(file)); err != nil {
			return nil, err
		}
		if e.Number > 0 {
			calls = append(calls, e)
		}
	}
	return calls, nil
}

// callAt returns the place of such a call in a transcript, or the zero Link.
func (a Archive) callAt(t *store.Transcript, c Commit, fileName string) (link store.Link, err error) {
	message := func(number int) store.Message {
		m, readErr := a.Message(t, number)
		if readErr != nil {
			err = readErr
		}
		return m
	}
	afterSecond := c.Authored + time.Second.Milliseconds() // Git rounds down.
	next := 1 + sort.Search(t.Messages, func(i int) bool { return message(i+1).Time >= c.Authored })
	for number := next; number <= min(t.Messages, next+callReach); number++ {
		output := message(number)
		if output.Kind != transcript.Output || output.Continued || output.Call == 0 {
			continue
		}
		for at := number - 1; at > max(0, next-callReach); at-- {
			call := message(at)
			if call.Call != output.Call || call.Kind != transcript.Call || call.Continued || call.Time >= afterSecond {
				continue
			}
			both := call.Text + output.Text
			if mayCommit(call, output) && (strings.Contains(both, fileName) || strings.Contains(both, c.Hash[:store.MinHash])) {
				return store.Link{Transcript: t.Number, Number: at, Time: call.Time}, err
			}
		}
	}
	return link, err
}

func mayCommit(call, output store.Message) bool {
	if slices.ContainsFunc(call.Refs, func(ref transcript.Ref) bool { return ref.Kind == transcript.Command }) {
		return strings.Contains(call.Text, "git commit")
	}
	return output.Time-call.Time >= longCall.Milliseconds()
}
