package hook

// A Protocol is how one host talks to the hook.
type Protocol struct {
	// Events are those that smol answers, the start of a session first. The installer registers each.
	Events []Event
	// BringsSnapshot is false where the server's instructions carry the snapshot.
	BringsSnapshot bool

	// forgetsOnResume is true for a host that keeps no text of a hook's in a session's history.
	forgetsOnResume bool
	// plainReply is true for a host that takes the text at the top of the reply.
	plainReply bool
	// projectVariable names the project's folder, in a host whose cwd follows the model's cd.
	projectVariable string
	// compactionMark is what a compaction leaves in the transcript of a host that sends no event for it.
	compactionMark string
	// isBorrowed reports that another host runs this one's hooks. That host has its own way to the snapshot.
	isBorrowed func(call) bool
}

// An Event is a moment at which a host calls the hook, under the host's name for it.
type Event struct {
	Name string
	// tool names the tools after which the host calls, if the event is about tools. If it is empty, that is all.
	tool   string
	handle handler
}

var (
	sessionStart = Event{Name: "SessionStart", handle: onSessionStart}
	promptSubmit = Event{Name: "UserPromptSubmit", handle: onPrompt}
)

// failureOf is the event after a shell tool has failed.
func failureOf(tool string) Event { return Event{"PostToolUseFailure", tool, onFailure} }

// endOf is the event after every run of a shell tool, for a host that takes no exit code for a failure.
func endOf(tool string) Event { return Event{"PostToolUse", tool, onCommandEnd} }

// Protocols has a row for each host with hooks. The plugins for opencode, Kilo and pi send Claude Code's events.
var Protocols = map[string]Protocol{
	"opencode": {Events: []Event{sessionStart, promptSubmit, failureOf("")}, BringsSnapshot: true},
	"kilo":     {Events: []Event{sessionStart, promptSubmit, failureOf("")}, BringsSnapshot: true},
	"pi":       {Events: []Event{sessionStart, promptSubmit, failureOf("")}, BringsSnapshot: true},
	"claude": {
		Events: []Event{sessionStart, promptSubmit, failureOf("Bash|PowerShell")}, BringsSnapshot: true,
		projectVariable: "CLAUDE_PROJECT_DIR", isBorrowed: isNotClaudeCode,
	},
	"codex": {Events: []Event{sessionStart, promptSubmit, endOf("Bash")}},
	"gemini": {
		Events:         []Event{sessionStart, {"BeforeAgent", "", onPrompt}, {"AfterTool", "run_shell_command", onCommandEnd}},
		compactionMark: "</state_snapshot>",
	},
	"qwen": {Events: []Event{sessionStart, promptSubmit, failureOf("run_shell_command")}},
	// VS Code runs Copilot CLI's hooks too. It ignores a plain reply, and so keeps to the server's snapshot.
	"copilot": {Events: []Event{sessionStart, promptSubmit, endOf("")}, BringsSnapshot: true, plainReply: true, forgetsOnResume: true},
	"droid":   {Events: []Event{sessionStart, promptSubmit, endOf("Execute")}, BringsSnapshot: true},
	"kimi":    {Events: []Event{sessionStart, promptSubmit}, BringsSnapshot: true},
}

// isNotClaudeCode recognises Cursor, and also VS Code and Copilot CLI, which alone call a session "new".
func isNotClaudeCode(c call) bool {
	return c.CursorVersion != "" || c.env.Vars["CURSOR_VERSION"] != "" || c.Reason == "new"
}

// event returns the zero Event for one that the host does not have.
func (p Protocol) event(name string) Event {
	for _, known := range p.Events {
		if known.Name == name {
			return known
		}
	}
	return Event{}
}

// Matcher returns the pattern of the tools for which an event is wanted, or "" for all.
func (p Protocol) Matcher(event string) string { return p.event(event).tool }

// wrap puts text where the host looks for what to add to the model's context.
func (p Protocol) wrap(event, text string) object {
	if p.plainReply {
		return object{"additionalContext": text}
	}
	return object{"hookSpecificOutput": object{"hookEventName": event, "additionalContext": text}}
}
