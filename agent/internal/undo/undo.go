package undo

import (
	"context"
	"errors"
	"os"
	"slices"

	"smol/agent/history"
	"smol/agent/workspace"
	"smol/internal/safefile"
)

// A Turn is what the agent did for one prompt.
type Turn struct {
	ID, Prompt string
	Calls      []string // what it did that cannot be undone
	Last       bool     // no prompt has come since

	log     *history.Log
	changes []effect
}

// Turns returns the turns that did something and are not undone, the latest first.
// They go by time and not by branch, since files stay as they are when the conversation goes back.
func Turns(log *history.Log) (turns []*Turn) {
	undone := map[string]bool{}
	prompts := 0 // seen so far, going backward
	for _, e := range slices.Backward(log.Entries()) {
		var did effect
		switch {
		case e.Is(history.User):
			prompts++
		case e.Decode(undoneMark, &did):
			undone[did.Turn] = true
		case e.Decode(effectMark, &did) && !undone[did.Turn]:
			if len(turns) == 0 || turns[len(turns)-1].ID != did.Turn {
				turns = append(turns, newTurn(log, did.Turn, prompts == 0))
			}
			turns[len(turns)-1].add(did)
		}
	}
	for _, turn := range turns {
		slices.Reverse(turn.Calls)
	}
	return turns
}

func newTurn(log *history.Log, id string, last bool) *Turn {
	turn := &Turn{ID: id, Last: last, log: log}
	if prompt := log.Entry(id); prompt != nil { // Its line may be damaged.
		turn.Prompt = history.Brief(prompt.Input())
	}
	return turn
}

func (t *Turn) add(did effect) {
	if did.Path != "" {
		t.changes = append(t.changes, did)
	} else if !slices.Contains(t.Calls, did.Call) {
		t.Calls = append(t.Calls, did.Call)
	}
}

// Paths returns the files that the turn wrote.
func (t *Turn) Paths() (paths []string) {
	for _, change := range t.changes {
		paths = append(paths, change.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// An Outcome is what became of one file.
type Outcome struct {
	Path    string
	Removed bool // the turn had created it
	Already bool // it was as before the turn, so nothing was done
	// Partial says that something else changed the file in the middle of the turn, and it went back only that far.
	Partial bool
	Err     error  // why it was left as it is
	Earlier string // the path of a copy of the file from before the turn, if it did not get all the way back
}

var errChanged = errors.New("it has changed since")

// Undo gives each file the bytes that it had before the turn, unless something else has changed it since.
func (t *Turn) Undo(ctx context.Context, ws *workspace.Workspace) (outcomes []Outcome, err error) {
	for _, path := range t.Paths() {
		changes := slices.DeleteFunc(slices.Clone(t.changes), func(e effect) bool { return e.Path != path })
		first := changes[len(changes)-1]
		outcome := Outcome{Path: path}
		outcome.Err = ws.Rewrite(ctx, path, func(now []byte) ([]byte, error) {
			if safefile.Checksum(now) == first.Before {
				outcome.Already = true
				return now, nil
			}
			target, found := rewind(changes, safefile.Checksum(now))
			if !found {
				return nil, errChanged
			}
			outcome.Removed, outcome.Partial = target.Before == "", target.Before != first.Before
			return t.bytesBefore(target, changes)
		})
		if first.Saved != "" && (outcome.Err != nil || outcome.Partial) {
			outcome.Earlier, _ = t.log.Locate(first.Saved)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, t.log.Append(history.Mark(undoneMark, effect{Turn: t.ID}))
}

// rewind follows a file's changes, the latest first, from its present checksum for as long as each follows on the one before.
// A change is recorded before it is written, so one whose result is not there and whose start is has failed, and is passed over.
func rewind(changes []effect, checksum string) (earliest effect, found bool) {
	for _, change := range changes {
		if change.After != checksum && change.Before != checksum {
			break
		}
		if change.After == checksum {
			earliest, found = change, true
			checksum = change.Before
		}
	}
	return earliest, found
}

func (t *Turn) bytesBefore(target effect, changes []effect) ([]byte, error) {
	if target.Before == "" {
		return nil, nil
	}
	for _, change := range changes {
		if change.Before != target.Before || change.Saved == "" {
			continue
		}
		path, err := t.log.Locate(change.Saved)
		if err != nil {
			return nil, err
		}
		if data, err := os.ReadFile(path); err == nil && safefile.Checksum(data) == target.Before {
			return data, nil
		}
	}
	return nil, errors.New("the copy of its earlier text is gone")
}
