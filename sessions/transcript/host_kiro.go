package transcript

import (
	"cmp"
	"database/sql"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/host"
	"smol/internal/sqlite"
)

// Kiro CLI 2 appends to sessions/cli/ID.jsonl, and describes the session in ID.json. Version 3 and the
// editor have sessions/HASH/ID/messages.jsonl and session.json for that. The classic interface
// keeps each conversation whole in data.sqlite3, whose table auth_kv is never queried.
var kiroFormat = format{
	version: 1,
	stores: func(folder string, env config.Env) []*Store {
		files := &Store{Path: filepath.Join(folder, "sessions"), list: listKiroFiles}
		return append(storesAt(env, "data.sqlite3", listKiroDatabase, host.KiroCLIFolder), files)
	},
	tools: map[string]tool{
		"shell":        {command: "command", folder: "working_dir"},
		"execute_bash": {command: "command", folder: "working_dir"},
		"execute_cmd":  {command: "command"},
		"execute_pwsh": {command: "command"},
		"str_replace":  {path: "path", added: "newStr", removed: "oldStr"},
		"fs_append":    {path: "path", added: "text"},
		"write":        {path: "path", added: "content newStr", removed: "oldStr"},
		"fs_write":     {path: "path", added: "file_text new_str text", removed: "old_str"},
	},
}

func listKiroFiles(s *Store) {
	s.walk(s.Path, 2, func(path string, info fs.FileInfo) {
		read, about := kiroReader.readFile, strings.TrimSuffix(path, ".jsonl")+".json"
		if filepath.Base(path) == "messages.jsonl" {
			read, about = kiroReader.readEvents, filepath.Join(filepath.Dir(path), "session.json")
		} else if filepath.Base(filepath.Dir(path)) != "cli" {
			return
		}
		s.addLog(path, info, func(r *reader) error { return read(kiroReader{r}, about) }).Stamp += fileStamp(about)
	}, ".jsonl")
}

type kiroReader struct{ *reader }

func (k kiroReader) readFile(aboutPath string) error {
	about, _ := readJSON(aboutPath) // Without it the project is unknown.
	session := header{id: jsonName(aboutPath), project: about.Get("cwd").Str, title: usefulTitle(about.Get("title").Str, false)}
	if about.Get("session_created_reason").Str != "rewind" { // A rewind names the session that it was copied from.
		session.parent = about.Get("parent_session_id").Str
	}
	return k.lines(func(record gjson.Result) {
		k.describe(session)
		k.record(record.Get("kind").Str, record.Get("data"))
	})
}

func (k kiroReader) record(kind string, data gjson.Result) {
	switch kind {
	case "Prompt":
		k.atMillis(data.Get("meta.timestamp").Int() * 1000)
		k.content(Prompt, data.Get("content"))
	case "AssistantMessage":
		k.content(Answer, data.Get("content"))
	case "ToolResults":
		k.content(Output, data.Get("content"))
	case "Compaction":
		k.say(Summary, data.Get("summary").Str)
	case "Clear":
	default:
		k.unknown(kind)
	}
}

func (k kiroReader) content(textKind Kind, blocks gjson.Result) {
	for _, block := range blocks.ForEach {
		data := block.Get("data")
		switch kind := block.Get("kind").Str; kind {
		case "text":
			k.say(textKind, data.Str)
		case "thinking":
			k.say(Reasoning, blockText(data))
		case "toolUse":
			k.call(data.Get("toolUseId").Str, data.Get("name").Str, data.Get("input"))
		case "toolResult":
			k.toolResult(data)
		case "image":
		default:
			k.unknown(kind)
		}
	}
}

