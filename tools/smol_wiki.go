package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"smol/internal/project"
	"smol/internal/text"
	"smol/memory"
	"smol/memory/wiki"
)

// conventions is another name for the wiki's page "memory", and the one that models reach for.
const conventions = "conventions"

type wikiArgs struct {
	Action  string `json:"action"`
	Kind    string `json:"kind"`
	Entry   string `json:"entry"`
	Offset  int    `json:"offset"`
	Project string `json:"project"`
}

func (t *Tools) wiki() Tool {
	return Tool{
		Name: "smol_wiki",
		Description: "One-line facts about this codebase, shared with the team through git and read on demand. " +
			"Read before changing unfamiliar code; add what any teammate should know. What is personal goes in memory, steps in a skill.",
		Params: []Param{
			{Name: "action", Enum: []string{"add", "read", "remove"}, Default: "add", Doc: "Default add"},
			{Name: "kind", Enum: append([]string{conventions}, wiki.Kinds...),
				Doc: "Default conventions, which is the page memory. read without it gives all"},
			{Name: "entry",
				Doc: fmt.Sprintf("One line, at most %d characters. remove: part of one entry. read: words to filter by", wiki.MaxEntry)},
			offsetParam, projectParam,
		},
		Example: `{"kind":"pitfalls","entry":"Run migrations before the seed script"}`,

		ReadActions: []string{"read"},

		Call:      typed(t.callWiki),
		Resources: []Resource{{URI: "smol://wiki", Description: "The entries of the project's wiki", Read: t.wikiResource}},
	}
}

func (t *Tools) callWiki(ctx context.Context, a wikiArgs) (string, error) {
	p, err := t.finder.Resolve(a.Project)
	if err != nil {
		return "", err
	}
	if a.Kind == conventions {
		a.Kind = "memory"
	}
	w, kinds := wiki.Open(t.env, p.Root), wiki.Kinds
	if a.Kind != "" {
		kinds = []string{a.Kind}
	}
	if a.Action == "read" {
		return readWiki(w, kinds, a)
	}
	return t.write(ctx, p, func(ctx context.Context) (string, error) {
		if a.Action == "remove" {
			path, dropped, err := w.Remove(ctx, kinds, a.Entry)
			return fmt.Sprintf("Removed from %s: %s", t.shortPath(path), dropped), err
		}
		return t.addToWiki(ctx, p, cmp.Or(a.Kind, "memory"), a.Entry)
	})
}

func (t *Tools) addToWiki(ctx context.Context, p project.Project, kind, entry string) (string, error) {
	if err := t.checkText(entry); err != nil {
		return "", err
	}
	path, added, err := wiki.Open(t.env, p.Root).Add(ctx, kind, entry)
	if err != nil {
		return "", err
	}
	if !added {
		return fmt.Sprintf("Already in %s; nothing written.", t.shortPath(path)), nil
	}
	similar := wordSimilar(ctx, memory.Open(t.env, p), memory.Note{WikiKind: kind, Text: wiki.OneEntry(entry)})
	return fmt.Sprintf("Added to %s.%s", t.shortPath(path), similar), nil
}

// readWiki fails only if no page could be read.
func readWiki(w wiki.Wiki, kinds []string, a wikiArgs) (string, error) {
	var notes, b strings.Builder
	var pages []wiki.Page
	total := 0
	for i, kind := range kinds {
		p, err := w.Read(kind)
		if err != nil && len(pages) == 0 && i == len(kinds)-1 {
			return "", err
		} else if err != nil {
			fmt.Fprintf(&notes, "%s is unreadable: %v\n", kind, err)
			continue
		}
		pages = append(pages, p)
		total += len(p.Entries)
	}
	all := strings.TrimSpace(a.Entry) == "" || wiki.Filter(pages, a.Entry)
	for _, p := range pages {
		section := ""
		for i, e := range p.Entries {
			if i == 0 {
				b.WriteString("# " + p.Kind + "\n")
			}
			if e.Section != section {
				section = e.Section
				b.WriteString("## " + cmp.Or(section, p.Kind) + "\n")
			}
			b.WriteString("- " + e.Text + "\n")
		}
	}
	switch {
	case total == 0:
		notes.WriteString("No entries yet.")
	case b.Len() == 0:
		fmt.Fprintf(&notes, "No match in %s. Leave entry out to read all.", text.Count(total, "entry"))
	case !all:
		notes.WriteString("No entry has all of those words; these have some.\n")
	}
	return text.Page(strings.TrimSpace(notes.String()+noteEncoding(b.String())), a.Offset, maxReply), nil
}

func (t *Tools) wikiResource(context.Context, url.Values) (any, error) {
	type page struct {
		Kind    string   `json:"kind"`
		Path    string   `json:"path"`
		Entries []string `json:"entries"`
		Problem string   `json:"problem,omitempty"`
	}
	pages := []page{}
	if own, err := t.Project(); err == nil {
		for _, kind := range wiki.Kinds {
			p, err := wiki.Open(t.env, own.Root).Read(kind)
			entries := make([]string, len(p.Entries))
			for i, e := range p.Entries {
				entries[i] = e.Text
			}
			pages = append(pages, page{kind, p.Path, entries, problem(err)})
		}
	}
	return pages, nil
}
