package tools

import (
	"cmp"
	"context"
	"encoding/json"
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
		Description: fmt.Sprintf("Private facts, in context at every session's start: the user's preferences and corrections, "+
			"quirks of this machine. One short fact an entry; no task progress. What a teammate needs goes in smol_wiki, "+
			"steps in a skill. Limits: %d characters a file, %d for user.", memory.DefaultLimit, memory.DefaultUserLimit),
		Params: []Param{
			{Name: "action", Enum: []string{"add", "replace", "remove", "read"}},
			{Name: "target", Enum: []string{"memory", "global", "user"},
				Doc: "memory (default): this project. global: every project. user: how they work. read without it gives all"},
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
			t.Register(ctx)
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

// ReadsAllMemory reports whether the reply to a call lists every entry that the Snapshot holds.
func ReadsAllMemory(tool string, arguments []byte) bool {
	var a memoryArgs
	if tool != "memory" || json.Unmarshal(arguments, &a) != nil {
		return false
	}
	return a.Action == "read" && a.Target == "" && a.Project == "" && a.Offset == 0
}

// Register records the server's project, so that its memory and its past follow it when it moves.
func (t *Tools) Register(ctx context.Context) {
	p, _ := t.Project()
	_ = memory.Open(t.env, p).Register(ctx) // reading the memory reports what is wrong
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
		_ = m.Register(ctx) // the read reports what is wrong
		return t.readMemory(ctx, m, a)
	case a.Action == "" && a.OldText != "":
		return "", errors.New("old_text needs an action, replace or remove; nothing was changed")
	default:
		a.Action = cmp.Or(a.Action, "add")
		ops = []memory.Operation{a.Operation}
	}
	return t.write(ctx, p, func(ctx context.Context) (string, error) {
		return t.editMemory(ctx, m, cmp.Or(a.Target, memory.Project), ops)
	})
}

func (t *Tools) editMemory(ctx context.Context, m memory.Memory, target memory.Target, ops []memory.Operation) (string, error) {
	for i, op := range ops {
		ops[i].Content, ops[i].OldText = withoutAge(op.Content), withoutAge(op.OldText)
	}
	f, outcomes, err := m.Apply(ctx, target, ops, t.textChecker())
	if _, over := errors.AsType[memory.OverBudgetError](err); over {
		return "", fmt.Errorf("%w. Shorten it, or use operations to make room in the same call.\n%s%s",
			err, t.usage(f), t.listWithSizes(m, f))
	}
	if err != nil && f.Entries != nil {
		return "", fmt.Errorf("%w\n%s", err, t.usage(f))
	}
	if err != nil {
		return "", err
	}
	var lines []string
	var added []memory.Note
	for _, outcome := range outcomes {
		lines = append(lines, wordOutcome(outcome))
		if outcome.Added != "" && outcome.Dropped == "" {
			added = append(added, memory.Note{Target: f.Target, Text: outcome.Added})
		}
	}
	reply := strings.Join(lines, "\n") + wordSimilar(ctx, m, added...)
	usage := t.usage(f)
	return text.Clip(reply, maxReply-text.Len(usage)-1) + "\n" + usage, nil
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
		entries := strings.Join(t.withAges(m, f), memory.Delimiter)
		if f.Target == memory.Project && entries == "" && m.HasRelatedOrphan(ctx) {
			entries = orphanHint
		}
		parts = append(parts, strings.TrimSpace("## "+t.usage(f)+"\n"+noteEncoding(entries)))
	}
	if len(errs) == len(targets) {
		return "", errs[0]
	}
	return text.Page(strings.Join(parts, "\n\n"), a.Offset, maxReply), nil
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
