package transcript

import (
	"cmp"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

func codexStores(folder string, vars map[string]string) []*Store {
	names := sync.OnceValue(func() map[string]string { return codexNames(cmp.Or(vars["CODEX_SQLITE_HOME"], folder)) })
	list := func(s *Store) {
		s.walk(s.Path, 3, func(path string, info fs.FileInfo) {
			const idLen = 36
			stem, _, _ := strings.Cut(info.Name(), ".jsonl")
			name := names()[stem[max(0, len(stem)-idLen):]]
			source := s.addFile(path, info, func(r *reader) error {
				err := r.lines(r.codexRecord, nil)
				r.Title = cmp.Or(name, r.Title)
				return err
			})
			if name != "" {
				source.Stamp += Fingerprint(name)
			}
		}, ".jsonl", ".jsonl.zst")
	}
	return []*Store{{Path: filepath.Join(folder, "sessions"), list: list}, {Path: filepath.Join(folder, "archived_sessions"), list: list}}
}

// codexNames returns the names that people gave their threads. Without them a title is the first prompt.
func codexNames(folder string) map[string]string {
	names := map[string]string{}
	new(Store).walk(folder, 0, func(path string, info fs.FileInfo) {
		if !strings.HasPrefix(info.Name(), "state_") {
			return
		}
		if db, _, err := openDatabase(path); err == nil {
			var id, name string
			_ = EachRow(db, `SELECT id, name FROM threads WHERE name <> ''`, nil, []any{&id, &name}, func() { names[id] = name })
			_ = db.Close()
		}
	}, ".sqlite")
	return names
}

func (r *reader) codexRecord(record gjson.Result) {
	kind := record.Get("type").Str
	if r.FirstOwn > 0 && record.Get("ordinal").Int() < r.FirstOwn {
		return
	}
	switch kind {
	case "turn_context", "world_state", "token_usage_record", "inter_agent_communication_metadata":
		return
	}
	r.at(record.Get("timestamp").Str)
	switch payload := record.Get("payload"); kind {
	case "session_meta":
		if r.ID == "" { // A second one is a forked subagent's copy of its parent's.
			keepFirst(&r.ID, payload.Get("id").Str)
			keepFirst(&r.Project, payload.Get("cwd").Str)
			keepFirst(&r.Parent, cmp.Or(payload.Get("parent_thread_id").Str, payload.Get("source.subagent.thread_spawn.parent_thread_id").Str))
			r.onBranch(payload.Get("git.branch").Str)
			r.Items = payload.Get("history_mode").Str == "paginated"
			r.FirstOwn = payload.Get("subagent_history_start_ordinal").Int()
		}
	case "event_msg":
		r.codexEvent(payload)
	case "response_item":
		r.codexResponse(payload)
	case "compacted":
		r.say(Summary, cmp.Or(payload.Get("message").Str, "Compacted."))
	case "": // The first versions wrote a bare header and then bare response items.
		keepFirst(&r.ID, record.Get("id").Str)
	default:
		if payload.Exists() {
			r.unknown(kind)
		} else {
			r.codexResponse(record)
		}
	}
}

// sayOnce adds a message unless it repeats the last one, as an event and its response item do.
func (r *reader) sayOnce(kind Kind, text string) {
	if sum := crc32.Update(uint32(kind), crc32.IEEETable, []byte(text)); sum != r.LastSaid && text != "" {
		r.LastSaid = sum
		r.say(kind, text)
	}
}

func (r *reader) codexEvent(event gjson.Result) {
	switch event.Get("type").Str {
	case "item_completed":
		r.codexItem(event.Get("item"))
	case "user_message":
		r.sayOnce(Prompt, event.Get("message").Str)
	case "agent_message":
		r.sayOnce(Answer, event.Get("message").Str)
	case "task_complete", "turn_aborted":
		r.LastSaid = 0
	}
}

func (r *reader) codexItem(item gjson.Result) {
	id, failed := item.Get("id").Str, item.Get("status").Str == "failed"
	switch kind := item.Get("type").Str; kind {
	case "UserMessage":
		r.Items = true
		r.sayOnce(Prompt, textOf(item.Get("content")))
	case "AgentMessage":
		r.sayOnce(Answer, textOf(item.Get("content")))
	case "Plan":
		r.say(Answer, item.Get("text").Str)
	case "Reasoning":
		r.say(Reasoning, textOf(item.Get("summary_text"))+"\n"+textOf(item.Get("raw_content")))
	case "CommandExecution":
		command := item.Get("command")
		if words := command.Array(); len(words) == 3 && strings.HasSuffix(words[0].Str, "sh") {
			command = words[2]
		}
		r.call(id, "shell", command)
		r.result(id, item.Get("aggregated_output").Str, failed || item.Get("exit_code").Int() != 0)
	case "McpToolCall":
		r.call(id, item.Get("server").Str+"_"+item.Get("tool").Str, item.Get("arguments"))
		r.result(id, textOf(item.Get("result.content"))+item.Get("error.message").Str, failed)
	case "FileChange":
		for path, change := range item.Get("changes").ForEach {
			r.say(Edit, "apply_patch "+path.Str+"\n"+change.Get("content").Str+change.Get("unified_diff").Str)
		}
		r.result(id, item.Get("stdout").Str+item.Get("stderr").Str, failed)
	case "CollabAgentToolCall":
		r.say(Call, item.Get("tool").Str+" "+item.Get("prompt").Str)
	case "WebSearch":
		r.say(Call, "web_search "+item.Get("query").Str)
	case "SubAgentActivity", "ContextCompaction":
	default:
		r.unknown(kind)
	}
}

// codexResponse reads what was exchanged with the model. Where completed items tell the same
// story, it only follows which searches are under way.
func (r *reader) codexResponse(item gjson.Result) {
	id := item.Get("call_id").Str
	switch kind := item.Get("type").Str; kind {
	case "function_call", "custom_tool_call", "local_shell_call", "web_search_call":
		name, arguments := cmp.Or(item.Get("name").Str, strings.TrimSuffix(kind, "_call")), item.Get("input")
		if space := item.Get("namespace").Str; strings.HasPrefix(space, "mcp") {
			name = space + "__" + name
		}
		if raw := item.Get("arguments").Str; raw != "" {
			arguments = gjson.Parse(raw)
		} else if !arguments.Exists() {
			arguments = item.Get("action")
		}
		text := describeCall(name, arguments)
		if kind := r.expect(id, name, arguments, text); !r.Items {
			r.say(kind, text)
		}
	case "function_call_output", "custom_tool_call_output":
		if r.Items {
			r.answered(id)
			return
		}
		output := textOf(item.Get("output"))
		failed := reportsFailure(output)
		if strings.HasPrefix(output, `{"output":`) {
			output, failed = gjson.Get(output, "output").Str, gjson.Get(output, "metadata.exit_code").Int() != 0
		}
		r.result(id, output, failed)
	case "message":
		if role := item.Get("role").Str; !r.Items && role == "user" {
			r.codexPrompt(item.Get("content"))
		} else if !r.Items && role == "assistant" {
			r.sayOnce(Answer, textOf(item.Get("content")))
		}
	case "reasoning":
		if !r.Items {
			r.say(Reasoning, textOf(item.Get("summary"))+"\n"+textOf(item.Get("content")))
		}
	case "agent_message", "additional_tools", "ghost_snapshot", "compaction", "context_compaction",
		"tool_search_call", "tool_search_output", "image_generation_call":
	default:
		r.unknown(kind)
	}
}

// codexAdditions begin the blocks that Codex adds to what the user typed.
var codexAdditions = []string{"# AGENTS.md instructions", "<skill>", "<subagents>", "<recommended_plugins>", "<image>", "<image name=", "</image>"}

func (r *reader) codexPrompt(content gjson.Result) {
	var typed []string
	for _, block := range content.Array() {
		switch text := textOf(block); {
		case strings.HasPrefix(text, "<environment_context>"):
			_, folder, _ := strings.Cut(text, "Current working directory: ") // The first versions have no <cwd>.
			folder, _, _ = strings.Cut(folder, "\n")
			keepFirst(&r.Project, cmp.Or(between(text, "cwd"), folder))
		case text != "" && !slices.ContainsFunc(codexAdditions, func(start string) bool { return strings.HasPrefix(text, start) }):
			typed = append(typed, text)
		}
	}
	r.sayOnce(Prompt, strings.Join(typed, "\n"))
}
