package agent

import (
	"context"

	"smol/agent/history"
	"smol/agent/internal/builtin"
	"smol/agent/internal/permission"
	"smol/agent/internal/tool"
	"smol/agent/model"
	"smol/agent/testfirst"
	"smol/agent/workspace"
)

// This file is what the built-in tools see of a conversation: builtin.Caller.

func (c *conversation) builtin() builtin.Tools {
	return builtin.Tools{Workspace: c.parts.workspace, Keys: c.parts.keys, Caller: c}
}

func (c *conversation) Mode() Mode            { return c.parts.approver.Mode() }
func (c *conversation) Gate() *testfirst.Gate { return c.gate }

func (c *conversation) Branch() history.Branch { return c.log.Branch() }

func (c *conversation) RecordChange(change workspace.Change) error {
	return c.journal.RecordChange(change)
}

func (c *conversation) Approve(ctx context.Context, subject string, approval Approval) error {
	resume := tool.Pause(ctx)
	defer resume()
	return c.parts.approver.Approve(ctx, permission.Request{Approval: approval, Subject: subject, Task: c.task})
}

func (c *conversation) OutputLimit() int {
	m, _ := c.model()
	return outputLimit(m)
}

// outputLimit keeps a result to about a sixth of a small window.
func outputLimit(m *model.Model) int {
	if m != nil && m.Context() > 0 {
		return min(tool.MaxOutput, m.Context()*2/3)
	}
	return tool.MaxOutput
}

func (c *conversation) SkillFolders(ctx context.Context) (folders []string) {
	for _, skill := range c.smol.Skills(ctx) {
		folders = append(folders, skill.Folder)
	}
	return folders
}
