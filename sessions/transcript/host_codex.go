package transcript

import (
	"cmp"
	"hash/crc32"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/has"
	"smol/internal/sqlite"
)

// Codex appends to sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl, and may later pack or archive that file.
// A rollout tells its story twice: as response items, which went to the model, and as events.
var codexFormat = format{
	version: 1,
	stores:  codexStores,
	tools: map[string]tool{
		"shell":          {command: "command", folder: "workdir"},
		"shell_command":  {command: "command", folder: "workdir"},
		"container.exec": {command: "command", folder: "workdir"},
		"local_shell":    {command: "command", folder: "working_directory"},
		"exec_command":   {command: "cmd", folder: "workdir"},
		"apply_patch":    {patch: "input @this"},
	},
	injectedTags: []string{
		"environment_context", "user_instructions", "subagent_notification", "turn_aborted", "hook_prompt", "goal_context",
		"codex_internal_context", "in-app-browser-context", "ide_selection", "current_time_reminder", "image_resize_notice",
		"agent_message_board_notification", "user_action", "heartbeat",
	},
}

func codexStores(folder string, env config.Env) []*Store {
	names := sync.OnceValue(func() map[string]string { return codexNames(folder, movedBy(env, "CODEX_SQLITE_HOME", folder)) })
	list := func(s *Store) {
		s.walk(s.Path, 3, func(path string, info fs.FileInfo) {
			const idLen = 36
			stem, _, _ := strings.Cut(info.Name(), ".jsonl")
			name := names()[stem[max(0, len(stem)-idLen):]]
			source := s.addLog(path, info, func(r *reader) error {
				err := r.lines(codexReader{r, keepState[codexState](r)}.record)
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

// codexNames returns the names of threads by id. Older versions log them in a file, and newer ones keep them in a database.
func codexNames(folder, databaseFolder string) map[string]string {
	names := map[string]string{}
	recordsAt(filepath.Join(folder, "session_index.jsonl"), 0, func(entry gjson.Result) bool {
		names[entry.Get("id").Str] = entry.Get("thread_name").Str
		return true
	})
	new(Store).walk(databaseFolder, 0, func(path string, info fs.FileInfo) {
		if strings.HasPrefix(info.Name(), "state_") {
			// Without the names, a session is called by its first prompt.
			stored, _ := unlessUnchanged(path, func() (map[string]string, error) { return queryCodexNames(path) })
			maps.Copy(names, stored)
		}
	}, ".sqlite")
	return names
}

func queryCodexNames(path string) (map[string]string, error) {
	db, err := openDatabase(path)
	if err != nil {
		return nil, err
	}
	defer db.close()
	names := map[string]string{}
	var id, name string
	err = sqlite.EachRow(db, `SELECT id, name FROM threads WHERE name <> ''`, nil, []any{&id, &name}, func() { names[id] = name })
	return names, err
}

type codexState struct {
	Items    bool   `json:"items,omitempty"`    // completed items tell the whole story
	FirstOwn int64  `json:"firstOwn,omitempty"` // earlier ordinals are a copy of the parent's history
	LastSaid uint32 `json:"lastSaid,omitempty"` // a checksum of the last prompt or answer
	Helper   bool   `json:"helper,omitempty"`   // Codex started this thread for its own purposes
}

type codexReader struct {
	*reader
	*codexState
}

func (c codexReader) record(record gjson.Result) {
	if c.Helper || c.FirstOwn > 0 && record.Get("ordinal").Int() < c.FirstOwn {
		return
	}
	kind := record.Get("type").Str
	switch kind {
	case "turn_context", "world_state", "token_usage_record", "inter_agent_communication", "inter_agent_communication_metadata",
		"dynamic_tools_updated", "security_risk_score", "id_allocation":
		return
	}
	c.at(record.Get("timestamp").Str)
	switch payload := record.Get("payload"); kind {
	case "session_meta":
		if c.ID == "" { // A second one is a forked subagent's copy of its parent's.
			c.header(payload)
		}
	case "event_msg":
		c.event(payload)
	case "response_item":
		c.response(payload)
	case "compacted":
		c.say(Summary, cmp.Or(payload.Get("message").Str, "Compacted."))
	case "": // The first versions wrote a bare header and then bare response items.
		keepFirst(&c.ID, record.Get("id").Str)
		c.onBranch(record.Get("git.branch").Str)
	default:
		if payload.Exists() {
			c.unknown(kind)
		} else {
			c.response(record)
		}
	}
}

func (c codexReader) header(meta gjson.Result) {
	c.ID, c.Project = meta.Get("id").Str, meta.Get("cwd").Str
	c.Parent = cmp.Or(meta.Get("parent_thread_id").Str, meta.Get("source.subagent.thread_spawn.parent_thread_id").Str)
	c.onBranch(meta.Get("git.branch").Str)
	c.Items = meta.Get("history_mode").Str == "paginated"
	c.FirstOwn = meta.Get("subagent_history_start_ordinal").Int()
	// The reviewer of approvals, and the threads that write summaries and memories, are given copies of other sessions.
	purpose := argument(meta, "source.subagent.other source.subagent").Str
	c.Helper = meta.Get("source.internal").Exists() || slices.Contains([]string{"guardian", "compact", "memory_consolidation"}, purpose)
	if c.Helper {
		c.skip(hostsOwn)
	}
}

// sayOnce adds a message unless it repeats the last one, as an event and its response item do.
func (c codexReader) sayOnce(kind Kind, text string) {
	if kind == Prompt {
		text = withoutInjected(withoutEditorContext(text), c.format.injectedTags)
	}
	text = strings.TrimSpace(text)
	if sum := crc32.Update(uint32(kind), crc32.IEEETable, []byte(text)); sum != c.LastSaid && text != "" {
		c.LastSaid = sum
		c.say(kind, text)
	}
}

// withoutEditorContext drops the open files and selections that Codex's editor extension and app put before a prompt.
func withoutEditorContext(prompt string) string {
	if _, typed, found := strings.Cut(prompt, "## My request for Codex:"); found && strings.HasPrefix(strings.TrimSpace(prompt), "#") {
		return typed
	}
	return prompt
}

func (c codexReader) event(event gjson.Result) {
	switch event.Get("type").Str {
	case "item_completed":
		c.item(event.Get("item"))
	case "user_message":
		c.sayOnce(Prompt, event.Get("message").Str)
	case "agent_message":
		c.sayOnce(Answer, event.Get("message").Str)
	case "thread_name_updated":
		c.Title = event.Get("thread_name").Str
	case "error":
		c.sayError(event.Get("message").Str)
	case "task_complete", "turn_aborted":
		c.LastSaid = 0
	}
}

func (c codexReader) item(item gjson.Result) {
	id, status := item.Get("id").Str, item.Get("status").Str
	failed := status == "failed" || status == "declined"
	switch kind := item.Get("type").Str; kind {
	case "UserMessage":
		c.Items = true
		c.sayOnce(Prompt, textOf(item.Get("content")))
	case "AgentMessage":
		c.sayOnce(Answer, textOf(item.Get("content")))
	case "Plan":
		c.say(Answer, item.Get("text").Str)
	case "Reasoning":
		c.say(Reasoning, textOf(item.Get("summary_text"))+"\n"+textOf(item.Get("raw_content")))
	case "CommandExecution":
		c.folder = localPath(item.Get("cwd").Str)
		c.command(id, "shell", commandLine(item.Get("command")))
		c.result(id, item.Get("aggregated_output").Str, failed || item.Get("exit_code").Int() != 0)
	case "McpToolCall":
		c.call(id, item.Get("server").Str+"_"+item.Get("tool").Str, item.Get("arguments"))
		c.result(id, textOf(item.Get("result.content"))+item.Get("error.message").Str, failed)
	case "DynamicToolCall":
		c.call(id, item.Get("tool").Str, item.Get("arguments"))
		c.result(id, textOf(item.Get("content_items"))+item.Get("error").Str, failed)
	case "FileChange":
		for path, change := range item.Get("changes").ForEach {
			c.fileChange(id, resolve(c.Project, path.Str), change)
		}
		c.result(id, item.Get("stdout").Str+item.Get("stderr").Str, failed)
	case "CollabAgentToolCall":
		c.say(Call, item.Get("tool").Str+" "+item.Get("prompt").Str)
	case "WebSearch", "Extension": // The other extensions sleep or draw pictures.
		if query := item.Get("query").Str; query != "" {
			c.say(Call, "web_search "+query)
		}
	case "EnteredReviewMode":
		c.say(Prompt, "/review "+item.Get("user_facing_hint").Str)
	case "SubAgentActivity", "ContextCompaction", "HookPrompt", "ImageView", "ImageGeneration", "ExitedReviewMode":
	default:
		c.unknown(kind)
	}
}

func (c codexReader) fileChange(id, path string, change gjson.Result) {
	content, diff := change.Get("content").Str, change.Get("unified_diff").Str
	refs := []Ref{diffRef(path, diff)}
	switch moved := change.Get("move_path").Str; {
	case change.Get("type").Str == "add":
		refs[0].Added = content
	case change.Get("type").Str == "delete":
		refs[0].Kind = FileDeleted
	case moved != "":
		refs = []Ref{{Kind: FileMoved, Value: moved, Removed: path}, diffRef(moved, diff)}
	}
	c.add(Message{Kind: Edit, Call: callSum(id), Text: "apply_patch " + path + "\n" + content + diff, Refs: refs})
}

// response reads what was exchanged with the model. Where completed items tell the same
// story, it only follows which searches are under way.
func (c codexReader) response(item gjson.Result) {
	switch kind := item.Get("type").Str; kind {
	case "function_call", "custom_tool_call", "local_shell_call", "web_search_call":
		c.responseCall(cmp.Or(item.Get("name").Str, strings.TrimSuffix(kind, "_call")), item)
	case "function_call_output", "custom_tool_call_output":
		c.responseOutput(item.Get("call_id").Str, textOf(item.Get("output")))
	case "message":
		if role := item.Get("role").Str; !c.Items && role == "user" {
			c.responsePrompt(item.Get("content"))
		} else if !c.Items && role == "assistant" {
			c.sayOnce(Answer, textOf(item.Get("content")))
		}
	case "reasoning":
		if !c.Items {
			c.say(Reasoning, textOf(item.Get("summary"))+"\n"+textOf(item.Get("content")))
		}
	case "agent_message", "additional_tools", "ghost_snapshot", "compaction", "context_compaction",
		"tool_search_call", "tool_search_output", "image_generation_call":
	default:
		c.unknown(kind)
	}
}

func (c codexReader) responseCall(name string, item gjson.Result) {
	space := item.Get("namespace").Str
	if strings.HasPrefix(space, "mcp") {
		name = space + "__" + name
	}
	id, arguments := item.Get("call_id").Str, argument(item, "input action")
	if encoded := item.Get("arguments").Str; encoded != "" {
		arguments = gjson.Parse(encoded)
	}
	// No item holds the task that such a call gives a subagent. One without spaces is encrypted.
	givesTask := space == "collaboration" && strings.Contains(arguments.Get("message").Str, " ")
	if c.Items && !givesTask {
		c.expect(id, name, arguments, describeCall(name, arguments))
	} else {
		c.call(id, name, arguments)
	}
}

func (c codexReader) responseOutput(id, output string) {
	switch {
	case c.Items:
		c.answered(id)
	case strings.HasPrefix(output, `{"output":`):
		c.result(id, gjson.Get(output, "output").Str, gjson.Get(output, "metadata.exit_code").Int() != 0)
	default:
		refused := has.AnyPrefix(output, "apply_patch verification failed", "patch rejected", "exec command rejected")
		c.result(id, output, refused || reportsFailure(output))
	}
}

// codexAdditions begin the blocks that Codex adds to what the user typed.
var codexAdditions = []string{
	"# AGENTS.md instructions", "<skill>", "<subagents>", "<recommended_plugins>", "<image>", "<image name=", "</image>",
	"Warning: apply_patch was requested via", "Warning: The maximum number of unified exec processes",
}

func (c codexReader) responsePrompt(content gjson.Result) {
	var typed []string
	for _, block := range content.Array() {
		switch text := textOf(block); {
		case strings.HasPrefix(text, "<environment_context>"):
			_, folder, _ := strings.Cut(text, "Current working directory: ") // The first versions have no <cwd>.
			folder, _, _ = strings.Cut(folder, "\n")
			keepFirst(&c.Project, cmp.Or(between(text, "cwd"), folder))
		case strings.HasPrefix(text, "<user_shell_command>"):
			output := between(text, "result")
			c.command("", "shell", strings.TrimSpace(between(text, "command")))
			c.result("", output, reportsFailure(output))
		case text != "" && !has.AnyPrefix(text, codexAdditions...):
			typed = append(typed, text)
		}
	}
	c.sayOnce(Prompt, strings.Join(typed, "\n"))
}
