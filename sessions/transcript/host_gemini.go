package transcript

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/has"
	"smol/internal/textfile"
)

// Gemini CLI appends to tmp/PROJECT/chats/session-*.jsonl; older versions rewrote a .json file there.
// Subagents lie in a folder named after their parent.
var geminiFormat = format{
	version: 1,
	stores:  oneStore(listGemini),
	tools: map[string]tool{
		"run_shell_command": {command: "command", folder: "dir_path directory"},
		"replace":           {path: "file_path", added: "new_string", removed: "old_string"},
		"write_file":        {path: "file_path", added: "content"},
	},
	injectedTags: []string{"session_context", "hook_context", "loaded_context"},
	retention:    geminiRetention,
}

func geminiRetention(folder string) Retention {
	var settings struct {
		General struct {
			SessionRetention struct {
				Enabled  bool
				MaxAge   string
				MaxCount int
			}
		}
	}
	kept := &settings.General.SessionRetention
	kept.Enabled, kept.MaxAge = true, "30d"
	if !readSettings(filepath.Join(folder, "settings.json"), &settings) {
		return unknownRetention
	}
	if !kept.Enabled {
		return Retention{}
	}
	var count time.Duration
	var unit rune
	units := map[rune]time.Duration{'h': time.Hour, 'd': day, 'w': 7 * day, 'm': 30 * day}
	if _, err := fmt.Sscanf(kept.MaxAge, "%d%c", &count, &unit); err != nil || count <= 0 || units[unit] == 0 {
		return unknownRetention
	}
	return Retention{MaxAge: min(count, longestRetention/units[unit]) * units[unit], MaxCount: kept.MaxCount}
}

func listGemini(s *Store) {
	for _, folder := range s.subfolders(filepath.Join(s.Path, "tmp")) {
		s.walk(filepath.Join(folder, "chats"), 1, func(path string, info fs.FileInfo) {
			newReader := func(r *reader) *geminiReader {
				return &geminiReader{reader: r, geminiState: keepState[geminiState](r), projectFolder: folder}
			}
			if strings.HasSuffix(path, ".jsonl") {
				s.addLog(path, info, func(r *reader) error { return newReader(r).readLog() })
			} else {
				s.addFile(path, info, func(r *reader) error { return newReader(r).readDocument() })
			}
		}, ".jsonl", ".json")
	}
}

type geminiState struct {
	CopiesUntil int64 `json:"copiesUntil,omitempty"` // records up to this time repeat older ones
}

// A geminiReader holds back the records of the model's latest step, since Gemini CLI writes a
// record again whenever it changes.
type geminiReader struct {
	*reader
	*geminiState
	projectFolder string // under tmp
	held          []gjson.Result
	heldFrom      int64
}

func (g *geminiReader) readLog() error {
	if err := g.lines(g.record); err != nil || len(g.held) == 0 {
		return err
	}
	err := g.settleAt(g.heldFrom)
	g.release()
	return err
}

func (g *geminiReader) readDocument() error {
	chat, err := g.document()
	if err != nil {
		return err
	}
	g.header(chat)
	for _, message := range chat.Get("messages").ForEach {
		g.message(message)
	}
	return nil
}

func (g *geminiReader) header(header gjson.Result) {
	keepFirst(&g.ID, header.Get("sessionId").Str)
	g.Title = header.Get("summary").Str
	if dir := filepath.Dir(g.source.Name); filepath.Base(dir) != "chats" {
		g.Parent = filepath.Base(dir)
	}
	if root, err := textfile.Read(filepath.Join(g.projectFolder, ".project_root"), MaxRecord); err == nil {
		g.Project = strings.TrimSpace(root)
		return
	}
	known, _ := readJSON(filepath.Join(g.source.Store.Path, "projects.json")) // Without it the project is unknown.
	for path, slug := range known.Get("projects").ForEach {
		if name := filepath.Base(g.projectFolder); name == slug.Str || name == fmt.Sprintf("%x", sha256.Sum256([]byte(path.Str))) {
			g.Project = path.Str
		}
	}
}

