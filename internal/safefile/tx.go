package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"

	"smol/internal/textfile"
)

// errReadOnly has to be checked for, since a rename replaces a read-only file too.
var errReadOnly = errors.New("it is read-only")

// A Step takes one path from one state to another.
type Step struct {
	place
	Before *State `json:"before"`
	After  *State `json:"after"`
}

// A Tx gathers the steps of one change. Nothing is written until the function
// that received it returns without an error, so its reads see none of them.
type Tx struct {
	// Summary names the change in the log.
	Summary string
	// Group ties together changes that depend on each other without sharing a
	// file. They are undone latest first.
	Group string
	// Format tells a [Revert] how the files fall into separate parts, if they do.
	Format string

	steps  []Step
	undoes int
}

// Write replaces the text of f, making the folders that it lacks.
func (tx *Tx) Write(f File, data []byte) error { return tx.write(f, data, false) }

// WriteExecutable is like Write, and lets whoever can read f run it.
func (tx *Tx) WriteExecutable(f File, data []byte) error { return tx.write(f, data, true) }

func (tx *Tx) write(f File, data []byte, executable bool) error {
	if int64(len(data)) > f.limit() {
		return failure("write", f.Path, textfile.TooLarge(f.limit()))
	}
	at, err := f.followFile()
	if err != nil {
		return err
	}
	before, err := at.load(f.limit())
	if err != nil {
		return err
	}
	if before != nil && !before.Mode.IsRegular() {
		return failure("write", f.Path, textfile.ErrNotFile)
	}
	after := &State{Mode: f.perm(), Data: data}
	if before != nil {
		after.Mode = before.Mode
	}
	if executable && runtime.GOOS != "windows" { // which has no such mode, so every write would count as a change
		after.Mode |= after.Mode & 0o444 >> 2
	}
	switch {
	case before.same(after) && before.Mode == after.Mode:
		return nil
	case after.Mode&0o200 == 0:
		return failure("write", f.Path, errReadOnly)
	}
	return tx.add(Step{at, before, after})
}

// Link makes f a link to the absolute path target. Nothing may be at f yet. In
// a project the link is relative, so that it can be committed.
func (tx *Tx) Link(f File, target string) error {
	at, err := f.self()
	if err != nil {
		return err
	}
	if f.Root != "" {
		to, err := File{Root: f.Root, Path: target}.self()
		if err != nil {
			return err
		}
		if target, err = filepath.Rel(filepath.Dir(at.Path), to.Path); err != nil {
			return err
		}
	}
	return tx.add(Step{at, nil, &State{Mode: fs.ModeSymlink | fs.ModePerm, Data: []byte(target)}})
}

// Remove removes f if it exists: a file, a link but not its target, or a
// folder with all that it holds.
func (tx *Tx) Remove(f File) error {
	at, err := f.self()
	if err != nil {
		return err
	}
	before, err := at.load(f.limit())
	if before == nil || err != nil {
		return err
	}
	if before.isDir() {
		entries, err := f.List()
		if err != nil {
			return err
		}
		for _, e := range entries {
			if err := tx.Remove(f.Join(e.Name())); err != nil {
				return err
			}
		}
	}
	tx.steps = append(tx.steps, Step{at, before, nil})
	if len(tx.steps) > maxSteps || tx.size() > maxChange {
		return fmt.Errorf("removing %s makes this change too large to undo (over %d files or %d MiB), "+
			"so nothing was removed. Do it by hand", f.Path, maxSteps, maxChange>>20)
	}
	return nil
}

func (tx *Tx) size() int {
	n := 0
	for _, s := range tx.steps {
		if s.Before != nil {
			n += len(s.Before.Data)
		}
	}
	return n
}

// add appends s, after a step for each missing folder above it. A private
// file gets private folders.
func (tx *Tx) add(s Step) error {
	up := s.parent()
	staged := slices.ContainsFunc(tx.steps, func(s Step) bool { return s.Path == up.Path })
	if s.Before == nil && s.After != nil && !staged && up != s.place {
		found, err := up.load(defaultLimit)
		if err != nil {
			return err
		}
		if found == nil {
			folder := &State{Mode: fs.ModeDir | 0o755}
			if s.After.Mode&0o077 == 0 {
				folder.Mode = fs.ModeDir | 0o700
			}
			if err := tx.add(Step{up, nil, folder}); err != nil {
				return err
			}
		}
	}
	tx.steps = append(tx.steps, s)
	return nil
}

// apply takes the steps in order. If one fails it takes back the others.
func (tx *Tx) apply(temp string, ready func() error) error {
	for i, s := range tx.steps {
		err := s.store(s.After, temp, ready)
		if err == nil || s.Before.isDir() { // a folder that has gained files stays
			continue
		}
		for _, done := range slices.Backward(tx.steps[:i]) {
			if back := done.store(done.Before, temp, noWait); back != nil {
				return errors.Join(failure("write", s.Path, err), failure("restore", done.Path, back))
			}
		}
		return fmt.Errorf("%w; nothing was changed", failure("write", s.Path, err))
	}
	return nil
}
