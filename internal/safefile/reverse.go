package safefile

import (
	"fmt"
	"slices"
)

// buildsOn reports whether the later change would be lost with r.
func (s Store) buildsOn(later, r Record) bool {
	if r.Group != "" && r.Group == later.Group {
		return true
	}
	for _, a := range r.Files() {
		for _, b := range later.Steps {
			if a.Path == b.Path && (!s.separable(r, a) || s.overlaps(r, a, b)) {
				return true
			}
		}
	}
	return false
}

// separable reports whether a step of r can be told apart from others on its file.
func (s Store) separable(r Record, step Step) bool { return s.without(r, step, step.After) != nil }

// overlaps reports whether the later step touched the same parts as r's step. It did
// if r's step can be taken out on one side of it and not on the other.
func (s Store) overlaps(r Record, step, later Step) bool {
	return (s.without(r, step, later.Before) == nil) != (s.without(r, step, later.After) == nil)
}

// without returns now with a step of r taken out of it, or nil if that cannot be done.
func (s Store) without(r Record, step Step, now *State) *State {
	if s.undoing.Revert == nil || r.Format == "" || step.After == nil || now == nil || !now.Mode.IsRegular() {
		return nil
	}
	var before []byte
	if step.Before != nil {
		before = step.Before.Data
	}
	if data, ok := s.undoing.Revert(r.Format, before, step.After.Data, now.Data); ok {
		return &State{now.Mode, data}
	}
	return nil
}

// reverse adds the steps that take r back.
func (s Store) reverse(tx *Tx, r Record) error {
	present := make([]*State, len(r.Steps))
	edited := "" // a file that is neither as r found it nor as r left it
	for i, step := range r.Steps {
		now, err := step.load(defaultLimit)
		if err != nil {
			return err
		}
		present[i] = now
		if step.isFile() && !now.same(step.After) && !now.same(step.Before) {
			edited = step.Path
		}
	}
	for i, step := range slices.Backward(r.Steps) {
		now, restored := present[i], step.Before
		changedSince := !now.same(step.After)
		switch {
		case !step.isFile() && (edited != "" || changedSince): // the folder is still needed, or gone
			continue
		case changedSince && now.same(step.Before): // taken back by hand
			continue
		case edited != "": // only r's parts are taken out, and all its files stay
			restored = s.without(r, step, now)
			if restored == nil {
				return fmt.Errorf("%s has been edited since change %d, and undoing would lose that, so nothing was changed. "+
					"Edit it by hand; smol log %[2]d shows the change", edited, r.Number)
			}
			if restored.same(now) {
				continue
			}
		case now != nil && restored != nil && now.Mode != step.After.Mode:
			restored = &State{now.Mode, restored.Data} // a chmod since then stays
		}
		if now != nil && now.Mode&0o200 == 0 && step.isFile() {
			return fmt.Errorf("%w; nothing was changed", failure("write", step.Path, errReadOnly))
		}
		if err := tx.add(Step{step.place, now, restored}); err != nil {
			return err
		}
	}
	return nil
}
