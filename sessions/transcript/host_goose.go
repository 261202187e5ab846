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
	"smol/internal/sqlite"
)

// Goose keeps sessions/sessions.db. Its column extension_data holds the settings of MCP servers, keys
// included, and is never selected. Before version 1.10 it wrote sessions/ID.jsonl, and those files stay.
var gooseFormat = format{
	version: 1,
	stores: func(folder string, _ config.Env) []*Store {
		sessions := filepath.Join(folder, "sessions")
		return []*Store{
			{Path: filepath.Join(sessions, "sessions.db"), list: listGooseDatabase},
			{Path: sessions, Leftover: true, list: listGooseFiles},
		}
	},
	tools: map[string]tool{
		"shell":       {command: "command"},
		"edit":        {path: "path", added: "after", removed: "before"},
		"write":       {path: "path", added: "content"},
		"text_editor": {path: "path", added: "file_text new_str", removed: "old_str"},
	},
	injectedTags: []string{"turn-context", "info-msg"},
}

func listGooseDatabase(s *Store) {
	s.listDatabase(func(db *database) error {
		columns, err := db.columns("sessions")
		if err != nil {
			return err
		}
		// Hidden sessions are those that Goose runs for itself, or with --no-session.
		query := fmt.Sprintf(`
			SELECT id, %s, working_dir, coalesce(nullif(%s, ''), %s), coalesce(unixepoch(updated_at), 0),
				(SELECT count(*) || '.' || total(id) FROM messages WHERE session_id = sessions.id)
			FROM sessions WHERE %s <> 'hidden'`,
			columns.text("parent_session_id"), columns.text("name"), columns.text("description"), columns.text("session_type"))
		var next header
		var updated int64
		var changes string
		return sqlite.EachRow(db, query, nil, []any{&next.id, &next.parent, &next.project, &next.title, &updated, &changes}, func() {
			session := next
			if session.title == "CLI Session" || session.title == "New Chat" {
				session.title = ""
			}
			stamp := fmt.Sprint(updated, changes, Fingerprint(session.title+session.project))
			s.addSession(session.id, stamp, time.Unix(updated, 0), func(r *reader, tx *sql.Tx) error {
				return gooseReader{r, keepState[gooseState](r)}.readDatabase(tx, session)
			})
		})
	})
}

func listGooseFiles(s *Store) {
	s.walk(s.Path, 0, func(path string, info fs.FileInfo) {
		s.addFile(path, info, func(r *reader) error { return r.lines(gooseReader{r, keepState[gooseState](r)}.line) })
	}, ".jsonl")
}

type gooseState struct {
	LastPrompt uint32 `json:"lastPrompt,omitempty"` // a checksum
	Compacted  bool   `json:"compacted,omitempty"`  // a copy of that prompt may come next
}

type gooseReader struct {
	*reader
	*gooseState
}

const (
	gooseRows = `
		SELECT id, created_timestamp * 1000, octet_length(content_json) || '.' || coalesce(octet_length(metadata_json), 0)
		FROM messages WHERE session_id = ? ORDER BY id`
	// A compaction leaves the old messages and adds the summary, a remark about it, and a copy of the
	// last prompt. Only that remark tells the summary from other messages that the user does not see.
	gooseMessage = `
		SELECT role, coalesce(metadata_json, ''), coalesce((
			SELECT content_json LIKE '[{"type":"text","text":"Your context was compacted%' FROM messages AS next
			WHERE next.session_id = messages.session_id AND next.id > messages.id ORDER BY next.id LIMIT 1), 0)
		FROM messages WHERE id = ?`
)

func (g gooseReader) readDatabase(tx *sql.Tx, session header) error {
	rows, err := queryRows(tx, gooseRows, session.id)
	if err != nil {
		return err
	}
	return g.rows(session, rows, func(message row) error {
		var role, metadata string
		var isSummary bool
		if err := tx.QueryRow(gooseMessage, message.id).Scan(&role, &metadata, &isSummary); err != nil {
			return err
		}
		isHidden := gjson.Get(metadata, "userVisible").Type == gjson.False
		return g.eachRecord(tx, `SELECT `+bounded("content_json")+` FROM messages WHERE id = ?`, message.id, func(content gjson.Result) {
			if isHidden && isSummary {
				g.say(Summary, textOf(content))
				g.Compacted = true
			} else if !isHidden {
				g.content(role, content)
			}
		})
	})
}

// line reads the header of an old file, or one of the messages that follow it.
func (g gooseReader) line(record gjson.Result) {
	keepFirst(&g.ID, strings.TrimSuffix(filepath.Base(g.source.Name), ".jsonl"))
	if role := record.Get("role").Str; role == "" {
		g.Project, g.Title = record.Get("working_dir").Str, record.Get("description").Str
	} else {
		g.atMillis(record.Get("created").Int() * 1000)
		g.content(role, record.Get("content"))
	}
}

func (g gooseReader) content(role string, blocks gjson.Result) {
	for _, block := range blocks.ForEach {
		g.block(role, block)
	}
}

func (g gooseReader) block(role string, block gjson.Result) {
	id := block.Get("id").Str
	switch kind := block.Get("type").Str; kind {
	case "text":
		if role == "user" {
			g.prompt(block.Get("text").Str)
		} else {
			g.Compacted = false
			g.say(Answer, block.Get("text").Str)
		}
	case "thinking", "reasoning":
		g.say(Reasoning, argument(block, "thinking text").Str)
	case "toolRequest", "frontendToolRequest":
		call := block.Get("toolCall.value")
		name := strings.TrimPrefix(call.Get("name").Str, "developer__")
		if name == "text_editor" && call.Get("arguments.command").Str == "view" {
			name = "view"
		}
		g.call(id, name, call.Get("arguments"))
	case "toolResponse":
		g.toolResult(id, block.Get("toolResult"))
	case "image", "redactedThinking", "systemNotification", "toolConfirmationRequest", "actionRequired":
	default:
		g.unknown(kind)
	}
}

func (g gooseReader) prompt(text string) {
	if strings.HasPrefix(text, "Subagent ID: ") {
		_, text, _ = strings.Cut(text, "\n")
	}
	isCopy := g.Compacted && textSum(text) == g.LastPrompt
	g.LastPrompt, g.Compacted = textSum(text), false
	if !isCopy {
		g.say(Prompt, text)
	}
}

func (g gooseReader) toolResult(id string, result gjson.Result) {
	var texts []string
	for _, item := range argument(result, "value.content value").ForEach {
		// Older tools give their output twice, once for the user alone.
		if audience := item.Get("annotations.audience").Raw; audience == "" || strings.Contains(audience, "assistant") {
			texts = append(texts, argument(item, "text resource.text").Str)
		}
	}
	failed := result.Get("status").Str == "error" || result.Get("value.isError").Bool()
	g.result(id, cmp.Or(strings.Join(texts, "\n"), result.Get("error").Str), failed)
}
