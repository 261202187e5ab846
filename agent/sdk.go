package agent

import (
	"context"
	"errors"
	"io"

	"github.com/mark3labs/mcp-go/server"

	"smol/agent/history"
	"smol/agent/internal/command"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/permission"
	"smol/agent/internal/queue"
	"smol/agent/internal/tool"
	"smol/internal/config"
)

// Options say how to open a session. Only Env is required.
type Options struct {
	// Env.Dir picks the workspace: the project around it, or else that folder.
	Env Env
	// Server starts a smol server for the workspace env.Dir. Each conversation gets
	// its own, and so a fresh snapshot. Without one the agent has only its own tools.
	Server func(env Env) (*server.MCPServer, io.Closer)

	Continue bool   // go on with the workspace's latest session
	Resume   string // or with the one whose id starts so; if it is open elsewhere, with a copy

	// The model, the thinking level and the mode below come before those that a resumed session was left with.
	// With SessionFirst they are only for what the session lacks, and its mode is never looser than Mode.
	SessionFirst bool

	Model    string // provider/name; with BaseURL, the server's name for it
	BaseURL  string
	API      string // BaseURL's wire format: chat (default), responses, anthropic or gemini
	Context  int    // BaseURL's context window in tokens, if it does not tell
	Thinking string
	Mode     Mode

	Tools    []Tool    // beside the built-in ones
	Commands []Command // likewise, such as a front's /hotkeys
	// Unattended says that nobody will answer approvals: what needs one is refused, with the reason.
	Unattended bool
	// SaveEmpty saves a session from its start, so that its id can be resumed even if nothing is said in it.
	SaveEmpty bool
	// Downloads says that the front can hand the user a file. /export without a path then returns one as Reply.File.
	Downloads bool
}

// ProcessEnv returns the surroundings of this process, for a main package to pass in.
func ProcessEnv() (Env, error) { return config.Process() }

// Run opens an unattended session, runs one prompt in it and closes it.
func Run(ctx context.Context, opts Options, prompt string) (string, error) {
	opts.Unattended = true
	s, err := Open(ctx, opts)
	if err != nil {
		return "", err
	}
	answer, err := s.Run(ctx, prompt)
	return answer, errors.Join(err, s.Close())
}

// Tool is a tool of the program's own.
type Tool struct {
	Name        string
	Description string
	Schema      map[string]any // a JSON schema; see Params
	// ReadOnly tools run side by side, and in the mode ro.
	ReadOnly bool
	// Run returns the result. An error is a result too: the model reads it and carries on.
	Run func(ctx context.Context, call *Call) (string, error)
}

// Params returns the schema of a tool with these arguments.
func Params(params ...Param) map[string]any { return tool.Params(params...) }

func (t Tool) convert() tool.Tool {
	converted := tool.Tool{Name: t.Name, Description: t.Description, Schema: t.Schema}
	if t.Schema == nil {
		converted.Schema = Params()
	}
	if t.ReadOnly {
		converted.Reads = tool.Always
	}
	converted.Run = func(ctx context.Context, call *Call) (tool.Result, error) {
		output, err := t.Run(ctx, call)
		return tool.Result{Text: output}, err
	}
	return converted
}

type (
	// Env is the surroundings of a session: home, working folder, variables, clock and HTTP client.
	Env = config.Env

	// Param is an argument of a tool: its Name, Type and Description, and whether it is Required.
	Param = tool.Param
	// Call is one use of a tool. String, Int and Bool read its arguments.
	Call = tool.Call

	// Command is a slash command.
	Command = command.Command
	// Reply is what a front must do after Session.Send: put an Ask to the user, or a Draft into the editor.
	Reply = command.Reply
	// Ask is a command's question.
	Ask = command.Ask
	// Choice is one answer to an Ask.
	Choice = command.Choice

	// Mode is what the agent may do unasked.
	Mode = permission.Mode
	// Approval is a question that holds up a tool call.
	Approval = permission.Approval
	// Decision answers an Approval.
	Decision = permission.Decision

	// Queued is a prompt that waits.
	Queued = queue.Prompt
	// Delivery is what becomes of a prompt that is sent while the agent works.
	Delivery = queue.Delivery

	// Plan is a plan's progress.
	Plan = mcpclient.Plan
	// SessionInfo describes a saved session.
	SessionInfo = history.Info
)

// The modes.
const (
	ReadOnly = permission.ReadOnly
	Edit     = permission.Edit
	Bypass   = permission.Bypass
)

// The decisions.
const (
	Once   = permission.Once
	Always = permission.Always // for the rest of this session
	Deny   = permission.Deny
)

// The deliveries. The empty one stands for the user's setting.
const (
	Steer    = queue.Steer    // the model gets it before its next step
	FollowUp = queue.FollowUp // the model gets it when it has finished
)

var (
	// ErrInterrupted is how work ends after Abort.
	ErrInterrupted = queue.ErrInterrupted
	// ErrBusy refuses what cannot be done while the agent works.
	ErrBusy = queue.ErrBusy
)
