package transcript

import (
	"cmp"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/has"
	"smol/internal/pathname"
	"smol/internal/sqlite"
)

// Zed keeps each thread whole, as compressed JSON, in a row of threads/threads.db. Messages have no times.
var zedFormat = format{
	version: 1,
	stores: func(folder string, _ config.Env) []*Store {
		return []*Store{{Path: filepath.Join(folder, "threads", "threads.db"), list: listZed}}
	},
	tools: map[string]tool{
		"terminal":    {command: "command", folder: "cd"},
		"edit_file":   {path: "path", each: "edits", added: "new_text content", removed: "old_text"},
		"write_file":  {path: "path", added: "content"},
		"delete_path": {deleted: "path"},
	},
}

func listZed(s *Store) {
	s.listDatabase(func(db *database) error {
		columns, err := db.columns("threads")
		if err != nil {
			return err
		}
		// These columns lie behind the thread, so only a read selects them.
		query := fmt.Sprintf(`SELECT %s, %s, %s, data_type, data FROM threads WHERE id = ? AND octet_length(data) <= %d`,
			columns.text("parent_id"), columns.text("folder_paths"), columns.text("created_at"), maxDocument)
		var next header
		var updated, size string
		const threads = `SELECT id, summary, updated_at, octet_length(data) FROM threads`
		return sqlite.EachRow(db, threads, nil, []any{&next.id, &next.title, &updated, &size}, func() {
			session := next
			modified, _ := time.Parse(time.RFC3339, updated) // Without it the thread is as old as can be.
			s.addSession(session.id, updated+size+Fingerprint(session.title), modified, func(r *reader, tx *sql.Tx) error {
				return (&zedReader{reader: r}).read(tx, query, session)
			})
		})
	})
}

type zedReader struct {
	*reader
	roots []string // the folders that are open in the thread's window
}

func (z *zedReader) read(tx *sql.Tx, query string, session header) error {
	var folders, created, packing string
	var data []byte
	if err := tx.QueryRow(query, session.id).Scan(&session.parent, &folders, &created, &packing, &data); err != nil {
		return err
	}
	thread, err := unpackZed(packing, data)
	if err != nil {
		return err
	}
	start := thread.Get("initial_project_snapshot")
	z.roots = strings.Split(cmp.Or(folders, start.Get("worktree_snapshots.0.worktree_path").Str), "\n")
	session.project = z.roots[0]
	if session.title == "New Thread" {
		session.title = ""
	}
	z.restart()
	z.describe(session)
	z.onBranch(start.Get("worktree_snapshots.0.git_state.current_branch").Str)
	z.at(cmp.Or(start.Get("timestamp").Str, created))
	messages := thread.Get("messages").Array()
	for i, message := range messages {
		if i > 0 && i == len(messages)-1 {
			z.atMillis(z.source.Modified.UnixMilli())
		}
		z.message(message)
	}
	return nil
}

func unpackZed(packing string, data []byte) (gjson.Result, error) {
	if packing == "zstd" {
		var err error
		if data, err = unpackAll(data); err != nil {
			return gjson.Result{}, err
		}
	}
	return parseJSON("the thread", data)
}

// variant returns the name and the value of one of Rust's enums: "Name" or {"Name": value}.
func variant(enum gjson.Result) (name string, value gjson.Result) {
	if enum.IsObject() {
		for key, value := range enum.ForEach {
			return key.Str, value
		}
	}
	return enum.Str, gjson.Result{}
}

func (z *zedReader) message(message gjson.Result) {
	if message.Get("role").Exists() {
		z.oldMessage(message)
		return
	}
	switch kind, value := variant(message); kind {
	case "User":
		var typed strings.Builder
		for _, part := range value.Get("content").ForEach {
			typed.WriteString(part.Get("Text").Str)
			_, mentioned := variant(part.Get("Mention.uri")) // Its content is the host's addition.
			if name := argument(mentioned, "name abs_path path url").Str; name != "" {
				typed.WriteString("@" + name)
			}
		}
		z.say(Prompt, typed.String())
	case "Agent":
		for _, part := range value.Get("content").ForEach {
			z.say(Reasoning, part.Get("Thinking.text").Str)
			z.say(Answer, part.Get("Text").Str)
			z.toolUse(part.Get("ToolUse"), value.Get("tool_results"))
		}
	case "Compaction":
		z.say(Summary, value.Get("Summary").Str)
	case "Resume":
	default:
		z.unknown(kind)
	}
}

// oldMessage reads a message of a thread from before version 0.3.0.
func (z *zedReader) oldMessage(message gjson.Result) {
	role := message.Get("role").Str
	if role == "system" || message.Get("is_hidden").Bool() {
		return
	}
	z.say(speaker(role), message.Get("text").Str)
	for _, segment := range message.Get("segments").ForEach {
		kind := speaker(role)
		if segment.Get("type").Str == "thinking" {
			kind = Reasoning
		}
		z.say(kind, segment.Get("text").Str)
	}
	for _, use := range message.Get("tool_uses").ForEach {
		z.toolUse(use, message.Get("tool_results"))
	}
	if role == "user" { // The first versions answered calls in the next message.
		for _, result := range message.Get("tool_results").ForEach {
			z.toolResult(result)
		}
	}
}

// toolUse reads a call, if there is one, and the result that answers it.
func (z *zedReader) toolUse(use, results gjson.Result) {
	if !use.Exists() {
		return
	}
	id, name := use.Get("id").Str, use.Get("name").Str
	arguments := decoded(use.Get("raw_input"))
	if !arguments.IsObject() {
		arguments = use.Get("input")
	}
	var result gjson.Result
	for _, candidate := range results.ForEach {
		if candidate.Get("tool_use_id").Str == id {
			result = candidate
		}
	}
	path := argument(arguments, "path cd").Str
	z.folder = z.startOf(path)
	// A second model writes many edits, so only the result has their text.
	if diff := result.Get("output.diff").Str; diff != "" && !result.Get("is_error").Bool() {
		z.edit(id, name, diffRef(path, diff))
	} else {
		z.call(id, name, arguments)
	}
	z.toolResult(result)
}

// startOf returns the folder from which a path counts. Zed's paths begin with the name of an open folder.
func (z *zedReader) startOf(path string) string {
	for _, root := range z.roots {
		if parent, name := pathname.Split(root); path == name || has.AnyPrefix(path, name+"/", name+`\`) {
			return cmp.Or(parent, "/")
		}
	}
	return ""
}

func (z *zedReader) toolResult(result gjson.Result) {
	var texts []string
	for _, item := range result.Get("content").Array() {
		texts = append(texts, argument(item, "Text @this").Str)
	}
	text := strings.Join(texts, "\n")
	exitedBadly := strings.HasPrefix(text, `Command "`) && strings.Contains(text, `" failed with exit code `)
	z.result(result.Get("tool_use_id").Str, text, exitedBadly || result.Get("is_error").Bool())
}
