package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"smol/agent/history"
	"smol/agent/internal/permission"
	"smol/agent/internal/tool"
	"smol/internal/text"
)

// maxParallel is the most calls that run at once.
const maxParallel = 8

// callAll runs a reply's calls in order, those that only read side by side. Each gets a result, whatever happens.
func (c *conversation) callAll(ctx context.Context, calls []history.Block, cutOff bool) error {
	var running errgroup.Group
	running.SetLimit(maxParallel)
	for i, block := range calls {
		t := c.toolFor(block, cutOff && i == len(calls)-1)
		call := &Call{ID: block.ID, Args: block.Args()}
		alone := !t.OnlyReads(call)
		if alone {
			_ = running.Wait() // The last Wait returns the first error again.
		}
		use := describe(block)
		c.emit(Event{Type: ToolStart, Tool: &use})
		running.Go(func() error {
			result := c.call(ctx, t, call)
			defer c.emit(use.ended(result))
			return c.log.Append(history.Say(result))
		})
		if alone {
			_ = running.Wait()
		}
	}
	err := running.Wait()
	return cmp.Or(ctx.Err(), err)
}

// toolFor returns the tool for a call, or one that says what is wrong with the call.
func (c *conversation) toolFor(call history.Block, cutOff bool) tool.Tool {
	var problem string
	switch i := slices.IndexFunc(c.tools, func(t tool.Tool) bool { return t.Name == call.Name }); {
	case cutOff:
		problem = "the call was cut off at your output limit, and did not run. Do it in smaller parts"
	case i < 0:
		problem = "there is no such tool"
	case call.Malformed != "":
		problem = "the arguments are not a JSON object: " + text.Clip(call.Malformed, 200)
	default:
		return c.tools[i]
	}
	refuse := func(context.Context, *Call) (tool.Result, error) { return tool.Result{}, errors.New(problem) }
	return tool.Tool{Name: call.Name, Reads: tool.Always, Run: refuse}
}

// call runs a tool, and words the outcome for the model: within the limit, and without the user's keys.
func (c *conversation) call(ctx context.Context, t tool.Tool, call *Call) history.Message {
	ctx, stopwatch := tool.StartStopwatch(c.showProgress(ctx, call.ID), c.parts.env.Now)
	result, err := c.runTool(ctx, t, call)
	if err != nil && ctx.Err() != nil {
		err = ErrInterrupted
	}
	output := result.Text
	if err != nil && !errors.Is(err, tool.ErrReported) {
		output = strings.TrimSpace(output + "\nError: " + err.Error())
	}
	if strings.TrimSpace(output) == "" { // Providers refuse a blank text.
		output = "(no output)"
	}
	output = tool.TruncateMiddle(c.parts.keys.Mask(output), c.OutputLimit())
	result.Details.Diff = tool.TruncateMiddle(c.parts.keys.Mask(result.Details.Diff), tool.MaxDiff)
	result.Details.ReadOnly = t.OnlyReads(call)
	return history.Message{
		Role: history.ToolResult, CallID: call.ID, Tool: t.Name, IsError: err != nil,
		Content: append(history.Text(output), result.Images...),
		Details: result.Details, Usage: result.Usage, Millis: stopwatch.Elapsed().Milliseconds(),
	}
}

func (c *conversation) runTool(ctx context.Context, t tool.Tool, call *Call) (result tool.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s crashed: %v", t.Name, cause)
		}
	}()
	if err := ctx.Err(); err != nil {
		return result, err
	}
	if err := t.Check(call); err != nil {
		return result, err
	}
	if err := c.permit(ctx, t, call); err != nil {
		return result, err
	}
	// Writes and edits record themselves, a subagent records its own calls, and declare changes only the gate.
	if !t.OnlyReads(call) && !slices.Contains([]string{"write", "edit", "task", "declare"}, t.Name) {
		if err := c.journal.RecordCall(t.Name, call.Args); err != nil {
			return result, err
		}
	}
	return t.Run(ctx, call)
}

// showProgress returns a context under which a command's latest output becomes events of the call with that id.
func (c *conversation) showProgress(ctx context.Context, id string) context.Context {
	return tool.WithProgress(ctx, func(latest string) { c.emit(Event{Type: ToolOutput, Tool: &ToolUse{ID: id, Output: latest}}) })
}

// permit holds a call to the role and the mode. The shell and the file tools go on to ask for more themselves.
func (c *conversation) permit(ctx context.Context, t tool.Tool, call *Call) error {
	switch {
	case c.role != nil && !mayCall(c.role, t, call):
		return fmt.Errorf("the %s may not make this call", c.role.Name)
	case t.OnlyReads(call):
		return nil
	case c.Mode() == ReadOnly && t.Name != "bash": // Commands run with the workspace read-only.
		return permission.ErrReadOnly
	case t.Origin == tool.Extension:
		args, _ := json.MarshalIndent(call.Args, "", "  ") // They came from JSON.
		return c.Approve(ctx, t.Name, Approval{
			Tool: t.Name, Command: string(args), Scope: "this tool",
			Reason: "The extension " + t.Server + " does not mark this tool as read-only.",
		})
	}
	return nil
}
