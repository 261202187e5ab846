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
			"outline: a file's symbols or a folder's files. Both are always fresh and need no init. " +
			"init, update: write a page per folder in .smol/. changes: what differs since.",
		Params: []Param{
			{Name: "action", Enum: []string{"init", "update", "changes", "find", "outline"}, Required: true},
			{Name: "query", Doc: "For find: a symbol, or plain words"},
			{Name: "path", Doc: "File or folder; default all"},
			{Name: "budget", Type: Integer, Default: DefaultBudget, Min: 1, Max: maxBudget,
				Doc: fmt.Sprintf("Tokens; default %d, max %d", DefaultBudget, maxBudget)},
			offsetParam, projectParam,
		},
		Example: `{"action":"find","query":"retry failed uploads"}`,

		ReadActions: []string{"changes", "find", "outline"},

		Idempotent: true,
		Call: typed(func(ctx context.Context, a codemapArgs) (string, error) {
			p, err := t.finder.Resolve(a.Project)
			if err != nil {
				return "", err
			}
			limit := a.Budget * TokenSize
			reply, err := callCodemap(ctx, open(p.Root), a, limit)
			return text.Clip(reply, limit), err
		}),
	}
}

func callCodemap(ctx context.Context, m *codemap.Map, a codemapArgs, limit int) (string, error) {
	progress := callerOf(ctx).Progress
	switch a.Action {
	case "find":
		found, err := m.Find(ctx, a.Query, a.Path, progress)
		return FoundText(found, limit), err
	case "outline":
		o, err := m.Outline(ctx, a.Path, progress)
		return text.Page(OutlineText(o), a.Offset, limit), err
	case "changes":
		report, err := m.Changes(ctx, progress)
		return text.Page(ChangesText(report), a.Offset, limit), err
	}
	report, err := m.Update(ctx, progress)
	return UpdateText(report, limit), err
}
