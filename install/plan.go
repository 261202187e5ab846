package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/safefile"
)

// A Plan is what an install or an uninstall would do to one host. Making it writes nothing.
type Plan struct {
	Changes []Change
	Notes   []string // what the user must know or do

	setup Setup
}

// A Change takes a file from one text to another. Nil stands for no file.
type Change struct {
	Path     string
	Old, New []byte

	file  safefile.File
	steps []step
}

func (p *Plan) addNote(note string) {
	if note != "" {
		p.Notes = append(p.Notes, note)
	}
}

// plan tries the steps on each file's present text.
func (t target) plan(steps []step) (Plan, error) {
	stored, err := t.receiptFile().Read()
	if err := errors.Join(err, t.checkRecordVersions()); err != nil {
		return Plan{}, err
	}
	made := decodeReceipt(stored)
	plan := Plan{setup: t.Setup}
	for _, c := range groupByFile(steps) {
		c.Old, err = c.file.Read()
		if err != nil {
			return Plan{}, err
		}
		c.New, err = c.edit(c.Old, made)
		path := t.Env.Tilde(c.Path)
		changed := !bytes.Equal(c.Old, c.New)
		switch {
		case errors.Is(err, errUsersFile):
			plan.addNote(path + " was written or edited by you, so it stays as it is.")
			continue
		case err != nil:
			return Plan{}, fmt.Errorf("%s: %w", path, err)
		case changed && c.New != nil && isReadOnly(c.Path):
			return Plan{}, fmt.Errorf("%s is read-only; make it writable, or edit it at its source as smol install --print %s shows",
				path, t.host.Name)
		case changed:
			plan.Changes = append(plan.Changes, c)
		}
		if c.keepsRemovedPart() {
			plan.addNote(path + " has an entry or hook for smol that you wrote or edited, which stays.")
		}
	}
	return plan, nil
}

func groupByFile(steps []step) (changes []Change) {
	for _, s := range steps {
		i := slices.IndexFunc(changes, func(c Change) bool { return c.file == s.file })
		if i < 0 {
			i = len(changes)
			changes = append(changes, Change{Path: s.file.Path, file: s.file})
		}
		changes[i].steps = append(changes[i].steps, s)
	}
	return changes
}

func isReadOnly(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o200 == 0
}

// edit takes the steps. When smol first enters a file, it also tries leaving it again, to learn what that would not restore.
func (c Change) edit(old []byte, made receipt) ([]byte, error) {
	data, err := takeSteps(c.steps, old, made)
	if err != nil || old == nil || data == nil {
		return data, err
	}
	switch before, after := c.partsIn(old), c.partsIn(data); {
	case before == nil && after != nil:
		left, _ := takeSteps(stepsFor(removing, after...), data, maps.Clone(made)) // Uninstall reports its own failure.
		made.recordRepair(c.Path, left, old)
	case before != nil && after == nil:
		data = made.repair(c.Path, data)
	}
	return data, nil
}

func (c Change) partsIn(data []byte) (parts []part) {
	for _, s := range c.steps {
		if s.isIn != nil && s.isIn(data) {
			parts = append(parts, s.part)
		}
	}
	return parts
}

func takeSteps(steps []step, data []byte, made receipt) (_ []byte, err error) {
	for _, s := range steps {
		data, err = s.apply(data, made)
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func (c Change) keepsRemovedPart() bool {
	return c.New != nil && slices.ContainsFunc(c.steps, func(s step) bool { return s.action == removing && s.isIn(c.New) })
}

// Apply carries the plan out. Each file is read afresh, since its host may be running.
func (p Plan) Apply(ctx context.Context) error {
	if len(p.Changes) == 0 {
		return nil
	}
	stored, err := p.setup.receiptFile().Read()
	if err != nil {
		return err
	}
	before := decodeReceipt(stored)
	made := maps.Clone(before)
	applyErr := p.applyChanges(ctx, made)
	saveErr := p.setup.store().Edit(ctx, p.setup.receiptFile(), func(old []byte) ([]byte, error) {
		merged := decodeReceipt(old) // another install may have run meanwhile
		maps.DeleteFunc(merged, func(key string, _ bool) bool { return before[key] })
		maps.Copy(merged, made)
		return merged.encode(), nil
	})
	return errors.Join(applyErr, saveErr)
}

func (p Plan) applyChanges(ctx context.Context, made receipt) error {
	store := p.setup.store()
	for _, c := range p.Changes {
		if !strings.HasPrefix(c.Path, p.setup.Env.Data()+string(filepath.Separator)) {
			made.recordFile(c.Path)
		}
		if err := store.Edit(ctx, c.file, func(old []byte) ([]byte, error) { return c.edit(old, made) }); err != nil {
			return err
		}
		if c.New == nil {
			made.pruneFolders(c.Path)
		}
	}
	return nil
}

func (s Setup) store() safefile.Store { return safefile.New(s.Env.Data(), s.Env.Now) }
