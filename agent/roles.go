package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"smol/agent/internal/mcpclient"
	"smol/agent/internal/tool"
	"smol/agent/testfirst"
)

const (
	coder    = "coder" // the role that must work test first
	planTool = "smol_plan"
)

// mayHave reports whether a role is given a tool.
func mayHave(role *mcpclient.Role, t tool.Tool) bool {
	if t.Origin == tool.Smol {
		return slices.Contains(role.Tools, t.Name)
	}
	return mayCall(role, t, &Call{})
}

// mayCall reports whether a role may make a call. The read-only Planner saves plans
// and notes, but a read-only subagent has even smol's tools only to read.
func mayCall(role *mcpclient.Role, t tool.Tool, call *Call) bool {
	if t.Origin == tool.Smol && !slices.Contains(role.Tools, t.Name) {
		return false
	}
	return !role.ReadOnly || t.OnlyReads(call) || t.Origin == tool.Smol && role.Primary
}

// setRole has the conversation play a role, on that role's model if it has one.
func (c *conversation) setRole(ctx context.Context, role *mcpclient.Role) {
	c.role, c.roleModel = role, nil
	if role == nil || role.Model == "" {
		return
	}
	usual, _ := c.parts.models.Current()
	m, err := c.parts.models.Registry().Find(ctx, role.Model)
	if err == nil && m.Borrowed != "" && m.Provider != usual.Provider {
		err = errors.New("the project brings both the model and its key, so the account may be a stranger's")
	}
	if err != nil {
		c.emit(Event{Type: Warning, Text: fmt.Sprintf("The %s runs on %s instead of %s: %v.", role.Name, usual.Ref(), role.Model, err)})
		return
	}
	c.roleModel = m
}

// raiseGate puts the conversation behind the test-first gate.
func (c *conversation) raiseGate(ctx context.Context, refactor bool) (err error) {
	c.gate, err = testfirst.New(ctx, c.parts.env, c.parts.workspace.Root, c.builtin().RunTests)
	if err == nil && refactor {
		err = c.gate.Refactor(ctx)
	}
	return err
}

func (c *conversation) declareTool() tool.Tool {
	return tool.Tool{
		Name:        "declare",
		Description: "Name the test command, once, if the project's is not known; or declare this task a refactor.",
		Schema:      Params(Param{Name: "test_command", Type: "string"}, Param{Name: "refactor", Type: "boolean"}),
		Run: func(ctx context.Context, call *Call) (tool.Result, error) {
			var err error
			if command := call.String("test_command"); command != "" {
				err = c.gate.Name(command)
			}
			if err == nil && call.Bool("refactor") {
				err = c.gate.Refactor(ctx)
			}
			return tool.Result{Text: c.gate.Rules()}, err
		},
	}
}

// guardPlan makes smol_plan tick a task only if the gate agrees, and show the plan's progress after each call.
func (c *conversation) guardPlan(plan tool.Tool) tool.Tool {
	run := plan.Run
	plan.Run = func(ctx context.Context, call *Call) (tool.Result, error) {
		defer c.publishPlan(ctx)
		if mcpclient.Action(call) == "done" {
			if err := c.gate.Finish(ctx); err != nil {
				return tool.Result{}, fmt.Errorf("the task was not ticked: %w", err)
			}
		}
		return run(ctx, call)
	}
	return plan
}
