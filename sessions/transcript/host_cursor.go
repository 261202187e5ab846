package transcript

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/host"
	"smol/internal/sqlite"
)

// Cursor's editor keeps all chats in the table cursorDiskKV of globalStorage/state.vscdb, which grows to
// gigabytes: composerData:ID describes a chat and lists its messages, and bubbleId:ID:MESSAGE holds
// each. The table ItemTable there holds the user's login, and is never queried.
var cursorFormat = format{
	version: 1,
	stores: func(folder string, env config.Env) []*Store {
		projects := filepath.Join(folder, "projects")
		listEditor := func(s *Store) { listCursorEditor(s, projects) }
		editor := storesAt(env, filepath.Join("globalStorage", "state.vscdb"), listEditor, host.CursorFolder)
		chats := storesAt(env, "chats", listCursorChats, host.CursorChatsFolder)
		chats = append(chats, &Store{Path: filepath.Join(folder, "chats"), list: listCursorChats})
		transcripts := &Store{Path: projects, list: func(s *Store) { listCursorTranscripts(s, editor, chats) }}
		return append(append(chats, editor...), transcripts)
	},
	tools: map[string]tool{
		"shell":           {command: "command", folder: "working_directory"},
		"write":           {path: cursorPath, added: "contents"},
		"edit_file":       {path: cursorPath, added: "code_edit"},
		"edit_file_v2":    {path: cursorPath, added: "streamingContent"},
		"search_replace":  cursorReplace,
		"strreplace":      cursorReplace,
		"multiedit":       cursorReplace,
		"multistrreplace": cursorReplace,
		"apply_patch":     {patch: "patch @this"},
		"applypatch":      {patch: "patch @this"},
		"delete":          {deleted: cursorPath},
		"delete_file":     {deleted: cursorPath},
		"callmcptool":     {relay: relay{server: "server", tool: "toolName", arguments: "arguments"}},
	},
	injectedTags: []string{"system_reminder", "user_info", "rules", "git_status", "agent_transcripts", "agent_skills", "project_layout"},
}

const cursorPath = "path file_path target_file relativeWorkspacePath"

var cursorReplace = tool{path: cursorPath, each: "edits", added: "new_string", removed: "old_string"}

// A row that is written again gets a new rowid or, if it is updated in place, nearly always a new
// length. SQLite knows both without reading the value. Keys that begin with X: lie between X: and X;.
const (
	cursorVersion  = `rowid || '.' || coalesce(octet_length(value), 0)`
	cursorRange    = `SELECT substr(key, length(?1) + 2), ` + cursorVersion + ` FROM cursorDiskKV WHERE key > ?1 || ':' AND key < ?1 || ';'`
	cursorLastRows = `SELECT coalesce(key, ''), ` + cursorVersion + ` FROM cursorDiskKV ORDER BY rowid DESC LIMIT 64`
)

// listCursorEditor lists the editor's chats. projects is the folder that holds Cursor's transcripts.
func listCursorEditor(s *Store, projects string) {
	workspaces := sync.OnceValue(func() map[string]string {
		known := cursorTranscriptProjects(projects)
		maps.Copy(known, cursorWorkspaces(filepath.Join(s.Path, "..", "..")))
		return known
	})
	s.listDatabase(func(db *database) error {
		if columns, err := db.columns("cursorDiskKV"); len(columns) == 0 {
			return err
		}
		active, err := activeCursorChats(db)
		if err != nil {
			return err
		}
		var id, version string
		return sqlite.EachRow(db, cursorRange, []any{"composerData"}, []any{&id, &version}, func() {
			id, latest := id, active[id]
			s.addSession(id, version+latest.stamp, time.UnixMilli(latest.updated), func(r *reader, tx *sql.Tx) error {
				return cursorReader{r, tx}.read(id, workspaces)
			})
		})
	})
}

// An activeChat has rows among those written last.
type activeChat struct {
	stamp   string
	updated int64
}

