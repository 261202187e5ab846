package hosts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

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
	edits []edit
}

type edit = func(old []byte, made receipt) ([]byte, error)

// Install plans to plug smol into the host. If one of the host's files cannot
// be read there is no plan, so that a host is never left half set up.
func (h Host) Install(setup Setup) (Plan, error) {
	if setup.Root != "" && !h.ServesProjects() {
		return Plan{}, errors.New("it has no settings for one project; leave out --project")
	}
	s := site{h, setup}
	add, remove, note := append(s.extraParts(), s.servers()[0]), []part(nil), h.withExtras
	if setup.ToolsOnly {
		add, remove, note = s.servers()[:1], s.extraParts(), h.toolsOnly
	}
	plan, err := s.plan(add, remove)
	plan.Notes = append(plan.Notes, note, h.always)
	if setup.Root != "" {
		plan.Notes = append(plan.Notes, "The host may ask you to trust this project's settings. They name a path on this machine, so do not commit them.")
	}
	plan.Notes = slices.DeleteFunc(plan.Notes, func(note string) bool { return note == "" })
	return plan, err
}

// Uninstall plans to remove what Install added.
func (h Host) Uninstall(setup Setup) (Plan, error) {
	if setup.Root != "" && !h.ServesProjects() {
		return Plan{}, nil
	}
	s := site{h, setup}
	return s.plan(nil, append(s.servers(), s.extraParts()...))
}

func (s site) plan(add, remove []part) (Plan, error) {
	var changes []Change
	for n, p := range slices.Concat(add, remove) {
		i := slices.IndexFunc(changes, func(c Change) bool { return c.file == p.file })
		if i < 0 {
			i, changes = len(changes), append(changes, Change{Path: p.file.Path, file: p.file})
		}
		if n < len(add) {
			changes[i].edits = append(changes[i].edits, p.add)
		} else {
			changes[i].edits = append(changes[i].edits, p.remove)
		}
	}
	stored, err := s.receiptPath().Read()
	if err != nil {
		return Plan{}, err
	}
	plan, made := Plan{setup: s.Setup}, decodeReceipt(stored)
	for _, c := range changes {
		if c.Old, err = c.file.Read(); err != nil {
			return Plan{}, err
		}
		c.New, err = c.edit(c.Old, made)
		switch {
		case errors.Is(err, errTheirs):
			plan.Notes = append(plan.Notes, s.Env.Tilde(c.Path)+" was written or edited by you, so it stays as it is.")
		case err != nil:
			return Plan{}, fmt.Errorf("%s: %w", s.Env.Tilde(c.Path), err)
		case !bytes.Equal(c.Old, c.New):
			plan.Changes = append(plan.Changes, c)
		}
	}
	return plan, nil
}

func (c Change) edit(data []byte, made receipt) (_ []byte, err error) {
	for _, edit := range c.edits {
		if data, err = edit(data, made); err != nil {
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
		made.noteFile(c.Path)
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
