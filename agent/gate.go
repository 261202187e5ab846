package agent

import (
	"context"
	"errors"
	"fmt"

	"smol/agent/history"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/tool"
	"smol/agent/testfirst"
	"smol/internal/notice"
)

const (
	coder    = "coder" // the subagent that must work test first
	planTool = "smol_plan"
)

// raiseGate puts the conversation behind the test-first gate.
func (c *conversation) raiseGate(ctx context.Context) (err error) {
	root := c.parts.workspace.Root
	c.gate, err = testfirst.New(ctx, c.parts.env, root, c.parts.settings.TestCommand(root), c.builtin().RunTests)
	return err
}

// loopBehindGate runs one turn of the user's conversation under the gate.
func (c *conversation) loopBehindGate(ctx context.Context) error {
	defer func() { c.gate = nil }()
	if err := c.raiseGate(ctx); err != nil {
		return err
	}
	rules := notice.Reminder + " until you answer, this holds for you as for a Coder. " + c.gate.Rules()
	if err := c.log.Append(history.Note(rules)); err != nil {
		return err
	}
	if err := c.loop(ctx); err != nil {
		return err
	}
	if err := c.gate.Finish(ctx); err != nil {
		return fmt.Errorf("the work is not finished: %w", err)
	}
	return nil
}

func (c *conversation) declareTool() tool.Tool {
	return tool.Tool{
		Name:        "declare",
		Description: "Only where test-first is enforced: name the test command if it is not known, or declare the task a refactor.",
		Schema:      Params(Param{Name: "test_command", Type: "string"}, Param{Name: "refactor", Type: "boolean"}),
		Run: func(ctx context.Context, call *Call) (tool.Result, error) {
			if c.gate == nil {
				return tool.Result{}, errors.New("test-first is not enforced now, so there is nothing to declare")
			}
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

// guardPlan makes smol_plan tick a task only if the gate agrees, and notes what each call does to the plan.
func (c *conversation) guardPlan(plan tool.Tool) tool.Tool {
	run := plan.Run
	plan.Run = func(ctx context.Context, call *Call) (tool.Result, error) {
		defer c.publishPlan(ctx)
		action := mcpclient.Action(call)
		if action == "done" {
			if err := c.gate.AllowTick(ctx); err != nil {
				return tool.Result{}, fmt.Errorf("the task was not ticked: %w", err)
			}
		}
		result, err := run(ctx, call)
		switch {
		case err != nil || plan.OnlyReads(call):
		case action == "done" && !c.isSubagent():
			c.gate.NextTask()
		case action != "done" && call.String("content") != "":
			c.planSaved = true
		}
		return result, err
	}
	return plan
}