// activeCursorChats looks closer at the chats in use, whose last message can change without their description.
func activeCursorChats(db *database) (map[string]activeChat, error) {
	versions := map[string]string{}
	var key, version string
	err := sqlite.EachRow(db, cursorLastRows, nil, []any{&key, &version}, func() {
		if kind, rest, _ := strings.Cut(key, ":"); kind == "bubbleId" || kind == "composerData" {
			id, _, _ := strings.Cut(rest, ":")
			versions[id] += version + " "
		}
	})
	active := map[string]activeChat{}
	for id, rows := range versions {
		chat, failure := cursorValue(db, "composerData:"+id)
		err = cmp.Or(err, failure)
		active[id] = activeChat{fmt.Sprint("/", textSum(rows+chat)), gjson.Get(chat, "lastUpdatedAt").Int()}
	}
	return active, err
}

// cursorValue returns the value of a key, or "" if it has none or is over the limit.
func cursorValue(db sqlite.Querier, key string) (string, error) {
	var value sql.NullString
	err := sqlite.EachRow(db, `SELECT `+bounded("value")+` FROM cursorDiskKV WHERE key = ?`, []any{key}, []any{&value}, func() {})
	return value.String, err
}

// cursorWorkspaces returns the project of each chat that a workspace lists, as they did before
// version 3. A workspace's own database holds no login.
func cursorWorkspaces(user string) map[string]string {
	projects := map[string]string{}
	for _, storage := range subfolders(filepath.Join(user, "workspaceStorage")) {
		path := filepath.Join(storage, "state.vscdb")
		ids, _ := unlessUnchanged(path, func() (ids []string, err error) { // One that cannot be read leaves its chats without a project.
			var listed string
			err = inDatabase(path, func(db *database) error {
				err := db.QueryRow(`SELECT ` + bounded("value") + ` FROM ItemTable WHERE key = 'composer.composerData'`).Scan(&listed)
				if errors.Is(err, sql.ErrNoRows) {
					return nil
				}
				return err
			})
			return listItems(gjson.Get(listed, "[allComposers.#.composerId,selectedComposerIds].@flatten")), err
		})
		if len(ids) == 0 {
			continue
		}
		project := workspaceFolder(storage)
		for _, id := range ids {
			projects[id] = project
		}
	}
	return projects
}

type cursorReader struct {
	*reader
	tx *sql.Tx
}

func (c cursorReader) value(key string) (gjson.Result, error) {
	value, err := cursorValue(c.tx, key)
	return gjson.Parse(value), err
}

func (c cursorReader) read(id string, workspaces func() map[string]string) error {
	chat, err := c.value("composerData:" + id)
	if err != nil {
		return err
	}
	session := header{id: id, parent: chat.Get("subagentInfo.parentComposerId").Str, title: chat.Get("name").Str}.inEditor()
	rows, err := c.bubbleRows(id, chat)
	if err != nil {
		return err
	}
	inline := chat.Get("conversation").Array()
	if len(rows)+len(inline) > 0 {
		session.project = c.findProject(id, chat, workspaces)
	}
	if len(rows) == 0 {
		return c.readInline(session, chat, inline)
	}
	rows[0].created = chat.Get("createdAt").Int()
	return c.rows(session, rows, func(message row) error {
		bubble, err := c.value("bubbleId:" + id + ":" + message.id)
		if err != nil {
			return err
		}
		return c.bubble(bubble, bubble.Get("toolFormerData"))
	})
}

// bubbleRows lists the chat's messages in order. Those of turns that were edited or undone stay in the table, but not in the list.
func (c cursorReader) bubbleRows(id string, chat gjson.Result) (rows []row, err error) {
	versions := map[string]string{}
	var bubble, version string
	err = sqlite.EachRow(c.tx, cursorRange, []any{"bubbleId:" + id}, []any{&bubble, &version}, func() { versions[bubble] = version })
	for _, listed := range chat.Get("fullConversationHeadersOnly.#.bubbleId").ForEach {
		rows = append(rows, row{id: listed.Str, version: versions[listed.Str]})
	}
	return rows, err
}