// toolResult reads a result from either store.
func (k kiroReader) toolResult(result gjson.Result) {
	failed := strings.EqualFold(result.Get("status").Str, "error")
	var texts []string
	for _, block := range result.Get("content").ForEach {
		if block.Get("kind").Str == "image" {
			continue
		}
		value := argument(block, "data Text Json")
		if status := value.Get("exit_status"); value.IsObject() && status.Exists() {
			code := status.String() // "0", or "exit status: 0"
			failed = failed || code[strings.LastIndex(code, " ")+1:] != "0"
			texts = append(texts, value.Get("stdout").Str, value.Get("stderr").Str)
		} else {
			texts = append(texts, describeOutput(value))
		}
	}
	k.result(argument(result, "toolUseId tool_use_id").Str, strings.Join(texts, "\n"), failed)
}

// readEvents reads a session of version 3. Many more kinds of event tell of turns, approvals and usage.
func (k kiroReader) readEvents(aboutPath string) error {
	about, _ := readJSON(aboutPath) // Without it the project is unknown.
	session := header{
		id: filepath.Base(filepath.Dir(aboutPath)), project: about.Get("workspacePaths.0").Str,
		title: usefulTitle(about.Get("title").Str, false),
	}
	kinds := map[string]Kind{"Reasoning": Reasoning, "Summary": Summary}
	return k.lines(func(record gjson.Result) {
		k.describe(session)
		k.at(record.Get("timestamp").Str)
		event := record.Get("payload")
		id, text := event.Get("toolCallId").Str, event.Get("content").Str
		switch event.Get("type").Str {
		case "user":
			k.say(Prompt, text)
		case "assistant":
			if text != "..." { // That stands for encrypted reasoning.
				k.say(cmp.Or(kinds[event.Get("operationType").Str], Answer), text)
			}
		case "tool_call":
			k.call(id, event.Get("toolName").Str, event.Get("args"))
		case "tool_result":
			k.result(id, text, event.Get("success").Type == gjson.False || reportsFailure(text))
		case "sub_agent_complete":
			k.say(Output, event.Get("response").Str)
		}
	})
}

// A row's own time lies behind its conversation, where a listing would be slow to reach it.
const kiroConversations = `
	SELECT key, conversation_id, rowid || '.' || octet_length(value), (SELECT max(updated_at) FROM conversations_v2)
	FROM conversations_v2`

func listKiroDatabase(s *Store) {
	s.listDatabase(func(db *database) error {
		if columns, err := db.columns("conversations_v2"); len(columns) == 0 {
			return err
		}
		var next header
		var changes string
		var latest int64
		return sqlite.EachRow(db, kiroConversations, nil, []any{&next.project, &next.id, &changes, &latest}, func() {
			session := next
			read := func(r *reader, tx *sql.Tx) error { return kiroReader{r}.readConversation(tx, session) }
			// Only a compaction takes messages out, and the archive must keep those.
			s.addSession(session.id+Fingerprint(session.project), changes, time.UnixMilli(latest), read).appendOnly = true
		})
	})
}

func (k kiroReader) readConversation(tx *sql.Tx, session header) error {
	query := fmt.Sprintf(`SELECT value, created_at FROM conversations_v2
		WHERE key = ? AND conversation_id = ? AND octet_length(value) <= %d`, maxDocument)
	var data []byte
	var created int64
	if err := tx.QueryRow(query, session.project, session.id).Scan(&data, &created); err != nil {
		return err
	}
	conversation, err := parseJSON("the conversation", data)
	if err != nil {
		return err
	}
	k.restart()
	k.describe(session)
	k.atMillis(created)
	k.at(conversation.Get("history.0.user.timestamp").Str)
	k.say(Summary, conversation.Get("latest_summary.0").Str)
	for _, exchange := range conversation.Get("history").ForEach {
		k.at(exchange.Get("user.timestamp").Str)
		_, user := variant(exchange.Get("user.content"))
		for _, result := range user.Get("tool_use_results").ForEach {
			k.toolResult(result)
		}
		k.say(Prompt, user.Get("prompt").Str)
		_, assistant := variant(exchange.Get("assistant"))
		k.say(Answer, assistant.Get("content").Str)
		for _, use := range assistant.Get("tool_uses").ForEach {
			k.call(use.Get("id").Str, cmp.Or(use.Get("orig_name").Str, use.Get("name").Str), use.Get("args"))
		}
	}
	return nil
}
