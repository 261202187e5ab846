package transcript

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"smol/internal/sqlite"
)

// cursor-agent keeps each chat in a database of its own, chats/MD5(PROJECT)/ID/store.db. Both it and
// the editor also write projects/SLUG/agent-transcripts/ID/ID.jsonl, which lacks times and most output,
// so that is read only for a chat that no database has.

func listCursorChats(s *Store) {
	for _, project := range s.subfolders(s.Path) {
		for _, chat := range s.subfolders(project) {
			path := filepath.Join(chat, "store.db")
			if info, found := s.regularFile(path); found {
				s.addFile(path, info, func(r *reader) error {
					return inDatabase(path, cursorAgentReader{r}.readDatabase)
				}).Stamp += fileStamp(path + "-wal")
			}
		}
	}
}

type cursorAgentReader struct{ *reader }

func (c cursorAgentReader) readDatabase(db *database) error {
	var encoded string
	if err := sqlite.EachRow(db, `SELECT value FROM meta WHERE key = '0'`, nil, []any{&encoded}, func() {}); err != nil {
		return err
	}
	data, err := hex.DecodeString(encoded)
	if err != nil {
		return DamageError("its description of the chat is not in the known form")
	}
	about := gjson.ParseBytes(data)
	blob := func(id string) (data []byte, err error) {
		err = sqlite.EachRow(db, `SELECT `+bounded("data")+` FROM blobs WHERE id = ?`, []any{id}, []any{&data}, func() {})
		return data, err
	}
	root, err := blob(about.Get("latestRootBlobId").Str)
	if err != nil {
		return err
	}
	rows := cursorMessageRows(root, about.Get("createdAt").Int())
	folder := filepath.Dir(c.source.Name)
	session := header{id: filepath.Base(folder), parent: about.Get("subagentInfo.parentAgentId").Str, title: about.Get("name").Str}
	if session.title == "New Agent" {
		session.title = ""
	}
	for _, early := range rows[:min(len(rows), 4)] {
		message, _ := blob(early.id) // The read below reports a failure.
		keepFirst(&session.project, toldWorkspace(textOf(gjson.GetBytes(message, "content"))))
		if gjson.GetBytes(message, cursorIsSummary).Bool() {
			if rows, err = withSummarised(db, rows, early); err != nil {
				return err
			}
			break
		}
	}
	return c.rows(session, rows, func(next row) error {
		message, err := blob(next.id)
		c.message(gjson.ParseBytes(message))
		return err
	})
}

// cursorMessageRows returns the messages that a chat's root lists. It is a protocol buffer that begins with their SHA-256 sums.
func cursorMessageRows(root []byte, created int64) (rows []row) {
	const sumSize = 32
	for {
		rest, isMessage := bytes.CutPrefix(root, []byte{0x0a, sumSize})
		if !isMessage || len(rest) < sumSize {
			return rows
		}
		rows = append(rows, row{id: hex.EncodeToString(rest[:sumSize]), created: created})
		root = rest[sumSize:]
	}
}

const cursorIsSummary = "providerOptions.cursor.isSummary"

// withSummarised puts back the messages that a summary has replaced in the root's list. They stay in the table, in their order.
func withSummarised(db *database, listed []row, summary row) (rows []row, err error) {
	const earlier = `SELECT id FROM blobs
		WHERE rowid < (SELECT rowid FROM blobs WHERE id = ?) AND CAST(substr(data, 1, 2) AS TEXT) = '{"' ORDER BY rowid`
	next, isEarlier := summary, map[string]bool{}
	err = sqlite.EachRow(db, earlier, []any{summary.id}, []any{&next.id}, func() {
		rows = append(rows, next)
		isEarlier[next.id] = true
	})
	return append(rows, slices.DeleteFunc(listed, func(message row) bool { return isEarlier[message.id] })...), err
}

// toldWorkspace returns the project that a message names to the model.
func toldWorkspace(message string) string {
	_, path, _ := strings.Cut(between(message, "user_info"), "Workspace Path: ")
	path, _, _ = strings.Cut(path, "\n")
	return strings.TrimSpace(path)
}

// message reads a message of either store.
func (c cursorAgentReader) message(message gjson.Result) {
	role, content := message.Get("role").Str, argument(message, "message.content content")
	switch {
	case role == "system":
	case message.Get(cursorIsSummary).Bool():
		c.say(Summary, textOf(content))
	case message.Get("type").Str == "turn_ended":
		c.sayError(message.Get("error").Str)
	default:
		for _, block := range content.Array() {
			c.block(role, block, message.Get("providerOptions.cursor.highLevelToolCallResult.isError").Bool())
		}
	}
}

