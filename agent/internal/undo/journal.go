// Package undo records what each turn does to the workspace, and takes back its writes and edits.
//
// The record is marks in the user's log, and each file's earlier bytes are
// attached to that log, so a turn can be undone after a resume and in a fork.
package undo

import (
	"fmt"
	"sync"

	"smol/agent/history"
	"smol/agent/workspace"
	"smol/internal/safefile"
	"smol/internal/text"
)

// The custom types of the marks.
const (
	effectMark = "smol-effect"
	undoneMark = "smol-undone"
)

// An effect is something that a turn did: a change of a file, or else a call that cannot be undone.
type effect struct {
	Turn string `json:"turn"` // the id of the prompt that began the turn

	Path   string `json:"path,omitempty"`
	Before string `json:"before,omitempty"` // the checksums of the file's bytes; empty for no file
	After  string `json:"after,omitempty"`
	Saved  string `json:"saved,omitempty"` // the attachment that holds the earlier bytes

	Call string `json:"call,omitempty"`
}

// A Journal records one turn, its subagents included. It is safe for concurrent use.
type Journal struct {
	log  *history.Log
	turn string

	mu      sync.Mutex
	written map[string]string // from a path to the checksum that this turn last gave it
}

// NewJournal returns the journal of the turn that the log's latest prompt begins.
func NewJournal(log *history.Log) *Journal {
	prompt := log.Branch().Last(func(e *history.Entry) bool { return e.Is(history.User) })
	return &Journal{log: log, turn: prompt.ID, written: map[string]string{}}
}

// RecordChange keeps what a change is about to replace.
func (j *Journal) RecordChange(change workspace.Change) (err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	e := effect{Turn: j.turn, Path: change.Path, Before: safefile.Checksum(change.Old), After: safefile.Checksum(change.New)}
	// Bytes that this turn wrote itself are never gone back to, so a run of edits costs one copy.
	if change.Old != nil && e.Before != j.written[e.Path] {
		if e.Saved, err = j.log.Attach(change.Old); err != nil {
			return fmt.Errorf("nothing was written, since the file's text could not be kept for /undo: %w", err)
		}
	}
	j.written[e.Path] = e.After
	return j.log.Append(history.Mark(effectMark, e))
}

// RecordCall notes a call that may change something which cannot be taken back.
func (j *Journal) RecordCall(name string, args map[string]any) error {
	call := text.Clip(name+" "+history.CallTitle(args), 80)
	return j.log.Append(history.Mark(effectMark, effect{Turn: j.turn, Call: call}))
}
