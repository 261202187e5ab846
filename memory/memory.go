// Package memory keeps the few facts that every session starts with, in
// MEMORY.md and USER.md. The files belong to their user: any text loads, and an
// edit leaves the bytes of all other entries as they were. A secret in a file
// stays there, and is redacted in all that this package returns.
package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// The budgets, in characters, unless config.json sets others.
const (
	DefaultLimit     = 2200
	DefaultUserLimit = 1375
)

// maxOperations is far more than it takes to rewrite a whole file.
const maxOperations = 500

// A Target is one of the three files.
type Target string

// The targets.
const (
	User    Target = "user"   // how this person works
	Project Target = "memory" // facts about one project
	Global  Target = "global" // facts that hold in every project
)

// Memory is the files that are seen from one project.
type Memory struct {
	env     config.Env
	project project.Project
	store   safefile.Store
	redact  func(string) string
}

// Open returns the memory of p. With the zero Project, the Project target is
// the Global one.
func Open(env config.Env, p project.Project) Memory {
	return Memory{env, p, safefile.New(env.Data(), env.Now), page.Redactor(env)}
}

// Targets returns the distinct targets, the most important first.
func (m Memory) Targets() []Target {
	if m.project.Root == "" {
		return []Target{User, Global}
	}
	return []Target{User, Project, Global}
}

// A File is the content of one target.
type File struct {
	Target  Target   `json:"target"`
	Path    string   `json:"path"`
	Used    int      `json:"used"`
	Limit   int      `json:"limit"`
	Entries []string `json:"entries"`
}

func (f *File) fill(e entries) {
	f.Entries = e.shown()
	f.Used = text.Len(strings.Join(e.texts(), Delimiter))
}

// Entries returns the entries of a target. Unlike Read it needs no settings.
func (m Memory) Entries(ctx context.Context, target Target) ([]string, error) {
	e, err := m.load(ctx, target)
	return e.shown(), err
}

// load parses a target. With an error it has no entries.
func (m Memory) load(ctx context.Context, target Target) (entries, error) {
	var p page.Page
	f, err := m.locate(ctx, target)
	if err == nil {
		p, err = page.Read(safefile.File{Path: f.Path})
	}
	return m.parse(p.File), err
}

// Read returns a target with its budget.
func (m Memory) Read(ctx context.Context, target Target) (File, error) {
	f, err := m.locateWithLimit(ctx, target)
	if err != nil {
		return f, err
	}
	p, err := page.Read(safefile.File{Path: f.Path})
	f.fill(m.parse(p.File))
	return f, err
}

// OverBudgetError reports an edit that would have left a file too large.
type OverBudgetError struct{ By int }

func (e OverBudgetError) Error() string {
	return fmt.Sprintf("that would be %d over the limit; nothing was saved", e.By)
}

// Apply makes all of the operations or none, and judges only the final size. A
// file that is over budget may always shrink. New text must pass check.
//
// The File is as it stands afterwards, also with an error; its Entries are nil
// if it could not be read. A first write to a project's memory needs [Memory.Register] after it.
func (m Memory) Apply(ctx context.Context, target Target, ops []Operation, check func(string) error) (File, []Outcome, error) {
	f, err := m.locateWithLimit(ctx, target)
	if err != nil {
		return f, nil, err
	}
	if len(ops) > maxOperations {
		return f, nil, fmt.Errorf("%d operations are over the limit of %d; nothing was changed", len(ops), maxOperations)
	}
	var after File
	var outcomes []Outcome
	err = m.store.Change(ctx, func(tx *safefile.Tx) error {
		p, err := page.Read(safefile.File{Path: f.Path})
		if err != nil {
			return fmt.Errorf("%w; nothing was changed", err)
		}
		e := m.parse(p.File)
		f.fill(e)
		if err := e.checkDelimiters(f.Path); err != nil {
			return err
		}
		if outcomes, err = e.applyAll(ops, f, check); err != nil {
			return err
		}
		after = f
		after.fill(e)
		if after.Used > f.Limit && after.Used > f.Used {
			return OverBudgetError{after.Used - f.Limit}
		}
		if e.Text == p.Text {
			return nil
		}
		tx.Summary, tx.Format = "memory "+ops[0].Action, page.Entries
		if len(ops) > 1 {
			tx.Summary = "memory operations"
		}
		if err := p.Write(tx, e.Text); err != nil {
			return err
		}
		isOld := func(entry string) bool { return slices.Contains(f.Entries, entry) }
		m.updateAges(f, slices.DeleteFunc(slices.Clone(after.Entries), isOld))
		return nil
	})
	if err != nil {
		return f, nil, err
	}
	return after, outcomes, nil
}

func (m Memory) locate(ctx context.Context, target Target) (File, error) {
	switch {
	case target == User:
		return File{Target: User, Path: m.env.Data("memories", "USER.md")}, nil
	case target == Global, m.project.Root == "":
		return File{Target: Global, Path: m.env.Data("memories", "MEMORY.md")}, nil
	}
	registry, err := project.LoadRegistryAround(m.env, m.project)
	if err != nil {
		return File{Target: Project}, err
	}
	folder, err := m.folder(ctx, registry)
	return File{Target: Project, Path: m.projectFile(folder)}, err
}

func (m Memory) locateWithLimit(ctx context.Context, target Target) (File, error) {
	f, err := m.locate(ctx, target)
	if err != nil {
		return f, err
	}
	settings := struct {
		Limit     int `json:"limit"`
		UserLimit int `json:"userLimit"`
	}{DefaultLimit, DefaultUserLimit}
	if err := m.env.Section("memory", &settings); err != nil {
		return f, err
	}
	f.Limit = settings.Limit
	if target == User {
		f.Limit = settings.UserLimit
	}
	if f.Limit < 1 {
		return f, fmt.Errorf("%s sets a memory limit of %d; make it 1 or more", m.env.Data("config.json"), f.Limit)
	}
	return f, nil
}
