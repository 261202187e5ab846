package memory

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"smol/internal/config"
	"smol/internal/pathname"
	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// An Orphan is the memory of a project that is not where it was last seen. No
// other project gets it unless the user attaches it.
type Orphan struct {
	Name    string // of its folder under memories/projects
	Path    string // where its project was; empty if that is not known
	Related bool   // it may be this project's: the two have one path, name or origin
	Entries int
}

// Describe words an orphan for a person.
func (o Orphan) Describe(env config.Env) string {
	from := "a project not opened with this release"
	if o.Path != "" {
		from = env.Tilde(o.Path)
	}
	return text.Count(o.Entries, "entry") + " from " + from
}

// Orphans lists the orphans that have entries, the related ones first.
func (m Memory) Orphans(ctx context.Context) ([]Orphan, error) {
	registry, err := project.LoadRegistry(m.env)
	if err != nil {
		return nil, err
	}
	own, err := m.folder(ctx, registry)
	if err != nil {
		return nil, err
	}
	index, _ := m.readIndex(registry) // Memory.folder reports a damaged index to the project that needs it.
	orphans := m.orphansIn(index, registry.Missing(m.project))
	// Release 0.1 kept no list of the projects without commits.
	folders, err := safefile.File{Path: m.env.Data("memories", "projects")}.List()
	for _, folder := range folders {
		if name := folder.Name(); folder.IsDir() && !registry.HasMemory(name) && !index.has(name) {
			orphans = append(orphans, Orphan{Name: name})
		}
	}
	var related, others []Orphan
	for _, orphan := range orphans {
		orphan.Entries = m.countEntries(orphan.Name)
		switch {
		case orphan.Entries == 0 || orphan.Name == own:
		case orphan.Related:
			related = append(related, orphan)
		default:
			others = append(others, orphan)
		}
	}
	return append(related, others...), err
}

// HasRelatedOrphan reports whether Orphans lists a related one. It is quick where there is none.
func (m Memory) HasRelatedOrphan(ctx context.Context) bool {
	related := func(orphan Orphan) bool { return orphan.Related && m.countEntries(orphan.Name) > 0 }
	registry, _ := project.LoadRegistryAround(m.env, m.project) // reading the memory reports a fault in either file
	index, _ := m.readIndex(registry)
	if !slices.ContainsFunc(m.orphansIn(index, registry.Related(m.project)), related) {
		return false
	}
	orphans, _ := m.Orphans(ctx) // only the whole registry knows which of the index's entries have an owner
	return slices.ContainsFunc(orphans, related)
}

func (m Memory) orphansIn(ix index, missing []project.Missing) (orphans []Orphan) {
	for _, p := range missing {
		orphans = append(orphans, Orphan{Name: p.Memory, Path: p.Path, Related: p.Related})
	}
	for _, e := range ix {
		related := filepath.Base(e.root()) == filepath.Base(m.project.Root)
		if project.Key(e.root()) == project.Key(m.project.Root) || e.isGone() {
			orphans = append(orphans, Orphan{Name: e.Folder, Path: e.root(), Related: related})
		}
	}
	return orphans
}

func (m Memory) countEntries(folder string) int {
	p, _ := page.Read(safefile.File{Path: m.projectFile(folder)}) // one that cannot be read cannot be attached
	return len(split(p.Text))
}

// Attach moves an orphan's entries to this project, whatever the budget, as a
// change that can be undone. The orphan's sessions become this project's too.
// The orphan is named by its folder, or by the path that its project had.
func (m Memory) Attach(ctx context.Context, name string) (Orphan, error) {
	orphans, err := m.Orphans(ctx)
	if err != nil {
		return Orphan{}, err
	}
	path := name
	if !pathname.IsAbs(name) { // the home may have come from another system
		path = m.env.Expand(name)
	}
	orphans = slices.DeleteFunc(orphans, func(o Orphan) bool {
		return o.Name != name && project.Key(o.Path) != project.Key(path)
	})
	orphan := Orphan{Path: path} // a project without memory may still have sessions
	switch {
	case len(orphans) > 1:
		return orphan, fmt.Errorf("several projects have been at %s; nothing was changed. Pass a name from smol attach", name)
	case len(orphans) == 1:
		orphan = orphans[0]
		if err := m.takeEntries(ctx, orphan); err != nil {
			return orphan, err
		}
	}
	registry, err := project.LoadRegistry(m.env)
	if err != nil {
		return orphan, err
	}
	if !registry.Attach(m.project, orphan.Name, orphan.Path) && orphan.Name == "" {
		return orphan, fmt.Errorf("%s is no project that is gone; nothing was changed. smol attach lists those with memory", name)
	}
	if err := registry.Save(ctx); err != nil {
		return orphan, err
	}
	return orphan, m.Register(ctx)
}

func (m Memory) takeEntries(ctx context.Context, orphan Orphan) error {
	own, err := m.locate(ctx, Project)
	if err != nil {
		return err
	}
	ctx = safefile.WithAuthor(ctx, safefile.Author{Project: m.project.Root})
	return m.store.Change(ctx, func(tx *safefile.Tx) error {
		tx.Summary = "memory attach"
		return moveEntries(tx, safefile.File{Path: m.projectFile(orphan.Name)}, safefile.File{Path: own.Path})
	})
}

func moveEntries(tx *safefile.Tx, from, to safefile.File) error {
	source, sourceErr := page.Read(from)
	target, targetErr := page.Read(to)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	moved, merged := entryList.Edit(source.File), entries{Draft: entryList.Edit(target.File)}
	for i, part := range moved.Parts {
		if merged.index(part.Text) < 0 {
			merged.Insert(len(merged.Parts), moved.Raw(i))
		}
	}
	if err := target.Write(tx, merged.Text); err != nil {
		return err
	}
	return tx.Remove(from)
}
