package transcript

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"smol/internal/textfile"
)

// Copilot CLI appends to session-state/ID/events.jsonl; old releases wrote session-state/ID.jsonl.
// A subagent's events are in its parent's file, so they are read as part of that story.
var copilotFormat = format{
	version: 1,
	stores:  oneStore(listCopilot),
	tools: map[string]tool{
		"bash":        {command: "command"},
		"powershell":  {command: "command"},
		"edit":        {path: "path", added: "new_str", removed: "old_str"},
		"str_replace": {path: "path", added: "new_str", removed: "old_str"},
		"insert":      {path: "path", added: "new_str"},
		"create":      {path: "path", added: "file_text"},
		"apply_patch": {patch: "input patch @this"},
	},
	injectedTags: []string{"system_reminder", "current_datetime", "reminder", "skill-context"},
}

func listCopilot(s *Store) {
	states := filepath.Join(s.Path, "session-state")
	s.walk(states, 0, func(path string, info fs.FileInfo) { s.addLog(path, info, readCopilot) }, ".jsonl")
	for _, folder := range s.subfolders(states) { // The model keeps files of its own there, so there is no walk.
		path := filepath.Join(folder, "events.jsonl")
		if info, found := s.regularFile(path); found {
			s.addLog(path, info, readCopilot).Stamp += fileStamp(filepath.Join(folder, "workspace.yaml"))
		}
	}
}

func readCopilot(r *reader) error {
	if err := r.lines(copilotReader{r}.event); err != nil {
		return err
	}
	var workspace struct {
		Name, Summary, Cwd string
		UserNamed          bool `yaml:"user_named"`
	}
	data, _ := textfile.ReadBytes(filepath.Join(filepath.Dir(r.source.Name), "workspace.yaml"), 64<<10)
	_ = yaml.Unmarshal(data, &workspace) // Without that file the session has no title.
	r.Title = usefulTitle(cmp.Or(workspace.Name, workspace.Summary), workspace.UserNamed)
	keepFirst(&r.Project, workspace.Cwd)
	return nil
}

type copilotReader struct{ *reader }

// copilotBookkeeping lists the families of events whose other members hold nothing that was said or done.
var copilotBookkeeping = strings.Fields(`
	session system hook assistant tool tool_search subagent skill permission abort model mcp ide command instruction user_input
	external_tool elicitation exit_plan_mode workflow`)

func (c copilotReader) event(event gjson.Result) {
	c.at(event.Get("timestamp").Str)
	data := event.Get("data")
	switch kind := event.Get("type").Str; kind {
	case "session.start", "session.resume":
		keepFirst(&c.ID, data.Get("sessionId").Str)
		keepFirst(&c.Project, data.Get("context.cwd").Str)
		c.onBranch(data.Get("context.branch").Str)
	case "session.context_changed":
		c.onBranch(data.Get("branch").Str)
	case "user.message":
		// A source marks a skill's text, or a subagent's task, which the call that started it holds too.
		source := data.Get("source").Str
		if (source == "" || source == "user") && !event.Get("agentId").Exists() && !data.Get("isAutopilotContinuation").Bool() {
			c.say(Prompt, data.Get("content").Str)
		}
	case "assistant.message":
		c.say(Reasoning, data.Get("reasoningText").Str)
		if !event.Get("agentId").Exists() || data.Get("toolRequests.0").Exists() { // A subagent's report is its call's output.
			c.say(Answer, data.Get("content").Str)
		}
		for _, request := range data.Get("toolRequests").ForEach {
			c.call(request.Get("toolCallId").Str, request.Get("name").Str, request.Get("arguments"))
		}
	case "tool.user_requested":
		c.call(data.Get("toolCallId").Str, data.Get("toolName").Str, data.Get("arguments"))
	case "tool.execution_complete":
		c.toolResult(data)
	case "session.compaction_complete":
		c.say(Summary, data.Get("summaryContent").Str)
	case "session.error":
		c.sayError(data.Get("message").Str)
	default:
		if family, _, _ := strings.Cut(kind, "."); !slices.Contains(copilotBookkeeping, family) {
			c.unknown(kind)
		}
	}
}

func (c copilotReader) toolResult(data gjson.Result) {
	output := data.Get("result.content").Str + data.Get("error.message").Str
	// Older releases give the exit code only in a last line such as <exited with exit code 1>.
	lastLine := output[strings.LastIndexByte(output, '\n')+1:]
	_, code, hasCode := strings.Cut(lastLine, " with exit code ")
	exitedBadly := data.Get("shellExecution.exitCode").Int() != 0 || hasCode && lastLine[0] == '<' && code != "0>"
	c.result(data.Get("toolCallId").Str, output, exitedBadly || data.Get("success").Type == gjson.False)
}
