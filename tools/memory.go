package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"smol/internal/text"
	"smol/memory"
)

type memoryArgs struct {
	memory.Operation
	Target     memory.Target      `json:"target"`
	Operations []memory.Operation `json:"operations"`
	Offset     int                `json:"offset"`
	Project    string             `json:"project"`
}

func (t *Tools) memory() Tool {
	// The whole snapshot is taken after the handshake, or before the first call if that is sooner.
	frozen := sync.OnceValue(func() string { return t.Snapshot(0) })
	return Tool{
		Name: "memory",
		Description: fmt.Sprintf("Private notes, in context at the start of every session. Save lasting facts: "+
			"the user's preferences and corrections, quirks of this setup. One short fact an entry; no task progress. "+
			"For the team, use smol_wiki. Limits: %d characters a file, %d for user.", memory.DefaultLimit, memory.DefaultUserLimit),
		Params: []Param{
			{Name: "action", Enum: []string{"add", "replace", "remove", "read"}},
			{Name: "target", Enum: []string{"memory", "global", "user"}, Doc: "memory (default): this project. global: every project. user: how they work. read without it gives all"},
			{Name: "content", Doc: "The whole new entry"},
			{Name: "old_text", Doc: "Part of one entry, to select it"},
			{Name: "new_text", KeepEmpty: true, Doc: "With replace: changes only old_text"},
			{Name: "operations", Type: Objects, Doc: "Several edits, all or none, judged on the final size", Fields: []Param{
				{Name: "action", Enum: []string{"add", "replace", "remove"}, Required: true},
				{Name: "content"}, {Name: "old_text"}, {Name: "new_text", KeepEmpty: true},
			}},
			offsetParam, projectParam,
		},
		Example: `{"action":"replace","old_text":"port 80","new_text":"port 81"}`,

		ReadActions: []string{"read"},

		Call: typed(func(ctx context.Context, a memoryArgs) (string, error) {
			frozen()
			return t.callMemory(ctx, a)
		}),
		Start: func(ctx context.Context) {
			frozen()
			// A repository may have got its first commit since its memory was written.
			p, _ := t.Project()
			memory.Open(t.env, p).Register(ctx)
		},
		Resources: []Resource{
			{URI: "smol://memory", Description: "The entries and usage of each memory file", Read: t.memoryResource},
			{
				URI: "smol://snapshot", Description: "The memory as it was when the server started", Markdown: true,
				Read: func(context.Context, url.Values) (any, error) { return frozen(), nil },
			},
		},
	}
}

func (t *Tools) callMemory(ctx context.Context, a memoryArgs) (string, error) {
	p, err := t.optionalProject(a.Project)
	if err != nil {
		return "", err
	}
	m := memory.Open(t.env, p)
	ops, single := a.Operations, a.Content != "" || a.OldText != ""
	switch {
	case len(ops) > 0 && (single || a.Action == "read"):
		return "", errors.New("pass operations, or one action with its text, but not both; nothing was changed")
	case len(ops) > 0:
	case a.Action == "read", a.Action == "" && !single:
		return t.readMemory(ctx, m, a)
	case a.Action == "" && a.OldText != "":
		return "", errors.New("old_text needs an action, replace or remove; nothing was changed")
	default:
		a.Action = cmp.Or(a.Action, "add")
		ops = []memory.Operation{a.Operation}
	}
	f, outcomes, err := m.Apply(ctx, cmp.Or(a.Target, memory.Project), ops, t.checkText)
	if _, over := errors.AsType[memory.OverBudgetError](err); over {
		return "", fmt.Errorf("%w. Shorten it, or use operations to make room in the same call.\n%s%s", err, t.usage(f), sizes(f))
	}
	if err != nil && f.Entries != nil {
		return "", fmt.Errorf("%w\n%s", err, t.usage(f))
	}
	if err != nil {
		return "", err
	}
	var b strings.Builder
	for _, o := range outcomes {
		switch {
		case o.Dropped != "" && o.Added != "":
			b.WriteString("Replaced. Dropped: " + o.Dropped + "\n")
		case o.Dropped != "":
			b.WriteString("Dropped: " + o.Dropped + "\n")
		case o.Added != "":
			b.WriteString("Added.\n")
		default:
			b.WriteString("Already there; nothing written.\n")
		}
	}
	usage := t.usage(f)
	return text.Clip(strings.TrimSuffix(b.String(), "\n"), maxReply-text.Len(usage)-1) + "\n" + usage, nil
}

// readMemory fails only if no file could be read.
func (t *Tools) readMemory(ctx context.Context, m memory.Memory, a memoryArgs) (string, error) {
	targets := m.Targets()
	if a.Target != "" {
		targets = []memory.Target{a.Target}
	}
	var parts []string
	var errs []error
	for _, target := range targets {
		f, err := m.Read(ctx, target)
		if err != nil {
			errs = append(errs, err)
			parts = append(parts, fmt.Sprintf("## %s is unreadable: %v", target, err))
			continue
		}
		parts = append(parts, strings.TrimSpace("## "+t.usage(f)+"\n"+strings.Join(f.Entries, memory.Delimiter)))
	}
	if len(errs) == len(targets) {
		return "", errs[0]
	}
	return text.Page(strings.Join(parts, "\n\n"), a.Offset, maxReply), nil
}

func (t *Tools) usage(f memory.File) string {
	over := ""
	if f.Used > f.Limit {
		over = fmt.Sprintf(" (%d over: shrink it)", f.Used-f.Limit)
	}
	return fmt.Sprintf("%s: %d/%d characters%s in %s", f.Target, f.Used, f.Limit, over, t.env.Tilde(f.Path))
}

// sizes lists the entries whole, so that the next call can merge them.
func sizes(f memory.File) string {
	var b strings.Builder
	for i, e := range f.Entries {
		if b.Len()+len(e) > maxReply-1000 {
			fmt.Fprintf(&b, "\n[%d more: use action=read]", len(f.Entries)-i)
			break
		}
		fmt.Fprintf(&b, "\n[%d] %s", text.Len(e), e)
	}
	return b.String()
}

func (t *Tools) memoryResource(ctx context.Context, _ url.Values) (any, error) {
	type file struct {
		memory.File
		Problem string `json:"problem,omitempty"`
	}
	p, _ := t.Project() // outside a project there are just two files
	m := memory.Open(t.env, p)
	var files []file
	for _, target := range m.Targets() {
		f, err := m.Read(ctx, target)
		if f.Entries == nil {
			f.Entries = []string{}
		}
		files = append(files, file{f, problem(err)})
	}
	return files, nil
}
