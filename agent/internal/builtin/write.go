package builtin

import (
	"context"
	"fmt"
	"strings"

	"smol/agent/history"
	"smol/agent/internal/permission"
	"smol/agent/internal/tool"
	"smol/agent/workspace"
	"smol/internal/safefile"
	"smol/internal/secrets"
)

func (t Tools) writeTool() tool.Tool {
	return tool.Tool{
		Name: "write", Run: t.write,
		Description: "Create a file, or replace all of one that you have read.",
		Schema:      tool.Params(pathParam, tool.Param{Name: "content", Type: "string", Required: true}),
	}
}

func (t Tools) editTool() tool.Tool {
	return tool.Tool{
		Name: "edit", Run: t.edit,
		Description: "Replace exact text in a file that you have read. old_string must occur once, unless replace_all.",
		Schema: tool.Params(
			pathParam,
			tool.Param{Name: "old_string", Type: "string", Required: true},
			tool.Param{Name: "new_string", Type: "string", Required: true},
			tool.Param{Name: "replace_all", Type: "boolean"},
		),
	}
}

func (t Tools) write(ctx context.Context, call *tool.Call) (tool.Result, error) {
	change, err := t.Workspace.Write(call.String("path"), call.String("content"))
	if err != nil {
		return tool.Result{}, err
	}
	return t.apply(ctx, "write", change)
}

func (t Tools) edit(ctx context.Context, call *tool.Call) (tool.Result, error) {
	change, err := t.Workspace.Edit(call.String("path"), call.String("old_string"), call.String("new_string"), call.Bool("replace_all"))
	if err != nil {
		return tool.Result{}, err
	}
	return t.apply(ctx, "edit", change)
}

// apply writes a change, if the workflow and the user allow it.
func (t Tools) apply(ctx context.Context, toolName string, change workspace.Change) (tool.Result, error) {
	if t.replacesKeyByMask(change) {
		return tool.Result{}, fmt.Errorf("%s stands for a key that you cannot see, and writing it would lose that key; "+
			"nothing was written. Edit around it", secrets.Mark)
	}
	if err := t.Caller.Gate().Allow(ctx, change.Path, change.Before, change.After); err != nil {
		return tool.Result{}, err
	}
	replacesAll := toolName == "write"
	view := latestView(t.Caller.Branch(), change.Path, replacesAll)
	if err := checkView(view, change, replacesAll); err != nil {
		return tool.Result{}, err
	}
	diff := change.Diff()
	if change.AffectsGit {
		approval := permission.Approval{
			Tool: toolName, Diff: t.Keys.Mask(diff), Scope: "this file",
			Reason: change.Path + " decides what git runs, outside any sandbox.",
		}
		if err := t.Caller.Approve(ctx, change.Path, approval); err != nil {
			return tool.Result{}, err
		}
	}
	if err := t.Caller.RecordChange(change); err != nil {
		return tool.Result{}, err
	}
	if err := t.Workspace.Apply(ctx, change); err != nil {
		return tool.Result{}, err
	}
	written := history.View{Path: change.Path, Checksum: safefile.Checksum(change.New)}
	if !replacesAll {
		written = viewAfterEdit(view, change)
	}
	return tool.Result{Text: "Saved " + change.Path + ".", Details: history.Details{Diff: diff, File: written}}, nil
}

// replacesKeyByMask reports whether the model is writing back the mask that it saw in place of a key.
func (t Tools) replacesKeyByMask(change workspace.Change) bool {
	holdsKey := t.Keys.Mask(change.Before) != change.Before
	return holdsKey && strings.Count(change.After, secrets.Mark) > strings.Count(change.Before, secrets.Mark)
}
