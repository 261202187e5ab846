package safefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

const recordVersion = 1

// A Record is one change in the history.
type Record struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	Group   string    `json:"group,omitempty"`
	Format  string    `json:"format,omitempty"`
	Author
	// Undoes is the number of the change that this one took back, if any.
	Undoes int    `json:"undoes,omitempty"`
	Steps  []Step `json:"-"`

	// Number counts changes from 1, and is the name of the record's file.
	Number int `json:"-"`
	// Undone says that a later change took this one back.
	Undone bool `json:"-"`
}

// Files returns the steps that are about files and links, not folders.
func (r Record) Files() []Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(s Step) bool { return !s.isFile() })
}

// Root returns the folder that r's files were held to, or "" if they are the user's own.
func (r Record) Root() string {
	if i := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Root != "" }); i >= 0 {
		return r.Steps[i].Root
	}
	return ""
}

// holdsLastCopy reports whether the change drops text that only its record then has.
func (r Record) holdsLastCopy() bool {
	return slices.ContainsFunc(r.Steps, func(s Step) bool {
		return s.Before != nil && (s.After == nil || !bytes.HasPrefix(s.After.Data, s.Before.Data))
	})
}

// storedRecord is a Record in its file.
type storedRecord struct {
	Record
	Steps []storedStep `json:"steps"`
}

// A storedStep leaves out of After the bytes at each end that Before has too.
type storedStep struct {
	Step
	Head int `json:"head,omitempty"`
	Tail int `json:"tail,omitempty"`
}

func (r Record) encode() ([]byte, error) {
	stored := storedRecord{Record: r}
	for _, step := range r.Steps {
		s := storedStep{Step: step}
		if s.Before != nil && s.After != nil {
			old, now := s.Before.Data, s.After.Data
			shorter := min(len(old), len(now))
			for s.Head < shorter && old[s.Head] == now[s.Head] {
				s.Head++
			}
			for s.Head+s.Tail < shorter && old[len(old)-1-s.Tail] == now[len(now)-1-s.Tail] {
				s.Tail++
			}
			s.After = &State{s.After.Mode, now[s.Head : len(now)-s.Tail]}
		}
		stored.Steps = append(stored.Steps, s)
	}
	return json.Marshal(stored)
}

// decodeRecord gives the Version also with an error, if it got that far.
func decodeRecord(data []byte) (Record, error) {
	var stored storedRecord
	if err := json.Unmarshal(data, &stored); err != nil {
		return Record{Version: stored.Version}, err
	}
	r := stored.Record
	for _, s := range stored.Steps {
		if s.Before != nil && s.After != nil {
			old := s.Before.Data
			if s.Head < 0 || s.Tail < 0 || s.Head > len(old)-s.Tail {
				return Record{Version: r.Version}, errors.New("it is damaged")
			}
			s.After.Data = slices.Concat(old[:s.Head], s.After.Data, old[len(old)-s.Tail:])
		}
		r.Steps = append(r.Steps, s.Step)
	}
	return r, nil
}
