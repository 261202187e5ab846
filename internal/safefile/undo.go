package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strconv"
)

// Log yields the recorded changes, latest first. A record that cannot be read
// comes with its number and an error, and the rest still follow.
func (s Store) Log(ctx context.Context) iter.Seq2[Record, error] {
	if _, err := os.Stat(s.path(pending)); err == nil {
		// Taking the lock settles it. Without the lock, the rest can still be read.
		_ = s.locked(ctx, func() error { return nil })
	}
	return s.records
}

func (s Store) records(yield func(Record, error) bool) {
	numbers, err := s.numbers()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		yield(Record{}, failure("read", s.dir, err))
		return
	}
	undone := map[int]bool{}
	for _, n := range numbers {
		r, err := s.load(strconv.Itoa(n))
		r.Number, r.Undone = n, undone[n]
		if !r.Undone {
			undone[r.Undoes] = true
		}
		if !yield(r, err) {
			return
		}
	}
}

// A Revert takes a change of some [Tx.Format] out of a file's present text, and
// keeps what was done to its other parts since. It fails if the two overlap.
type Revert func(format string, before, after, now []byte) (reverted []byte, ok bool)

// WithRevert returns a Store whose Undo asks revert about a file that has
// changed again, instead of refusing.
func (s Store) WithRevert(revert Revert) Store {
	s.revert = revert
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
		if i := slices.IndexFunc(later, func(l Record) bool { return s.buildsOn(l, r) }); i >= 0 {
			return fmt.Errorf("undoing change %d would lose change %d (%s), so nothing was changed. Undo that one first", r.Number, later[i].Number, later[i].Summary)
		}
		tx.Summary, tx.undoes = fmt.Sprintf("undo %d (%s)", r.Number, r.Summary), r.Number
		tx.Group, tx.Format = r.Group, r.Format
		err = s.reverse(tx, r)
		r.Steps = tx.steps
		return err
	})
	return r, err
}

// find returns a record and the later changes that still stand, latest first.
func (s Store) find(number int) (found Record, later []Record, err error) {
	for r, err := range s.records {
		standing := !r.Undone && r.Undoes == 0
		if r.Number == number || r.Number == 0 || number == 0 && standing {
			return r, later, err
		}
		if standing {
			later = append(later, r)
		}
	}
	if number == 0 {
		return Record{}, nil, errors.New("there is nothing to undo")
	}
	return Record{}, nil, fmt.Errorf("the history holds no change %d; smol log lists those that it has", number)
}

// buildsOn reports whether the later change would be lost with r.
func (s Store) buildsOn(later, r Record) bool {
	if r.Group != "" && r.Group == later.Group {
		return true
	}
	for _, a := range r.Files() {
		for _, b := range later.Steps {
			if a.Path == b.Path && (!s.splits(r, a) || s.overlaps(r, a, b)) {
				return true
			}
		}
	}
	return false
}

// splits reports whether a step of r can be told apart from others on its file.
func (s Store) splits(r Record, step Step) bool { return s.without(r, step, step.After) != nil }

// overlaps reports whether the later step decided if r's can be taken out, and so touched its parts.
func (s Store) overlaps(r Record, step, later Step) bool {
	return (s.without(r, step, later.Before) == nil) != (s.without(r, step, later.After) == nil)
}

// without returns now with a step of r taken out of it, or nil if that cannot be done.
func (s Store) without(r Record, step Step, now *State) *State {
	if s.revert == nil || r.Format == "" || step.After == nil || now == nil || !now.Mode.IsRegular() {
		return nil
	}
	var before []byte
	if step.Before != nil {
		before = step.Before.Data
	}
	if data, ok := s.revert(r.Format, before, step.After.Data, now.Data); ok {
		return &State{now.Mode, data}
	}
	return nil
}

// reverse adds the steps that take r back.
func (s Store) reverse(tx *Tx, r Record) error {
	found, edited := make([]*State, len(r.Steps)), ""
	for i, step := range r.Steps {
		var err error
		if found[i], err = step.load(defaultLimit); err != nil {
			return err
		}
		if step.isFile() && !found[i].same(step.After) && !found[i].same(step.Before) {
			edited = step.Path
		}
	}
	for i, step := range slices.Backward(r.Steps) {
		now, back := found[i], step.Before
		switch {
		case !step.isFile() && (edited != "" || !now.same(step.After)), !now.same(step.After) && now.same(back):
			continue
		case edited != "": // then none of the files that r made goes
			if back = s.without(r, step, now); back == nil {
				return fmt.Errorf("%s has been edited since change %d, and undoing would lose that, so nothing was changed. Edit it by hand; smol log %d shows the change", edited, r.Number, r.Number)
			} else if back.same(now) {
				continue
			}
		case now != nil && back != nil && now.Mode != step.After.Mode:
			back = &State{now.Mode, back.Data} // a chmod since then stays
		}
		if now != nil && now.Mode&0o200 == 0 && step.isFile() {
			return fmt.Errorf("%w; nothing was changed", failure("write", step.Path, errReadOnly))
		}
		if err := tx.add(Step{step.place, now, back}); err != nil {
			return err
		}
	}
	return nil
}
