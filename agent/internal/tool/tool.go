// Package tool says what a tool is: its arguments, its result and their limits.
// It knows nothing of the conversation that calls one.
package tool

import (
	"context"
	"errors"

	"github.com/spf13/cast"

	"smol/agent/history"
)

// Origin is who provides a tool.
type Origin int

// The origins.
const (
	Agent     Origin = iota // built in, or given by the program
	Smol                    // the smol server
	Extension               // another MCP server
)

// Tool is something that the model can call.
type Tool struct {
	Name        string
	Description string
	Schema      map[string]any
	Origin      Origin
	Server      string // the name of its extension

	// Reads reports whether a call changes nothing. Nil means that any call may change something.
	Reads func(*Call) bool
	// Run carries out a call. The model reads both the result and the error.
	Run func(context.Context, *Call) (Result, error)
}

// Always is the Reads of a tool that never changes anything.
func Always(*Call) bool { return true }

// OnlyReads reports whether the call changes nothing.
func (t Tool) OnlyReads(call *Call) bool { return t.Reads != nil && t.Reads(call) }

// Call is one use of a tool. Its getters take "5" for 5, and give zero for what is absent.
type Call struct {
	ID   string
	Args map[string]any
}

// String returns an argument as text.
func (c *Call) String(name string) string { return cast.ToString(c.Args[name]) }

// Int returns an argument as a whole number.
func (c *Call) Int(name string) int { return cast.ToInt(c.Args[name]) }

// Bool returns an argument as true or false.
func (c *Call) Bool(name string) bool { return cast.ToBool(c.Args[name]) }

// Result is what a call gives back.
type Result struct {
	Text    string
	Images  []history.Block
	Details history.Details // saved, and not shown to the model
	Usage   history.Usage   // what a subagent spent
}

// ErrReported marks a failure that the result's text already describes.
var ErrReported = errors.New("failed")
