package agent

import (
	"context"
	"crypto/rand"
	"errors"

	"smol/agent/history"
	"smol/agent/internal/builtin"
	"smol/agent/internal/permission"
	"smol/agent/internal/tool"
	"smol/agent/testfirst"
)

// This file is what the built-in tools see of a conversation: builtin.Caller.

func (c *conversation) builtin() builtin.Tools {
	return builtin.Tools{Workspace: c.parts.workspace, Keys: c.parts.keys, Caller: c}
}

func (c *conversation) Mode() Mode            { return c.parts.approver.Mode() }
func (c *conversation) Gate() *testfirst.Gate { return c.gate }

func (c *conversation) Approve(ctx context.Context, subject string, approval Approval) error {
	resume := tool.Pause(ctx)
	defer resume()
	return c.parts.approver.Approve(ctx, permission.Request{Approval: approval, Subject: subject, Task: c.task})
}

// OutputLimit keeps a result to about a sixth of a small window.
func (c *conversation) OutputLimit() int {
	if m, _ := c.model(); m != nil && m.Context() > 0 {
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

// runShell runs a !command. The model gets its output with the next prompt.
func (c *conversation) runShell(ctx context.Context, line string) error {
	use := shellUse(rand.Text(), line)
	c.emit(Event{Type: ToolStart, Tool: &use})
	ctx, stopwatch := tool.StartStopwatch(ctx, c.parts.env.Now)
	output, code, err := c.builtin().RunForUser(ctx, line)
	message := history.Message{
		Role: history.Shell, Command: line, ExitCode: code, Millis: stopwatch.Elapsed().Milliseconds(),
		Output: tool.TruncateMiddle(c.parts.keys.Mask(output), c.OutputLimit()),
	}
	c.emit(use.ended(shellResult(message)))
	return errors.Join(err, c.log.Append(history.Say(message)))
}
