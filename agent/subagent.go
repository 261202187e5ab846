package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/agent/internal/compact"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/tool"
)

// failedTask marks the report of a subagent that did not finish.
const failedTask = "failed-task"

// taskTool gives jobs to those of the roles that are subagents.
func (c *conversation) taskTool(roles mcpclient.Roles) tool.Tool {
	roles = slices.DeleteFunc(slices.Clone(roles), func(role *mcpclient.Role) bool { return role.Primary })
	description := "Give a job to a subagent, which starts with only its role and your prompt, and returns a report. Roles:"
	var names []string
	for _, role := range roles {
		description += "\n" + role.Name + ": " + role.Description
		names = append(names, role.Name)
	}
	return tool.Tool{
		Name: "task", Description: description,
		Schema: Params(
			Param{Name: "role", Type: "string", Required: true},
			Param{Name: "prompt", Type: "string", Required: true},
			Param{Name: "refactor", Type: "boolean",
				Description: "For a coder: behaviour stays the same, so the tests must pass before and after"},
		),
		Reads: func(call *Call) bool {
			role := roles.Find(call.String("role"))
			return role != nil && role.ReadOnly
		},
		Run: func(ctx context.Context, call *Call) (tool.Result, error) {
			role := roles.Find(call.String("role"))
			if role == nil {
				return tool.Result{}, fmt.Errorf("the roles are %s", strings.Join(names, ", "))
			}
			if strings.TrimSpace(call.String("prompt")) == "" {
				return tool.Result{}, errors.New("the prompt is empty; a subagent knows only what you tell it")
			}
			return c.delegate(ctx, role, call)
		},
	}
}

// delegate runs a subagent to its end, in a log of its own.
func (c *conversation) delegate(ctx context.Context, role *mcpclient.Role, call *Call) (tool.Result, error) {
	log, transcript := c.log.Child()
	sub := &conversation{parts: c.parts, smol: c.smol, log: log, task: call.ID, journal: c.journal}
	sub.system = c.buildSystemPrompt(ctx, role.Prompt)
	sub.tools = slices.DeleteFunc(sub.commonTools(), func(t tool.Tool) bool { return !mayHave(role, t) })
	sub.setRole(ctx, role)
	var err error
	if role.Name == coder {
		err = sub.runCoder(ctx, call)
		c.gate.Absorb(ctx, sub.gate, err)
	} else {
		err = sub.runTask(ctx, call.String("prompt"))
	}
	if err != nil {
		err = fmt.Errorf("the task failed: %w", err)
	}
	return tool.Result{Text: log.Branch().Answer(), Details: history.Details{Transcript: transcript}, Usage: log.Used()}, err
}

func (c *conversation) runTask(ctx context.Context, brief string) error {
	if err := c.appendPrompt(Queued{Text: brief}); err != nil {
		return err
	}
	return c.loop(ctx)
}

// runCoder is runTask behind the test-first gate.
func (c *conversation) runCoder(ctx context.Context, call *Call) error {
	if err := c.raiseGate(ctx); err != nil {
		return err
	}
	if call.Bool("refactor") {
		if err := c.gate.Refactor(ctx); err != nil {
			return err
		}
	}
	c.system += "\n\n" + c.gate.Rules()
	c.tools = append(c.tools, c.declareTool())
	if err := c.runTask(ctx, call.String("prompt")); err != nil {
		return err
	}
	return c.gate.Finish(ctx)
}

// handOver carries out a command whose role is a subagent. Its report is the answer.
func (c *conversation) handOver(ctx context.Context, p Queued, role *mcpclient.Role) error {
	args := map[string]any{"role": role.Name, "prompt": p.Expanded + c.recentContext()}
	use := ToolUse{ID: rand.Text(), Name: "task", Title: history.Brief(role.Name + " " + p.Text), Args: args}
	c.emit(Event{Type: ToolStart, Tool: &use})
	result := c.call(ctx, c.taskTool(mcpclient.Roles{role}), &Call{ID: use.ID, Args: args})
	c.emit(use.ended(result))

	report := history.Note("The " + role.Name + " reports:\n\n" + result.Content.Text())
	report.Display = true
	report.Usage, report.Details = result.Usage, result.Details
	var failure error
	if result.IsError {
		report.CustomType = failedTask
		failure = fmt.Errorf("the %s did not finish the task", role.Name)
	}
	c.emit(Event{Type: Output, Text: report.Content.Text()})
	return errors.Join(failure, c.log.Append(report))
}

// recentContext is the end of the conversation before its latest prompt, for a subagent that has not seen it.
func (c *conversation) recentContext() string {
	_, window := c.log.Branch().Window()
	latest := window.Last(func(e *history.Entry) bool { return e.Is(history.User) })
	parts := compact.Transcript(window[:slices.Index(window, latest)], tool.MaxOutput/4)
	if len(parts) == 0 {
		return ""
	}
	return "\n\nThe end of the user's conversation, in case the request refers to it:\n" + strings.Join(parts[max(0, len(parts)-2):], "")
}
