package install

import (
	"cmp"
	"context"
	"slices"

	"smol/internal/project"
	"smol/internal/text"
	"smol/memory"
)

// listedOrphans is how many memories without a project the doctor names.
const listedOrphans = 5

// checkNotes reports entries that hold a secret or name a path which is gone, and memories whose project is.
func (d *doctor) checkNotes(ctx context.Context, p project.Project) {
	m := memory.Open(d.env, p)
	for _, note := range m.Notes(ctx) {
		if note.HasSecret {
			where := cmp.Or(string(note.Target), "wiki "+note.WikiKind)
			d.add(Note, "an entry in %s holds a secret. Models are not told it, but take it out of the file: %s",
				where, text.Clip(text.OneLine(note.Text), 100))
		}
	}
	for _, stale := range m.Stale(ctx) {
		where := cmp.Or(string(stale.Target), "wiki "+stale.WikiKind)
		d.add(Note, "%s is gone, but an entry in %s names it: %s", stale.Path, where, text.Clip(text.OneLine(stale.Text), 100))
	}
	if p.Root == "" {
		return
	}
	orphans, _ := m.Orphans(ctx) // reading the memory has reported the same fault
	own, _ := m.Entries(ctx, memory.Project)
	shown := 0
	for _, orphan := range orphans {
		if shown < listedOrphans && (orphan.Path != "" || len(own) == 0) {
			d.add(Note, "memory without a project: %s. If it is this project's, run smol attach %s",
				orphan.Describe(d.env), orphan.Name)
			shown++
		}
	}
	registry, _ := project.LoadRegistry(d.env) // as above
	if registry.HasPredecessor(p) && !slices.ContainsFunc(orphans, func(o memory.Orphan) bool { return o.Related }) {
		d.add(Note, "an earlier clone or copy lay in this folder. If its sessions are this project's, run smol attach .")
	}
}
