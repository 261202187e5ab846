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
	steps []part
}

// Install plans to plug smol into the host. If one of the host's files cannot
// be read there is no plan, so that a host is never left half set up.
func (h Host) Install(setup Setup) (Plan, error) {
	if setup.Root != "" && !h.ServesProjects() {
		return Plan{}, errors.New("it has no settings for one project; leave out --project")
	}
	s := site{Host: h, Setup: setup}
	steps, note := s.steps(s.userExtras()), h.withExtras
	if setup.ToolsOnly {
		note = h.toolsOnly
	}
	if setup.Root != "" {
		steps = append(steps, s.listing())
	}
	plan, err := s.plan(steps)
	if err != nil {
		return Plan{}, err
	}
	plan.Notes = append(plan.Notes, note, h.always)
	if setup.Root == "" {
		s.follow(&plan, steps, false)
	} else {
		plan.Notes = append(plan.Notes, "The host may ask you to trust this project's settings. Do not commit smol's part of them: it names a path on this machine and fits only your own install.")
	}
	plan.Notes = slices.DeleteFunc(plan.Notes, func(note string) bool { return note == "" })
	return plan, nil
}

// Uninstall plans to remove what Install added.
func (h Host) Uninstall(setup Setup) (Plan, error) {
	if setup.Root != "" && !h.ServesProjects() {
		return Plan{}, nil
	}
	s := site{Host: h, Setup: setup}
	extras, servers := reverse(s.extraParts()), s.servers()
	copies, notes := s.keepEdited(servers)
	steps := slices.Concat(copies, reverse(servers), extras)
	if setup.Root != "" {
		steps = append(steps, s.listing().reversed())
	}
	plan, err := s.plan(steps)
	if err != nil {
		return Plan{}, err
	}
	plan.Notes = append(plan.Notes, notes...)
	if setup.Root == "" {
		s.follow(&plan, extras, true)
	}
	return plan, nil
}

func (s site) plan(steps []part) (Plan, error) {
	var changes []Change
	for _, p := range steps {
		i := slices.IndexFunc(changes, func(c Change) bool { return c.file == p.file })
		if i < 0 {
			i, changes = len(changes), append(changes, Change{Path: p.file.Path, file: p.file})
		}
		changes[i].steps = append(changes[i].steps, p)
	}
	stored, err := s.receiptPath().Read()
	if err := errors.Join(err, s.checkRecords()); err != nil {
		return Plan{}, err
	}
	plan, made := Plan{setup: s.Setup}, decodeReceipt(stored)
	for _, c := range changes {
		if c.Old, err = c.file.Read(); err != nil {
			return Plan{}, err
		}
		c.New, err = c.edit(c.Old, made)
		path, changed := s.Env.Tilde(c.Path), !bytes.Equal(c.Old, c.New)
		switch {
		case errors.Is(err, errTheirs):
			plan.Notes = append(plan.Notes, path+" was written or edited by you, so it stays as it is.")
			continue
		case err != nil:
			return Plan{}, fmt.Errorf("%s: %w", path, err)
		case changed && c.New != nil && readOnly(c.Path):
			return Plan{}, fmt.Errorf("%s is read-only; make it writable, or edit it at its source as smol install --print %s shows", path, s.Name)
		case changed:
			plan.Changes = append(plan.Changes, c)
		}
		if c.New != nil && slices.ContainsFunc(c.steps, func(p part) bool { return p.leaving && p.in(c.New) }) {
			plan.Notes = append(plan.Notes, path+" has an entry or hook for smol that you wrote or edited, which stays.")
		}
	}
	return plan, nil
}

func readOnly(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o200 == 0
}

func (c Change) edit(data []byte, made receipt) (_ []byte, err error) {
	for _, step := range c.steps {
		if data, err = step.add(data, made); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// Apply carries the plan out. Each file is read afresh, since its host may be running.
func (p Plan) Apply(ctx context.Context) error {
	if len(p.Changes) == 0 {
		return nil
	}
	stored, err := p.setup.receiptPath().Read()
	if err != nil {
		return err
	}
	store, before, made := p.setup.store(), decodeReceipt(stored), decodeReceipt(stored)
	for _, c := range p.Changes {
		if !strings.HasPrefix(c.Path, p.setup.Env.Data()+string(filepath.Separator)) {
			made.noteFile(c.Path)
		}
		if err = store.Edit(ctx, c.file, func(old []byte) ([]byte, error) { return c.edit(old, made) }); err != nil {
			break
		}
		if c.New == nil {
			made.sweep(c.Path)
		}
	}
	return errors.Join(err, store.Edit(ctx, p.setup.receiptPath(), func(old []byte) ([]byte, error) {
		merged := decodeReceipt(old) // another install may have run meanwhile
		maps.DeleteFunc(merged, func(key string, _ bool) bool { return before[key] })
		maps.Copy(merged, made)
		return merged.encode(), nil
	}))
}

func (s Setup) store() safefile.Store { return safefile.New(s.Env.Data(), s.Env.Now) }
