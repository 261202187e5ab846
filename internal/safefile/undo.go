package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strconv"
	"strings"
	"time"
)

// Log yields the recorded changes, latest first. A record that cannot be read
// comes with its number and an error, and the rest still follow.
func (s Store) Log(ctx context.Context) iter.Seq2[Record, error] {
	if _, err := os.Stat(s.path(pending)); err == nil {
		// Taking the lock settles it. Without the lock, the rest can still be read.
		_ = s.locked(ctx, func() error { return nil })
	}
	return s.Records
}

// Records is Log for a caller that holds the lock, or must not wait for it.
func (s Store) Records(yield func(Record, error) bool) {
	numbers, err := s.numbers()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		yield(Record{}, failure("read", s.dir, err))
		return
	}
	undone := map[int]bool{}
	for _, n := range numbers {
		r, err := s.load(strconv.Itoa(n))
		r.Number = n
		r.Undone = undone[n]
		if !r.Undone {
			undone[r.Undoes] = true
		}
		if !yield(r, err) {
			return
		}
	}
}

// UndoRules tell [Store.Undo] what this package cannot know. Each may be nil.
type UndoRules struct {
	// Revert takes a change of some [Tx.Format] out of a file's present text, and keeps
	// what was done to its other parts since. It fails if the two overlap.
	Revert func(format string, before, after, now []byte) (reverted []byte, ok bool)
	// Locate returns where a folder of a project is today, given when it was recorded.
	Locate func(folder string, at time.Time) (today string, found bool)
	// Wanted says which changes an undo without a number chooses from.
	Wanted func(Record) bool
}

// ErrNothingToUndo reports that no change stands, of those that are wanted.
var ErrNothingToUndo = errors.New("there is nothing to undo")

// WithUndoRules returns a Store whose Undo follows rules.
func (s Store) WithUndoRules(rules UndoRules) Store {
	s.undoing = rules
	return s
}

// Undo takes back the change with the given number, or with 0 the latest that
// still stands, and returns it with the steps that took it back. It refuses if
// that would lose a later change, recorded or made by hand. An undo is itself
// recorded, and can be undone.
func (s Store) Undo(ctx context.Context, number int) (Record, error) {
	var r Record
	err := s.Change(ctx, func(tx *Tx) error {
		var later []Record
		var err error
		if r, later, err = s.find(number); err != nil {
			return err
		}
		if r.Undone {
			return fmt.Errorf("change %d has already been undone", r.Number)
		}
		if !s.relocate(&r) {
			return fmt.Errorf("change %d was made in %s, and that project is no longer there, so nothing was changed. "+
				"If it has moved, try this in its new folder; smol log %[1]d shows the change", r.Number, r.Root())
		}
		for _, other := range later {
			if s.relocate(&other) && s.buildsOn(other, r) {
				return fmt.Errorf("undoing change %d would lose change %d (%s), so nothing was changed. Undo that one first",
					r.Number, other.Number, other.Summary)
			}
		}
		tx.Summary = fmt.Sprintf("undo %d (%s)", r.Number, r.Summary)
		tx.undoes = r.Number
		tx.Group, tx.Format = r.Group, r.Format
		err = s.reverse(tx, r)
		r.Steps = tx.steps
		return err
	})
	return r, err
}

// find returns a record and the later changes that still stand, latest first.
func (s Store) find(number int) (found Record, later []Record, err error) {
	for r, err := range s.Records {
		standing := !r.Undone && r.Undoes == 0
		wanted := number == 0 && standing && (err != nil || s.undoing.Wanted == nil || s.undoing.Wanted(r))
		if wanted || r.Number == number || r.Number == 0 {
			return r, later, err
		}
		if standing {
			later = append(later, r)
		}
	}
	if number == 0 {
		return Record{}, nil, ErrNothingToUndo
	}
	return Record{}, nil, fmt.Errorf("the history holds no change %d; smol log lists those that it has", number)
}

// relocate gives r the paths that its files have today, and reports whether its project was found.
func (s Store) relocate(r *Record) bool {
	root := r.Root()
	if root == "" || s.undoing.Locate == nil {
		return true
	}
	// A skill's files are held to its own folder, which comes and goes; the project around it is what moves.
	if r.Project != "" && strings.HasPrefix(root, r.Project+string(os.PathSeparator)) {
		root = r.Project
	}
	today, found := s.undoing.Locate(root, r.Time)
	move := func(path string) string {
		if rest, ok := strings.CutPrefix(path, root); ok {
			return today + rest
		}
		return path
	}
	r.Group = move(r.Group)
	for i, step := range r.Steps {
		r.Steps[i].place = place{Root: move(step.Root), Path: move(step.Path)}
	}
	return found
}