// readInline reads a chat from the versions that kept its messages and its calls in its description.
func (c cursorReader) readInline(session header, chat gjson.Result, bubbles []gjson.Result) error {
	c.restart()
	c.describe(session)
	c.atMillis(chat.Get("createdAt").Int())
	calls := decoded(chat.Get("capabilities.#(type==15).data.bubbleDataMap")).Map()
	for _, bubble := range bubbles {
		call := bubble.Get("toolFormerData")
		if !call.Exists() {
			call = calls[bubble.Get("bubbleId").Str]
		}
		if err := c.bubble(bubble, call); err != nil {
			return err
		}
	}
	return nil
}

// findProject tries each place where some version names a chat's folder. A subagent has its parent's.
func (c cursorReader) findProject(id string, chat gjson.Result, workspaces func() map[string]string) string {
	parentID := chat.Get("subagentInfo.parentComposerId").Str
	parent, _ := c.value("composerData:" + parentID) // A failure leaves the other places.
	const folder = "workspaceIdentifier.uri"
	if project := cmp.Or(uriPath(chat.Get(folder)), uriPath(parent.Get(folder)), c.Project); project != "" {
		return project
	}
	first, _ := c.value("bubbleId:" + id + ":" + chat.Get("fullConversationHeadersOnly.0.bubbleId").Str)
	if project := localPath(first.Get("workspaceUris.0").Str); project != "" {
		return project
	}
	return cmp.Or(workspaces()[id], workspaces()[parentID])
}

func (c cursorReader) bubble(bubble, call gjson.Result) error {
	if started := argument(bubble, "createdAt timestamp timingInfo.clientRpcSendTime"); started.Type == gjson.String {
		c.at(started.Str)
	} else if started.Int() > c.Time { // Some versions count from the editor's start.
		c.atMillis(started.Int())
	}
	switch text := bubble.Get("text").Str; {
	case bubble.Get("isSimulatedMsg").Bool():
	case bubble.Get("type").Int() == 1:
		c.say(Prompt, text)
	default:
		c.say(Reasoning, bubble.Get("thinking.text").Str)
		c.say(Answer, text)
	}
	c.sayError(bubble.Get("errorDetails.message").Str)
	if call.Get("name").Str == "" {
		return nil
	}
	return c.toolCall(cmp.Or(call.Get("toolCallId").Str, bubble.Get("bubbleId").Str), call)
}

func (c cursorReader) toolCall(id string, call gjson.Result) error {
	name, result := call.Get("name").Str, decoded(call.Get("result"))
	arguments := decoded(call.Get("rawArgs"))
	if arguments.String() == "" || arguments.Raw == "{}" {
		arguments = decoded(call.Get("params"))
	}
	output := argument(result, "output contents result").Str
	switch {
	case strings.HasPrefix(name, "run_terminal"):
		c.command(id, name, arguments.Get("command").Str)
	case result.Get("afterContentId").Str != "":
		if err := c.editOfContents(id, name, arguments, result); err != nil {
			return err
		}
	default:
		c.call(id, name, arguments)
		if output == "" && !c.format.tools[strings.ToLower(name)].edits() {
			output = describeOutput(result)
		}
	}
	status, problem := call.Get("status").Str, decoded(call.Get("error"))
	failed := status == "error" || status == "cancelled" || call.Get("userDecision").Str == "rejected" ||
		call.Get("additionalData.status").Str == "error" || result.Get("rejected").Bool() || result.Get("applyFailed").Bool() ||
		argument(result, "exitCodeV2 exitCode").Int() != 0
	c.result(id, cmp.Or(output, argument(problem, "modelVisibleErrorMessage clientVisibleErrorMessage").Str, problem.Str), failed)
	return nil
}

// editOfContents reads an edit whose result names two rows, with the file as it was before and after.
func (c cursorReader) editOfContents(id, name string, arguments, result gjson.Result) error {
	content := func(field string) (string, error) {
		const prefix = "composer.content."
		return cursorValue(c.tx, prefix+strings.TrimPrefix(result.Get(field).Str, prefix))
	}
	before, beforeErr := content("beforeContentId")
	after, afterErr := content("afterContentId")
	if after == "" || before == "" && result.Get("beforeContentId").Str != "" && arguments.Get("streamingContent").Exists() {
		c.call(id, name, arguments)
	} else {
		c.edit(id, name, contentRef(argument(arguments, cursorPath).Str, before, after))
	}
	return cmp.Or(beforeErr, afterErr)
}
