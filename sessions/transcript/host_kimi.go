package transcript

import (
	"html"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Kimi Code appends to sessions/FOLDER/session_ID/agents/NAME/wire.jsonl, where NAME is main or a
// subagent's. state.json, beside the folder agents, describes the session. The records of the context
// family tell the whole story; the many other families repeat it or keep the program's own state.
var kimiFormat = format{
	version: 1,
	stores:  oneStore(listKimi),
	tools: map[string]tool{
		"bash":  {command: "command", folder: "cwd"},
		"edit":  {path: "path", added: "new_string", removed: "old_string"},
		"write": {path: "path", added: "content"},
	},
	injectedTags: []string{"hook_result", "system", "git-context"},
}

func listKimi(s *Store) {
	for _, project := range s.subfolders(filepath.Join(s.Path, "sessions")) {
		for _, session := range s.subfolders(project) {
			stateStamp := fileStamp(filepath.Join(session, "state.json"))
			for _, agent := range s.subfolders(filepath.Join(session, "agents")) {
				path := filepath.Join(agent, "wire.jsonl")
				if info, found := s.regularFile(path); found {
					s.addLog(path, info, func(r *reader) error { return readKimi(r, session, filepath.Base(agent)) }).Stamp += stateStamp
				}
			}
		}
	}
}

func readKimi(r *reader, folder, agent string) error {
	state, _ := readJSON(filepath.Join(folder, "state.json")) // Without it the project is unknown.
	session := header{id: strings.TrimPrefix(filepath.Base(folder), "session_"), project: argument(state, "cwd workDir").Str}
	if agent != "main" {
		session.id, session.parent = session.id+"-"+agent, session.id
	} else if title := state.Get("title").Str; title != "New Session" {
		session.title = usefulTitle(title, state.Get("isCustomTitle").Bool())
	}
	return r.lines(func(record gjson.Result) {
		r.describe(session)
		kimiReader{r}.record(record)
	})
}

type kimiReader struct{ *reader }

func (k kimiReader) record(record gjson.Result) {
	kind := record.Get("type").Str
	if !strings.HasPrefix(kind, "context.") {
		return
	}
	k.atMillis(record.Get("time").Int())
	switch kind {
	case "context.append_message":
		k.message(record.Get("message"))
	case "context.append_loop_event":
		k.event(record.Get("event"))
	case "context.apply_compaction":
		k.say(Summary, textOf(argument(record, "summary.content summary contextSummary")))
	case "context.undo", "context.undone", "context.clear", "context.spliced", "context.update_token_count":
	default:
		k.unknown(kind)
	}
}

func (k kimiReader) message(message gjson.Result) {
	text, origin := textOf(message.Get("content")), message.Get("origin")
	switch kind := origin.Get("kind").Str; {
	case message.Get("role").Str == "tool":
		k.result(message.Get("toolCallId").Str, text, message.Get("isError").Bool())
	case message.Get("role").Str == "assistant" && kind != "hook_result":
		k.say(Answer, text)
	case kind == "" || kind == "user" || kind == "system_trigger" && origin.Get("name").Str == "subagent":
		k.say(Prompt, text)
	case origin.Get("trigger").Str == "user-slash":
		k.say(Prompt, "/"+argument(origin, "skillName commandName").Str+" "+argument(origin, "skillArgs commandArgs").Str)
	case kind == "shell_command" && origin.Get("phase").Str == "input":
		k.command("", "Bash", strings.TrimSpace(html.UnescapeString(between(text, "bash-input"))))
	case kind == "shell_command":
		output := between(text, "bash-stdout") + "\n" + between(text, "bash-stderr")
		k.result("", html.UnescapeString(output), origin.Get("isError").Bool())
	case kind == "task" || kind == "background_task":
		k.say(Output, text)
	} // The other origins are reminders, hooks and schedules.
}

func (k kimiReader) event(event gjson.Result) {
	id := event.Get("toolCallId").Str
	switch kind := event.Get("type").Str; kind {
	case "content.part":
		k.say(Reasoning, event.Get("part.think").Str)
		k.say(Answer, event.Get("part.text").Str)
	case "tool.call":
		k.call(id, event.Get("name").Str, event.Get("args"))
	case "tool.result":
		k.result(id, textOf(event.Get("result.output")), event.Get("result.isError").Bool())
	case "step.begin", "step.end":
	default:
		k.unknown(kind)
	}
}