func (c cursorAgentReader) block(role string, block gjson.Result, failed bool) {
	id := argument(block, "toolCallId tool_use_id id").Str
	switch kind := block.Get("type").Str; kind {
	case "text", "":
		text := blockText(block)
		if role == "user" {
			c.say(Prompt, unwrap(text, "user_query"))
		} else {
			c.say(Answer, strings.TrimSuffix(strings.TrimSpace(text), "[REDACTED]"))
		}
	case "reasoning", "thinking":
		c.say(Reasoning, argument(block, "text thinking").Str)
	case "tool-call", "tool_use":
		c.call(id, argument(block, "toolName name").Str, argument(block, "args input"))
	case "tool-result", "tool_result":
		output := argument(block, "result content")
		text := cmp.Or(textOf(output), describeOutput(output))
		c.result(id, text, failed || block.Get("is_error").Bool() || reportsFailure(text))
	case "image", "redacted-reasoning":
	default:
		c.unknown(kind)
	}
}

// listCursorTranscripts lists the transcripts, given the editor's store, if any, and those of cursor-agent.
func listCursorTranscripts(s *Store, editor, chats []*Store) {
	for _, storage := range s.subfolders(s.Path) {
		project := sync.OnceValue(func() string { return cursorProject(storage) })
		s.walk(filepath.Join(storage, "agent-transcripts"), 2, func(path string, info fs.FileInfo) {
			s.addFile(path, info, func(r *reader) error {
				session := header{id: strings.TrimSuffix(filepath.Base(path), ".jsonl")}
				if folder := filepath.Dir(path); filepath.Base(folder) == "subagents" {
					session.parent = filepath.Base(filepath.Dir(folder))
				}
				inEditor, err := cursorEditorHas(editor, session.id)
				if err != nil || inEditor || cursorAgentHas(chats, session.id) {
					r.restart()
					return err
				}
				session.project = project()
				return r.lines(func(record gjson.Result) {
					r.describe(session)
					cursorAgentReader{r}.message(record)
				})
			})
		}, ".jsonl")
	}
}

func cursorEditorHas(editor []*Store, id string) (found bool, err error) {
	if len(editor) == 0 || fileStamp(editor[0].Path) == "" {
		return false, nil
	}
	db, err := editor[0].database()
	if err != nil {
		return false, err
	}
	if columns, err := db.columns("cursorDiskKV"); len(columns) == 0 {
		return false, db.outcome(err)
	}
	err = db.QueryRow(`SELECT count(*) > 0 FROM cursorDiskKV WHERE key = ?`, "composerData:"+id).Scan(&found)
	return found, db.outcome(err)
}

func cursorAgentHas(chats []*Store, id string) bool {
	for _, store := range chats {
		for _, project := range subfolders(store.Path) {
			if fileStamp(filepath.Join(project, id, "store.db")) != "" {
				return true
			}
		}
	}
	return false
}

// cursorTranscriptProjects returns the project of each chat that has a transcript, by its id.
func cursorTranscriptProjects(projects string) map[string]string {
	known := map[string]string{}
	for _, storage := range subfolders(projects) {
		project := sync.OnceValue(func() string { return cursorProject(storage) })
		for _, chat := range subfolders(filepath.Join(storage, "agent-transcripts")) {
			known[filepath.Base(chat)] = project()
		}
	}
	return known
}

// cursorProject returns the project that a folder in projects is for. Its name is the project's path
// with hyphens for all but letters and digits, so only the folders that exist tell what it was.
func cursorProject(storage string) string {
	trusted, _ := readJSON(filepath.Join(storage, ".workspace-trusted")) // Only cursor-agent writes it.
	if project := trusted.Get("workspacePath").Str; project != "" {
		return project
	}
	root, rest := "/", filepath.Base(storage)
	if drive, below, _ := strings.Cut(rest, "-"); runtime.GOOS == "windows" {
		root, rest = drive+`:\`, below
	}
	return folderBySlug(root, slug(rest))
}

func folderBySlug(dir, wanted string) string {
	if wanted == "" {
		return dir
	}
	entries, _ := os.ReadDir(dir) // What is no folder, or cannot be read, holds no match.
	for _, entry := range entries {
		name := slug(entry.Name())
		if rest, matches := strings.CutPrefix(wanted+"-", name+"-"); matches && name != "" {
			if found := folderBySlug(filepath.Join(dir, entry.Name()), strings.TrimSuffix(rest, "-")); found != "" {
				return found
			}
		}
	}
	return ""
}

func slug(name string) string {
	isSeparator := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(name, isSeparator), "-")
}
