package transcript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/has"
	"smol/internal/sqlite"
)

// Antigravity's editor and its command line each have a folder, in which they append to
// brain/ID/.system_generated/logs/transcript_full.jsonl. transcript.jsonl beside it has long texts cut
// and each argument encoded twice, and is all that some versions write.
var antigravityFormat = format{
	version: 1,
	stores: func(folder string, _ config.Env) (stores []*Store) {
		for _, program := range []string{"antigravity", "antigravity-cli", "antigravity-ide"} {
			stores = append(stores, &Store{Path: filepath.Join(folder, program, "brain"), list: listAntigravity})
		}
		return stores
	},
	tools: map[string]tool{
		"run_command":          {command: "CommandLine", folder: "Cwd"},
		"write_to_file":        {path: "TargetFile", added: "CodeContent"},
		"replace_file_content": {path: "TargetFile", added: "ReplacementContent", removed: "TargetContent"},
		"multi_replace_file_content": {
			path: "TargetFile", each: "ReplacementChunks", added: "ReplacementContent", removed: "TargetContent",
		},
		"call_mcp_tool": {relay: relay{server: "ServerName", tool: "ToolName", arguments: "Arguments"}},
	},
	injectedTags: []string{"ADDITIONAL_METADATA", "USER_SETTINGS_CHANGE", "EPHEMERAL_MESSAGE"},
}

func listAntigravity(s *Store) {
	conversations := s.subfolders(s.Path)
	if len(conversations) == 0 {
		return
	}
	described, err := antigravityIndex(filepath.Join(filepath.Dir(s.Path), "conversation_summaries.db"))
	s.fail(err)
	for _, folder := range conversations {
		session := described[filepath.Base(folder)]
		session.id = filepath.Base(folder)
		for _, name := range []string{"transcript_full.jsonl", "transcript.jsonl"} {
			path := filepath.Join(folder, ".system_generated", "logs", name)
			if info, found := s.regularFile(path); found {
				read := func(r *reader) error { return readAntigravity(r, session) }
				s.addLog(path, info, read).Stamp += Fingerprint(session.parent + session.project + session.title)
				break
			}
		}
	}
}

// antigravityIndex returns what the host's index says of conversations, by their id. It lacks some.
func antigravityIndex(path string) (map[string]header, error) {
	return unlessUnchanged(path, func() (map[string]header, error) {
		described := map[string]header{}
		return described, inDatabase(path, func(db *database) error {
			columns, err := db.columns("conversation_summaries")
			if len(columns) == 0 {
				return err
			}
			query := fmt.Sprintf(`SELECT %s, %s, %s, %s FROM conversation_summaries`, columns.text("conversation_id"),
				columns.text("parent_conversation_id"), columns.text("workspace_uris"), columns.text("title"))
			var next header
			return sqlite.EachRow(db, query, nil, []any{&next.id, &next.parent, &next.project, &next.title}, func() {
				next.project = localPath(gjson.Get(next.project, "0").Str)
				described[next.id] = next
			})
		})
	})
}

// antigravityState pairs results with calls, which only their order does.
type antigravityState struct {
	Step     int64 `json:"step"`     // the last one that made calls
	Answered int   `json:"answered"` // how many of them have their result
}

type antigravityReader struct {
	*reader
	*antigravityState
}

func readAntigravity(r *reader, session header) error {
	a := antigravityReader{r, keepState[antigravityState](r)}
	if session.project == "" {
		recordsAt(filepath.Join(filepath.Dir(r.source.Store.Path), "history.jsonl"), 0, func(prompt gjson.Result) bool {
			if prompt.Get("conversationId").Str == session.id {
				session.project = prompt.Get("workspace").Str
			}
			return session.project == ""
		})
	}
	if filepath.Base(filepath.Dir(r.source.Store.Path)) != "antigravity-cli" {
		session = session.inEditor()
	}
	return r.lines(func(step gjson.Result) {
		r.describe(header{session.id, session.parent, cmp.Or(session.project, r.Project), cmp.Or(session.title, r.Title)})
		a.step(step)
	})
}

func (a antigravityReader) step(step gjson.Result) {
	a.at(step.Get("created_at").Str)
	content := step.Get("content").Str
	switch kind := step.Get("type").Str; {
	case kind == "USER_INPUT":
		a.say(Prompt, unwrap(content, "USER_REQUEST"))
	case kind == "PLANNER_RESPONSE":
		a.say(Reasoning, step.Get("thinking").Str)
		a.say(Answer, content)
		a.Step, a.Answered = step.Get("step_index").Int(), 0
		for i, call := range step.Get("tool_calls").Array() {
			a.toolCall(fmt.Sprint(a.Step, "-", i), call)
		}
	case kind == "ERROR_MESSAGE":
		a.sayError(content)
	case kind == "SYSTEM_MESSAGE": // what a subagent or a task in the background reports
		_, report, _ := strings.Cut(unwrap(content, "SYSTEM_MESSAGE"), " content=")
		a.say(Output, report)
	case kind == "CHECKPOINT": // It repeats the prompts, and is written even after a first short turn.
		_, objective, _ := strings.Cut(content, "# USER Objective:\n")
		objective, _, _ = strings.Cut(objective, "\n")
		keepFirst(&a.Title, objective)
	case step.Get("source").Str == "MODEL":
		output := withoutAntigravityFrame(content)
		failed := step.Get("status").Str == "ERROR" || strings.HasPrefix(output, "The command failed with exit code")
		a.result(fmt.Sprint(a.Step, "-", a.Answered), output, failed)
		a.Answered++
	case !strings.HasPrefix(step.Get("source").Str, "SYSTEM"):
		a.unknown(kind)
	}
}

func (a antigravityReader) toolCall(id string, call gjson.Result) {
	encodedTwice := filepath.Base(a.source.Name) == "transcript.jsonl"
	var fields []string
	for key, value := range call.Get("args").ForEach {
		if key.Str == "toolAction" || key.Str == "toolSummary" { // labels for the screen
			continue
		}
		if encodedTwice && json.Valid([]byte(value.Str)) {
			value.Raw = value.Str
		}
		fields = append(fields, key.Raw+":"+value.Raw)
	}
	arguments := gjson.Parse("{" + strings.Join(fields, ",") + "}")
	if folder := arguments.Get("Cwd").Str; isRooted(folder) {
		keepFirst(&a.Project, folder)
	}
	a.call(id, call.Get("name").Str, arguments)
}

// withoutAntigravityFrame removes the times above a result, and the indent of the lines around a command's output.
func withoutAntigravityFrame(result string) string {
	for has.AnyPrefix(result, "Created At: ", "Completed At: ") {
		_, result, _ = strings.Cut(result, "\n")
	}
	if strings.HasPrefix(result, "\n\t\t\t") {
		result = strings.NewReplacer("\n\t\t\t\t", "\n", "\n\t\t\t", "\n").Replace(result)
	}
	return strings.TrimSpace(result)
}
