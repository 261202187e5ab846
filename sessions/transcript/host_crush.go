package transcript

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/sqlite"
)

// Crush keeps a database in each project, .crush/crush.db, and lists the projects in projects.json.
var crushFormat = format{
	version: 1,
	stores:  crushStores,
	tools: map[string]tool{
		"bash":      {command: "command", folder: "working_dir"},
		"edit":      {path: "file_path", added: "new_string", removed: "old_string"},
		"multiedit": {path: "file_path", each: "edits", added: "new_string", removed: "old_string"},
		"write":     {path: "file_path", added: "content"},
	},
	injectedTags: []string{"cwd", "system_reminder"},
}

func crushStores(folder string, _ config.Env) []*Store {
	path := filepath.Join(folder, "projects.json")
	known, err := readJSON(path)
	if err != nil {
		return []*Store{{Path: path, list: func(s *Store) { s.fail(err) }}}
	}
	var stores []*Store
	for _, project := range known.Get("projects").ForEach {
		root := project.Get("path").Str
		database := filepath.Join(resolve(root, project.Get("data_dir").Str), "crush.db")
		if filepath.IsAbs(database) {
			stores = append(stores, &Store{Path: database, list: func(s *Store) { listCrush(s, root) }})
		}
	}
	return stores
}

// Times are whole seconds, so a stamp also counts bytes.
const (
	crushSessions = `
		SELECT id, coalesce(parent_session_id, ''), title, updated_at, message_count || '.' || coalesce((
			SELECT updated_at || '.' || octet_length(parts) FROM messages WHERE session_id = sessions.id ORDER BY rowid DESC LIMIT 1), '')
		FROM sessions`
	crushRows = `SELECT id, created_at * 1000, updated_at || '.' || octet_length(parts) FROM messages WHERE session_id = ? ORDER BY rowid`
)

func listCrush(s *Store, project string) {
	s.listDatabase(func(db *database) error {
		columns, err := db.columns("messages")
		if err != nil {
			return err
		}
		about := `SELECT role, ` + columns.text("is_summary_message") + ` = 1 FROM messages WHERE id = ?`
		next := header{project: project}
		var updated int64
		var changes string
		return sqlite.EachRow(db, crushSessions, nil, []any{&next.id, &next.parent, &next.title, &updated, &changes}, func() {
			session := next
			if slices.Contains([]string{"New Session", "Untitled Session"}, session.title) {
				session.title = ""
			}
			s.addSession(session.id, changes+Fingerprint(session.title), time.Unix(updated, 0), func(r *reader, tx *sql.Tx) error {
				return crushReader{r}.read(tx, session, about)
			})
		})
	})
}

type crushReader struct{ *reader }

// read reads a session. about is the query for a message's role, and whether it is a summary.
func (c crushReader) read(tx *sql.Tx, session header, about string) error {
	rows, err := queryRows(tx, crushRows, session.id)
	if err != nil {
		return err
	}
	return c.rows(session, rows, func(message row) error {
		var role string
		var isSummary bool
		if err := tx.QueryRow(about, message.id).Scan(&role, &isSummary); err != nil {
			return err
		}
		kind := speaker(role)
		if isSummary {
			kind = Summary
		}
		return c.eachRecord(tx, `SELECT `+bounded("parts")+` FROM messages WHERE id = ?`, message.id, func(parts gjson.Result) {
			for _, part := range parts.ForEach {
				c.part(message.id, kind, part)
			}
		})
	})
}

// part reads a part of a message, whose text is of the given kind.
func (c crushReader) part(message string, textKind Kind, part gjson.Result) {
	data := part.Get("data")
	switch kind := part.Get("type").Str; kind {
	case "text":
		// After a summary, Crush repeats the prompt in words of its own.
		if text := data.Get("text").Str; !strings.HasPrefix(text, "The previous session was interrupted because it got too long") {
			c.say(textKind, text)
		}
	case "reasoning":
		c.say(Reasoning, data.Get("thinking").Str)
	case "tool_call":
		c.call(data.Get("id").Str, data.Get("name").Str, gjson.Parse(data.Get("input").Str))
	case "tool_result":
		output := data.Get("content").Str
		exitedBadly := data.Get("name").Str == "bash" && reportsFailure(strings.TrimSpace(withoutInjected(output, c.format.injectedTags)))
		c.result(data.Get("tool_call_id").Str, output, exitedBadly || data.Get("is_error").Bool())
	case "shell_command":
		c.command(message, "bash", data.Get("command").Str)
		c.result(message, data.Get("output").Str, data.Get("exit_code").Int() != 0)
	case "finish":
		if data.Get("reason").Str == "error" {
			c.sayError(data.Get("message").Str + "\n" + data.Get("details").Str)
		}
	case "image_url", "binary":
	default:
		c.unknown(kind)
	}
}
