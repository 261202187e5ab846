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

	Output string `json:"output,omitempty"`
	Diff   string `json:"diff,omitempty"` // unified
	Failed bool   `json:"failed,omitempty"`
	Millis int64  `json:"ms,omitempty"`
}

// Approval is a question that holds up a tool call.
type Approval struct {
	ID      string `json:"id"`
	Tool    string `json:"tool"`
	Reason  string `json:"reason"`            // why it asks, in a sentence
	Command string `json:"command,omitempty"` // the exact command, or an extension's arguments
	Diff    string `json:"diff,omitempty"`    // or the exact change
	Scope   string `json:"scope"`             // what Always would allow, such as "this command"
}

// Decision answers an Approval.
type Decision string

// The decisions.
const (
	Once   Decision = "once"
	Always Decision = "session" // for the rest of this session
	Deny   Decision = "no"
)

// Mode is what the agent may do unasked.
type Mode string

// The modes.
const (
	ReadOnly Mode = "ro"
	Edit     Mode = "edit"
	Bypass   Mode = "bypass"
)

// Delivery is what becomes of a prompt that is sent while the agent works.
type Delivery string

// The deliveries. The empty one stands for the user's setting.
const (
	Steer    Delivery = "steer"    // the model gets it before its next step
	FollowUp Delivery = "followUp" // the model gets it when it has finished
)

// State is what a status line shows.
type State struct {
	Session   string `json:"session"`
	Title     string `json:"title"`
	Workspace string `json:"workspace"`
	Busy      bool   `json:"busy"`

	Model    string `json:"model"` // provider/name; empty if none is set up, which /login puts right
	Thinking string `json:"thinking"`
	Mode     Mode   `json:"mode"`

	ContextUsed int     `json:"contextUsed"` // tokens
	ContextSize int     `json:"contextSize"` // 0 while it is unknown
	TokensIn    int     `json:"tokensIn"`
	TokensOut   int     `json:"tokensOut"`
	Cost        float64 `json:"cost"` // US dollars, subagents included

	Plan      *Plan      `json:"plan,omitempty"`      // the latest one
	Queue     []Queued   `json:"queue,omitempty"`     // prompts that the model has not got yet
	Approvals []Approval `json:"approvals,omitempty"` // those that wait

	// Theme is auto, light, dark, or NAME for the file ~/.smol/themes/NAME.json. Its meaning is the front's.
	Theme    string   `json:"theme"`
	Delivery Delivery `json:"delivery"`
}

// Plan is a plan's progress.
type Plan struct {
	Topic string `json:"topic"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

// Queued is a prompt that waits.
type Queued struct {
	Text     string   `json:"text"`
	Delivery Delivery `json:"delivery"`

	expanded string // what the model gets, if not Text
	role     *role  // who carries it out, if not the everyday agent
}

// SessionInfo describes a saved session.
type SessionInfo = history.Info

// Reply is what a front must do after Session.Send. Whatever is merely to be read comes as events.
type Reply struct {
	Ask   *Ask   `json:"ask,omitempty"`
	Draft string `json:"draft,omitempty"` // text for the editor: the prompt that /tree or /fork went back to
}

// Ask is a command's question. It keeps no state: the answer is another input
// for Session.Send, and to cancel is to send nothing.
type Ask struct {
	Title   string   `json:"title"`
	Text    string   `json:"text,omitempty"`    // more about it, in plain text
	Choices []Choice `json:"choices,omitempty"` // a confirmation has two

	// Search, if set, replaces filtering: send Search + " " + the typed words for a new Ask.
	Search string `json:"search,omitempty"`
	// Secret, if set, asks for hidden input instead of a choice: send Secret + " " + what was typed, and keep it out of any history.
	Secret string `json:"secret,omitempty"`
}

// Choice is one answer to an Ask.
type Choice struct {
	Label   string `json:"label"`
	Detail  string `json:"detail,omitempty"`
	Tree    string `json:"tree,omitempty"` // lines such as "│ ├ " that go before the label
	Current bool   `json:"current,omitempty"`

	Input string `json:"input"`          // send this to choose it; if empty, just close
	Save  string `json:"save,omitempty"` // or this, to make it the default too
}
