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
	"smol/internal/sqlite"
)

// Hermes keeps state.db, and one more for each profile. They also hold chats from messengers, which
// are private and may be other people's, so only what was begun on this computer is read.
var hermesFormat = format{
	version: 1,
	stores: func(folder string, _ config.Env) (stores []*Store) {
		profiles := subfolders(filepath.Join(folder, "profiles"))
		for _, home := range append(profiles, folder) {
			stores = append(stores, &Store{Path: filepath.Join(home, "state.db"), list: listHermes})
		}
		return stores
	},
	tools: map[string]tool{
		"terminal":   {command: "command", folder: "workdir"},
		"write_file": {path: "path", added: "content"},
		"patch":      {path: "path", added: "new_string", removed: "old_string", patch: "patch"},
	},
	injectedTags: []string{"memory-context"},
}

// hermesSessions selects the sessions of Hermes's own interfaces, with their subagents and continuations.
const hermesSessions = `
	WITH RECURSIVE local(id) AS (
		SELECT id FROM sessions WHERE source IN ('cli', 'tui', 'desktop', 'acp') AND parent_session_id IS NULL
		UNION SELECT child.id FROM sessions AS child JOIN local ON child.parent_session_id = local.id
		WHERE child.source IN ('cli', 'tui', 'desktop', 'acp', 'subagent'))
	SELECT id, coalesce(parent_session_id, ''), %s, %s, %s,
		source = 'subagent' OR instr(coalesce(model_config, ''), '"_delegate_from"') > 0,
		coalesce((SELECT max(timestamp) FROM messages WHERE session_id = sessions.id), started_at), %s || '.' || %s
	FROM sessions WHERE id IN local`

type hermesSession struct {
	header
	branch    string
	continues string  // the session that was compacted into this one, or branched from
	columns   columns // of the table of messages
}

func listHermes(s *Store) {
	s.listDatabase(func(db *database) error {
		has, err := db.columns("sessions")
		if err != nil {
			return err
		}
		var next hermesSession
		if next.columns, err = db.columns("messages"); err != nil {
			return err
		}
		query := fmt.Sprintf(hermesSessions,
			has.text("cwd"), has.text("title"), has.text("git_branch"), has.text("message_count"), has.text("rewind_count"))
		var isSubagent bool
		var updated float64
		var changes string
		targets := []any{&next.id, &next.parent, &next.project, &next.title, &next.branch, &isSubagent, &updated, &changes}
		return sqlite.EachRow(db, query, nil, targets, func() {
			session := next
			if !isSubagent {
				session.continues, session.parent = session.parent, ""
			}
			stamp := fmt.Sprint(updated, changes, Fingerprint(session.title+session.project))
			s.addSession(session.id, stamp, time.UnixMilli(int64(updated*1000)), func(r *reader, tx *sql.Tx) error {
				return hermesReader{r}.read(tx, session)
			})
		})
	})
}

type hermesReader struct{ *reader }

func (h hermesReader) read(tx *sql.Tx, session hermesSession) error {
	rows, copies, err := hermesRows(tx, session)
	if err != nil {
		return err
	}
	// api_content holds a prompt with what Hermes and its plugins added, and is not selected.
	query := fmt.Sprintf(`SELECT role, coalesce(%s, ''), coalesce(tool_call_id, ''), coalesce(%s, ''), %s FROM messages WHERE id = ?`,
		bounded("content"), bounded("tool_calls"), session.columns.text("reasoning"))
	return h.rows(session.header, rows, func(message row) error {
		var role, content, callID, calls, reasoning string
		if err := tx.QueryRow(query, message.id).Scan(&role, &content, &callID, &calls, &reasoning); err != nil {
			return err
		}
		h.onBranch(session.branch)
		if parts, isList := strings.CutPrefix(content, "\x00json:"); isList {
			content = textOf(gjson.Parse(parts))
		}
		content = h.summary(content)
		switch {
		case copies[message.id]:
		case role == "user":
			h.prompt(content)
		case role == "tool":
			h.toolResult(callID, content)
		case role == "assistant":
			h.say(Reasoning, reasoning)
			h.say(Answer, content)
			for _, call := range gjson.Parse(calls).ForEach {
				h.call(call.Get("id").Str, call.Get("function.name").Str, decoded(call.Get("function.arguments")))
			}
		}
		return nil
	})
}

