package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cast"

	"smol/agent/history"
	"smol/internal/text"
)

// Tool is something that the model can call.
type Tool struct {
	Name        string
	Description string
	Schema      map[string]any // a JSON schema; see Params
	// ReadOnly tools run side by side, and in the mode ro.
	ReadOnly bool
	// Run returns the result. An error is a result too: the model reads it and carries on.
	Run func(ctx context.Context, call *Call) (string, error)

	reads  func(*Call) bool // for a tool whose calls only sometimes write
	server *connection      // where it runs, if not here
}

// Param is an argument of a tool.
type Param struct {
	Name, Type, Description string // Type is string, integer, number or boolean
	Required                bool
}

// Params is the schema of a tool with these arguments.
func Params(params ...Param) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, p := range params {
		property := map[string]any{"type": p.Type}
		if p.Description != "" {
			property["description"] = p.Description
		}
		if properties[p.Name] = property; p.Required {
			required = append(required, p.Name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

// Call is one use of a tool. Its getters take "5" for 5, and give zero for what is absent.
type Call struct {
	ID   string
	Args map[string]any

	thread     *thread
	diff       string
	transcript string // a subagent's
	images     []history.Block
	usage      history.Usage
}

// String returns an argument as text.
func (c *Call) String(name string) string { return cast.ToString(c.Args[name]) }

// Int returns an argument as a whole number.
func (c *Call) Int(name string) int { return cast.ToInt(c.Args[name]) }

// Bool returns an argument as true or false.
func (c *Call) Bool(name string) bool { return cast.ToBool(c.Args[name]) }

func (tool Tool) onlyReads(c *Call) bool { return tool.ReadOnly || tool.reads != nil && tool.reads(c) }

// check holds arguments to a schema of ours; a server checks its own. A slip
// must not pass for an empty value, which could empty a file.
func (tool Tool) check(args map[string]any) error {
	properties := cast.ToStringMap(tool.Schema["properties"])
	for _, name := range slices.Sorted(maps.Keys(args)) {
		var err error
		switch cast.ToStringMap(properties[name])["type"] {
		case "string":
			_, err = cast.ToStringE(args[name])
		case "integer", "number":
			_, err = cast.ToFloat64E(cmp.Or(args[name], 0))
		}
		if properties[name] == nil {
			return fmt.Errorf("%s has no argument %q; it takes %s", tool.Name, name, strings.Join(slices.Sorted(maps.Keys(properties)), ", "))
		} else if err != nil {
			return fmt.Errorf("%s must be of the type %v", name, cast.ToStringMap(properties[name])["type"])
		}
	}
	for _, name := range cast.ToStringSlice(tool.Schema["required"]) {
		if args[name] == nil {
			return fmt.Errorf("%s needs the argument %q", tool.Name, name)
		}
	}
	return nil
}

// maxParallel is the most calls that run at once.
const maxParallel = 8

// callAll runs a reply's calls in order, those that only read side by side. Each gets a result, whatever happens.
func (t *thread) callAll(ctx context.Context, calls []history.Block, cutOff bool) error {
	failures := make([]error, len(calls))
	slots := make(chan struct{}, maxParallel)
	var running sync.WaitGroup
	for i, block := range calls {
		use := describe(block)
		call := &Call{ID: block.ID, Args: maps.Clone(use.Args), thread: t}
		tool := t.pick(block, cutOff && i == len(calls)-1)
		alone := !tool.onlyReads(call)
		if alone {
			running.Wait()
		}
		slots <- struct{}{}
		t.emit(Event{Type: ToolStart, Tool: &use})
		running.Go(func() {
			defer func() { <-slots }()
			result := t.call(ctx, tool, call)
			failures[i] = t.log.Append(history.Say(result))
			t.emit(use.ended(result))
		})
		if alone {
			running.Wait()
		}
	}
	running.Wait()
	return cmp.Or(ctx.Err(), errors.Join(failures...))
}

// pick returns the tool for a call, or one that says what is wrong with the call.
func (t *thread) pick(call history.Block, cutOff bool) Tool {
	var problem string
	switch i := slices.IndexFunc(t.tools, func(tool Tool) bool { return tool.Name == call.Name }); {
	case cutOff:
		problem = "the call was cut off at your output limit, and did not run. Do it in smaller parts"
	case i < 0:
		problem = "there is no such tool"
	case call.Malformed != "":
		problem = "the arguments are not a JSON object: " + text.Clip(call.Malformed, 200)
	default:
		return t.tools[i]
	}
	return Tool{Name: call.Name, ReadOnly: true, Run: func(context.Context, *Call) (string, error) { return "", errors.New(problem) }}
}

// call runs a tool, and words the outcome for the model: bounded, and without our keys.
func (t *thread) call(ctx context.Context, tool Tool, c *Call) history.Message {
	ctx, timer := startStopwatch(ctx, t.s.env.Now)
	output, err := t.run(ctx, tool, c)
	if err != nil && ctx.Err() != nil {
		err = ErrInterrupted
	}
	if err != nil && !errors.Is(err, errReported) {
		output = strings.TrimSpace(output + "\nError: " + err.Error())
	}
	if strings.TrimSpace(output) == "" { // providers refuse a blank text
		output = "(no output)"
	}
	keys := t.s.keys.Load()
	return history.Message{
		Role: history.ToolResult, CallID: c.ID, Tool: tool.Name, IsError: err != nil, Usage: c.usage,
		Content: append(history.Text(bound(keys.mask(output), t.outputLimit())), c.images...),
		Details: history.Details{Diff: bound(keys.mask(c.diff), maxDiff), Transcript: c.transcript}, Millis: timer.worked().Milliseconds(),
	}
}

// errReported marks a failure that the tool's output already describes.
var errReported = errors.New("failed")

func (t *thread) run(ctx context.Context, tool Tool, c *Call) (output string, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%s crashed: %v", tool.Name, r)
		}
	}()
	if tool.server == nil && tool.Schema != nil {
		err = tool.check(c.Args)
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return "", err
	}
	if err := t.permit(ctx, tool, c); err != nil {
		return "", err
	}
	return tool.Run(ctx, c)
}
