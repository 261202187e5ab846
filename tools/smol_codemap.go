package tools

import (
	"context"
	"fmt"
	"sync"

	"smol/codemap"
	"smol/internal/project"
	"smol/internal/text"
)

// The budget of a code map's reply, in tokens.
const (
	DefaultBudget = 1000
	maxBudget     = maxReply / TokenSize
	// TokenSize is the characters that count as one token.
	TokenSize = 4
)

type codemapArgs struct {
	Action  string `json:"action"`
	Query   string `json:"query"`
	Path    string `json:"path"`
	Budget  int    `json:"budget"`
	Offset  int    `json:"offset"`
	Project string `json:"project"`
}

func (t *Tools) codemap() Tool {
	var mu sync.Mutex
	var latest *codemap.Map // kept, so that only the first search of a project loads its index
	open := func(root string) *codemap.Map {
		mu.Lock()
		defer mu.Unlock()
		if latest == nil || latest.Root() != root {
			latest = codemap.New(t.env, root, project.Filter{})
		}
		return latest
	}
	return Tool{
		Name: "smol_codemap",
		Description: "Locate code; use before grep or reading files. find: ranked files with signatures and lines. " +
			"show: a symbol's source. refs: its every use, by caller, and what implements it. " +
			"outline: a file's symbols or a folder's files. These are always fresh and need no init. " +
			"init, update: write a page per folder in .smol/. changes: what differs since.",
		Params: []Param{
			{Name: "action", Enum: []string{"init", "update", "changes", "find", "outline", "show", "refs"}, Required: true},
			{Name: "query", Doc: "A name or Type.Method; for find also plain words, for show and refs PATH:LINE"},
			{Name: "path", Doc: "File or folder; default all"},
			{Name: "budget", Type: Integer, Default: DefaultBudget, NotZero: true, Max: maxBudget,
				Doc: fmt.Sprintf("Tokens; default %d, max %d", DefaultBudget, maxBudget)},
			offsetParam, projectParam,
		},
		Example: `{"action":"find","query":"retry failed uploads"}`,

		ReadActions: []string{"changes", "find", "outline", "show", "refs"},

		Idempotent: true,
		Call: typed(func(ctx context.Context, args codemapArgs) (string, error) {
			p, err := t.finder.Resolve(args.Project)
			if err != nil {
				return "", err
			}
			limit := args.Budget * TokenSize
			reply, err := callCodemap(ctx, open(p.Root), args, limit)
			return text.Clip(reply, limit), err
		}),
	}
}

func callCodemap(ctx context.Context, m *codemap.Map, args codemapArgs, limit int) (string, error) {
	progress := callerOf(ctx).Progress
	switch args.Action {
	case "find":
		found, err := m.Find(ctx, args.Query, args.Path, progress)
		return FoundText(found, limit), err
	case "show":
		shown, err := m.Show(ctx, args.Query, args.Path, progress)
		return text.Page(ShownText(shown), args.Offset, limit), err
	case "refs":
		references, err := m.Refs(ctx, args.Query, args.Path, progress)
		return ReferencesText(references, args.Offset, limit), err
	case "outline":
		overview, err := m.Outline(ctx, args.Path, progress)
		return text.Page(OutlineText(overview), args.Offset, limit), err
	case "changes":
		report, err := m.Changes(ctx, progress)
		return text.Page(ChangesText(report), args.Offset, limit), err
	}
	report, err := m.Update(ctx, progress)
	return UpdateText(report, limit), err
}