// hermesRows lists the messages that were not undone. A compaction keeps the old rows, or the old
// session, and inserts the messages that it retains again with their time: those are the copies.
func hermesRows(tx *sql.Tx, session hermesSession) (rows []row, copies map[string]bool, err error) {
	query := fmt.Sprintf(`
		SELECT id, CAST(timestamp * 1000 AS INTEGER), coalesce(octet_length(content), 0),
			role || coalesce(tool_call_id, printf('%%.6f', timestamp)), session_id <> ?1, %s = 1
		FROM messages WHERE session_id IN (?1, ?2) AND (%s <> 0 OR %[1]s = 1) ORDER BY id`,
		session.columns.text("compacted"), session.columns.text("active"))
	copies = map[string]bool{}
	originals := map[string]bool{}
	var next row
	var identity string
	var isEarlierSession, isCompacted bool
	targets := []any{&next.id, &next.created, &next.version, &identity, &isEarlierSession, &isCompacted}
	err = sqlite.EachRow(tx, query, []any{session.id, session.continues}, targets, func() {
		if !isEarlierSession {
			rows = append(rows, next)
			copies[next.id] = originals[identity]
		}
		originals[identity] = originals[identity] || isEarlierSession || isCompacted
	})
	return rows, copies, err
}

// summary reads the summary with which a message may begin, and returns the rest.
func (h hermesReader) summary(content string) (rest string) {
	if !has.AnyPrefix(content, "[CONTEXT COMPACTION", "[CONTEXT SUMMARY]") {
		return content
	}
	summary, rest, _ := strings.Cut(content, "--- END OF CONTEXT SUMMARY")
	instruction, summary, _ := strings.Cut(summary, "\n")
	h.say(Summary, cmp.Or(strings.TrimSpace(summary), instruction))
	_, rest, _ = strings.Cut(rest, "---")
	return rest
}

func (h hermesReader) prompt(text string) {
	text, _, _ = strings.Cut(text, "[Your active task list was preserved across context")
	text = strings.TrimSpace(text)
	opening, _, _ := strings.Cut(text, "\n")
	switch _, skill, isSkill := strings.Cut(opening, `: The user has invoked the "`); {
	case isSkill && strings.HasPrefix(text, "["):
		skill, _, _ = strings.Cut(skill, `"`)
		_, request, _ := strings.Cut(text, "alongside the skill invocation:")
		request, _, _ = strings.Cut(request, "\n\n[Runtime note:")
		h.say(Prompt, "/"+skill+request)
	case has.AnyPrefix(text, "[IMPORTANT: Background process ", "[ASYNC DELEGATION"):
		h.say(Output, text)
	case !has.AnyPrefix(text, "[System", "[SYSTEM", "[IMPORTANT: ", "[Continuing toward your standing goal"):
		h.say(Prompt, text)
	}
}

// toolResult reads a result, which is usually JSON, and what the user typed meanwhile, which is added to it.
func (h hermesReader) toolResult(id, content string) {
	content, typed, _ := strings.Cut(content, "\n\n[OUT-OF-BAND USER MESSAGE")
	failed := false
	if result := decoded(stringValue(content)); result.IsObject() {
		problem := result.Get("error").Str
		failed = problem != "" || result.Get("exit_code").Int() != 0 || result.Get("success").Type == gjson.False
		if text := argument(result, "output content diff"); text.Type == gjson.String {
			content = text.Str + "\n" + problem
		} else {
			content = describeOutput(result)
		}
	}
	h.result(id, content, failed)
	_, typed, _ = strings.Cut(typed, "]")
	typed, _, _ = strings.Cut(typed, "[/OUT-OF-BAND USER MESSAGE]")
	h.say(Prompt, typed)
}
