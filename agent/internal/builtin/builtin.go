// Package builtin is the agent's own four tools: read, write, edit and bash.
// They reach the machine through a workspace, and their conversation only through a [Caller].
package builtin

import (
	"context"

	"smol/agent/history"
	"smol/agent/internal/keyring"
	"smol/agent/internal/permission"
	"smol/agent/internal/tool"
	"smol/agent/testfirst"
	"smol/agent/workspace"
)

// A Caller is the conversation that the tools work for.
type Caller interface {
	Mode() permission.Mode
	// Approve asks the user where the mode requires it. subject is what they may allow for the whole session.
	Approve(ctx context.Context, subject string, approval permission.Approval) error
	// Gate returns the test-first rules that are in force, or nil.
	Gate() *testfirst.Gate
	// Branch returns the conversation so far.
	Branch() history.Branch
	// RecordChange keeps what a change is about to replace, for /undo.
	RecordChange(workspace.Change) error
	// OutputLimit is the size of the largest result, in bytes.
	OutputLimit() int
	// SkillFolders lists the folders outside the workspace that may be read unasked.
	SkillFolders(ctx context.Context) []string
}

// Tools is the four tools for one caller.
type Tools struct {
	Workspace *workspace.Workspace
	Keys      *keyring.Ring
	Caller    Caller
}

// All returns the tools.
func (t Tools) All() []tool.Tool {
	return []tool.Tool{t.readTool(), t.writeTool(), t.editTool(), t.bashTool()}
}

var pathParam = tool.Param{Name: "path", Type: "string", Required: true}