func (g *geminiReader) record(record gjson.Result) {
	switch id := record.Get("id").Str; {
	case id != "":
		if i := slices.IndexFunc(g.held, func(held gjson.Result) bool { return held.Get("id").Str == id }); i >= 0 {
			g.held[i] = record
			return
		}
		const maxHeld = 64
		if record.Get("type").Str == "gemini" || len(g.held) == maxHeld {
			g.release()
		}
		g.hold(record)
	case record.Get("sessionId").Exists():
		g.header(record)
	case record.Get("$set.summary").Exists():
		g.Title = record.Get("$set.summary").Str
	case !strings.HasPrefix(record.Get("@keys.0").Str, "$"): // The other control records only change what the model sees.
		g.hold(gjson.Result{})
	}
}

func (g *geminiReader) hold(record gjson.Result) {
	if len(g.held) == 0 {
		g.heldFrom = g.Offset
	}
	g.held = append(g.held, record)
}

func (g *geminiReader) release() {
	for _, record := range g.held {
		g.message(record)
	}
	g.held = g.held[:0]
}

func (g *geminiReader) message(record gjson.Result) {
	g.at(record.Get("timestamp").Str)
	if g.CopiesUntil > 0 && g.Time <= g.CopiesUntil {
		return
	}
	switch kind, text := record.Get("type").Str, textOf(record.Get("content")); kind {
	case "user":
		if !strings.HasPrefix(text, "<state_snapshot>") {
			g.say(Prompt, typedInGemini(record))
			return
		}
		// A compression writes copies of the turns that it keeps, all at once.
		const copyingMillis = 100
		g.say(Summary, between(text, "state_snapshot"))
		g.CopiesUntil = g.Time + copyingMillis
	case "gemini":
		for _, thought := range record.Get("thoughts").ForEach {
			g.say(Reasoning, thought.Get("subject").Str+"\n"+thought.Get("description").Str)
		}
		g.answer(record.Get("content"))
		for _, call := range record.Get("toolCalls").ForEach {
			g.toolCall(call)
		}
	case "error":
		g.sayError(text)
	case "info", "warning":
	default:
		g.unknown(kind)
	}
}

// answer reads a text or a list of parts. Gemini CLI puts in words of its own for an answer that was stopped.
func (g *geminiReader) answer(content gjson.Result) {
	var texts []string
	for _, part := range content.Array() {
		if text := textOf(part); !part.Get("thought").Bool() && !strings.HasPrefix(text, "[The previous response was interrupted") {
			texts = append(texts, text)
		}
	}
	g.say(Answer, strings.Join(texts, "\n"))
}

// geminiRemarks begin what Gemini CLI itself says in the user's role.
var geminiRemarks = []string{
	"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
	"System: Please continue.", "System: Potential loop detected", "Binary content ", "You have stopped calling tools",
	"You have exceeded the maximum number of turns", "You have exceeded the time limit",
}

// typedInGemini returns what the user typed, without the files that an @ brought in or the text that a command stands for.
func typedInGemini(record gjson.Result) string {
	text := cmp.Or(textOf(record.Get("displayContent")), textOf(record.Get("content")))
	text, _, _ = strings.Cut(text, "--- Content from referenced files ---")
	if has.AnyPrefix(text, geminiRemarks...) {
		return ""
	}
	return text
}

func (g *geminiReader) toolCall(call gjson.Result) {
	id := call.Get("id").Str
	g.call(id, call.Get("name").Str, call.Get("args"))
	if call.Get("result").Type == gjson.Null {
		return
	}
	response := call.Get("result.0.functionResponse.response")
	output := response.Get("output").Str + response.Get("error").Str + textOf(call.Get("result"))
	output = strings.ReplaceAll(output, "<untrusted_context>\n", "")
	output = strings.ReplaceAll(output, "\n</untrusted_context>", "")
	status := call.Get("status").Str
	failed := status == "error" || status == "cancelled" || reportsFailure(output)
	if shown := call.Get("resultDisplay").Str; len(shown) > len(output) { // The model saw it cut short.
		output = shown
	}
	g.result(id, output, failed)
}
