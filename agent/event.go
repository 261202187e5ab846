package agent

import "smol/agent/history"

// Kind is the type of an event.
type Kind string

// The kinds of event. All text in them is untrusted: a front must show it as text.
const (
	// Reset starts a transcript: forget what was drawn. The conversation so far follows.
	Reset Kind = "reset"
	// Changed carries the new State.
	Changed Kind = "state"

	// User is a prompt, at the moment when the model gets it. Until then it is in State.Queue.
	User Kind = "user"
	// Text and Reasoning are the next piece of the model's reply; Text is Markdown.
	Text      Kind = "text"
	Reasoning Kind = "reasoning"
	// ReplyEnd ends the reply that those pieces made up.
	ReplyEnd Kind = "reply_end"
	// Discard voids the pieces since the last ReplyEnd: the stream broke, and starts again.
	Discard Kind = "discard"

	// ToolStart and ToolEnd carry a Tool. Several calls may be open at once.
	ToolStart Kind = "tool_start"
	ToolEnd   Kind = "tool_end"
	// ToolOutput carries an open call's ID and, as Output, the last lines of its command. Each replaces the one before.
	ToolOutput Kind = "tool_output"

	// Asking carries an Approval that waits for Session.Answer; Answered says that it no longer does.
	Asking   Kind = "approval"
	Answered Kind = "approval_end"

	// Output is a command's result, in Markdown. Notice and Warning are a line or two of plain text.
	Output  Kind = "output"
	Notice  Kind = "notice"
	Warning Kind = "warning"
	// Compacted carries the summary that now stands for what came before it.
	Compacted Kind = "compacted"

	// Done says that the session is idle again. Error is why it stopped short, if it did.
	Done Kind = "done"
)

// Event is something for a front to draw.
type Event struct {
	Type Kind `json:"type"`
	// Task is set on a subagent's events, to the ID of the task call that runs it.
	Task string `json:"task,omitempty"`

	Text     string    `json:"text,omitempty"`
	Error    string    `json:"error,omitempty"`
	Tool     *ToolUse  `json:"tool,omitempty"`
	Approval *Approval `json:"approval,omitempty"`
	State    *State    `json:"state,omitempty"`
}

// ToolUse is a call of a tool. A ToolEnd repeats what its ToolStart said.
type ToolUse struct {
	ID    string         `json:"id"`
	Name  string         `json:"name"`
	Title string         `json:"title"` // the arguments in one line: a path, a command, a query
	Args  map[string]any `json:"args"`
	// ByUser marks a `!command`, whose output the user wants to see.
	ByUser bool `json:"byUser,omitempty"`
	// ReadOnly marks a call that only looked at something. It is known when the call ends.
	ReadOnly bool `json:"readOnly,omitempty"`

	Output string `json:"output,omitempty"`
	Diff   string `json:"diff,omitempty"` // unified
	Failed bool   `json:"failed,omitempty"`
	Millis int64  `json:"ms,omitempty"`
	// ExitCode is that of a `!command`.
	ExitCode int `json:"exitCode,omitempty"`
}

// State is what a status line shows.
type State struct {
	Session   string `json:"session"`
	CopyOf    string `json:"copyOf,omitempty"` // the session that was asked for, if that was open elsewhere
	Title     string `json:"title"`
	Workspace string `json:"workspace"`
	Busy      bool   `json:"busy"`

	Model    string `json:"model"` // provider/name; empty if none is set up, which /login puts right
	Thinking string `json:"thinking"`
	Mode     Mode   `json:"mode"`
	Role     string `json:"role,omitempty"` // "planner" while prompts go to the Planner

	ContextUsed int     `json:"contextUsed"` // tokens
	ContextSize int     `json:"contextSize"` // 0 while it is unknown
	TokensIn    int     `json:"tokensIn"`
	TokensOut   int     `json:"tokensOut"`
	Cost        float64 `json:"cost"`                  // US dollars, subagents included
	CostUnknown bool    `json:"costUnknown,omitempty"` // Cost leaves out a model whose price is not known

	Plan      *Plan      `json:"plan,omitempty"`      // the one that is being worked on
	Queue     []Queued   `json:"queue,omitempty"`     // prompts that the model has not got yet
	Approvals []Approval `json:"approvals,omitempty"` // those that wait
	Jobs      []Job      `json:"jobs,omitempty"`      // the background jobs that are running

	// Theme is auto, light, dark, or NAME for the file ~/.smol/themes/NAME.json. Its meaning is the front's.
	Theme    string   `json:"theme"`
	Delivery Delivery `json:"delivery"`

	server history.Server // the model's, if it was named by its URL
}

// Job is a command that runs in the background. "/jobs stop ID" stops it.
type Job struct {
	ID      int    `json:"id"`
	Command string `json:"command"`
}
