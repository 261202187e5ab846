package memory

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/textfile"
	"smol/memory/internal/page"
)

// Undo takes back a change to memory, skills, wiki or plans, as
// [safefile.Store.Undo] does, also in a project that has moved since. An entry or
// a tick is taken back also where other entries or tasks of its file have changed.
//
// With the number 0 it chooses among the changes that were made in the project
// around the working folder or in none; outside a project, among all.
func Undo(ctx context.Context, env config.Env, number int) (safefile.Record, error) {
	registry, err := project.LoadRegistry(env)
	if err != nil {
		return safefile.Record{}, err
	}
	p, _ := project.NewFinder(env, "").Resolve("")
	m := Open(env, p)
	rules := safefile.UndoRules{Revert: revert, Locate: registry.Locate}
	if p.Root != "" {
		own, err := m.folder(ctx, registry)
		if err != nil {
			return safefile.Record{}, err
		}
		rules.Wanted = madeIn(registry.Scope(p), own)
	}
	ctx = safefile.WithAuthor(ctx, safefile.Author{Project: p.Root})
	return m.store.WithUndoRules(rules).Undo(ctx, number)
}

// madeIn returns a test for the changes that were made in one project, or in none.
func madeIn(scope func(folder string, at time.Time) bool, memoryFolder string) func(safefile.Record) bool {
	return func(r safefile.Record) bool {
		if root := cmp.Or(r.Project, r.Root()); root != "" {
			return scope(root, r.Time)
		}
		// A record of release 0.1 tells its project only by the memory file that it changed.
		return !slices.ContainsFunc(r.Files(), func(step safefile.Step) bool {
			folder := filepath.Dir(step.Path)
			return filepath.Base(filepath.Dir(folder)) == "projects" && filepath.Base(folder) != memoryFolder
		})
	}
}

func revert(format string, before, after, now []byte) ([]byte, bool) {
	old, changed := textfile.Decode(before), textfile.Decode(after)
	switch format {
	case page.Entries:
		return entryList.Revert(old, changed, now)
	case page.Items:
		if strings.TrimSpace(old) == "" {
			old, _, _ = strings.Cut(changed, "\n") // a page that stays keeps its title
		}
		return page.List{Split: page.SplitItems, Separator: "\n"}.Revert(old, changed, now)
	}
	return nil, false
}
