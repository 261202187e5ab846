package transcript

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Qwen Code appends to projects/FOLDER/chats/ID.jsonl, and its subagents to projects/FOLDER/subagents/ID/.
// A record has Claude Code's envelope around the parts of Gemini's API.
var qwenFormat = format{
	version: 1,
	stores:  oneStore(listQwen),
	tools: map[string]tool{
		"run_shell_command": {command: "command", folder: "directory"},
		"edit":              {path: "file_path", added: "new_string", removed: "old_string"},
		"write_file":        {path: "file_path", added: "content"},
		"notebook_edit":     {path: "notebook_path", added: "new_source"},
	},
	injectedTags: []string{"qwen:user-prompt-submit-context", "qwen:session-start-context"},
}

func listQwen(s *Store) {
	add := func(path string, info fs.FileInfo) {
		s.addLog(path, info, func(r *reader) error { return r.lines(qwenReader{r}.record) })
	}
	for _, project := range s.subfolders(filepath.Join(s.Path, "projects")) {
		s.walk(filepath.Join(project, "chats"), 1, add, ".jsonl") // with chats/archive
		s.walk(filepath.Join(project, "subagents"), 1, add, ".jsonl")
	}
}

type qwenReader struct{ *reader }

func (q qwenReader) record(record gjson.Result) {
	if q.ID == "" {
		q.ID = record.Get("sessionId").Str
		if agent := record.Get("agentId").Str; agent != "" && record.Get("isSidechain").Bool() {
			q.ID, q.Parent = q.ID+"-"+agent, q.ID // An agent's id is unique only within its session.
		}
	}
	q.at(record.Get("timestamp").Str)
	q.folder = record.Get("cwd").Str
	keepFirst(&q.Project, q.folder)
	q.onBranch(record.Get("gitBranch").Str)
	switch kind := record.Get("type").Str; kind {
	case "user":
		q.prompt(record)
	case "assistant", "tool_result":
		for _, part := range record.Get("message.parts").ForEach {
			q.part(record, part)
		}
	case "system":
		q.system(record.Get("subtype").Str, record.Get("systemPayload"))
	default:
		q.unknown(kind)
	}
}

func (q qwenReader) prompt(record gjson.Result) {
	text := textOf(record.Get("message.parts"))
	switch record.Get("subtype").Str {
	case "", "mid_turn_user_message", "realtime_message":
		text, _, _ = strings.Cut(text, "--- Content from referenced files ---")
		q.say(Prompt, cmp.Or(record.Get("systemPayload.displayText").Str, text))
	case "notification": // from a task in the background
		q.say(Output, text)
	} // The other subtypes are what a schedule or a goal tells the model.
}

func (q qwenReader) part(record, part gjson.Result) {
	call, response := part.Get("functionCall"), part.Get("functionResponse")
	switch {
	case call.Get("name").Str == "tool_call": // It wraps a tool that the model was not offered directly.
		q.call(call.Get("id").Str, call.Get("args.name").Str, call.Get("args.arguments"))
	case call.Exists():
		q.call(call.Get("id").Str, call.Get("name").Str, call.Get("args"))
	case response.Exists():
		output, status := argument(response, "response.output response.error").Str, record.Get("toolCallResult.status").Str
		failed := status == "error" || status == "cancelled" || response.Get("response.error").Exists() || reportsFailure(output)
		// Of a command, the model is also told the command line, the folder and more, which would bury the output.
		if shown := record.Get("toolCallResult.resultDisplay"); shown.Get("type").Str == "shell_result" {
			output = shown.Get("output").Str + "\n" + shown.Get("error").Str
		}
		q.result(response.Get("id").Str, output, failed)
	case part.Get("thought").Bool():
		q.say(Reasoning, part.Get("text").Str)
	case record.Get("type").Str == "assistant":
		q.say(Answer, part.Get("text").Str)
	}
}

func (q qwenReader) system(subtype string, payload gjson.Result) {
	switch subtype {
	case "custom_title":
		q.Title = payload.Get("customTitle").Str
	case "chat_compression":
		// Some compressions only trim old output, and begin with no summary.
		first := textOf(payload.Get("compressedHistory.0.parts"))
		summary, _, hasSummary := strings.Cut(first, "\n\nResume the prior task using the summary above.")
		if hasSummary || strings.Contains(first, "<state_snapshot>") {
			q.say(Summary, summary)
		}
	}
}
