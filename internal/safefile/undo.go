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

// Undo takes back the change with the given number, or with 0 the latest that
// still stands, and returns it. It refuses if that would lose a later change,
// recorded or made by hand. An undo is itself recorded, and can be undone.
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
		if i := slices.IndexFunc(later, r.underlies); i >= 0 {
			return fmt.Errorf("undoing change %d would lose change %d (%s), so nothing was changed. Undo that one first", r.Number, later[i].Number, later[i].Summary)
		}
		tx.Summary, tx.Group, tx.undoes = fmt.Sprintf("undo %d (%s)", r.Number, r.Summary), r.Group, r.Number
		return tx.reverse(r)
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

// underlies reports whether the later change builds on r.
func (r Record) underlies(later Record) bool {
	if r.Group != "" && r.Group == later.Group {
		return true
	}
	return slices.ContainsFunc(r.Steps, func(a Step) bool {
		return a.isFile() && slices.ContainsFunc(later.Steps, func(b Step) bool { return a.Path == b.Path })
	})
}

// reverse adds the steps that take r back.
func (tx *Tx) reverse(r Record) error {
	for _, step := range slices.Backward(r.Steps) {
		now, err := step.load(defaultLimit)
		switch {
		case err != nil:
			return err
		case now.same(step.After):
			err = tx.add(Step{step.place, now, step.Before})
		case !now.same(step.Before) && step.isFile():
			err = fmt.Errorf("%s has been edited since change %d, and undoing would lose that, so nothing was changed. Edit it by hand; smol log %d shows the change", step.Path, r.Number, r.Number)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
