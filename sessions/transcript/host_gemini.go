package transcript

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func listGemini(s *Store) {
	projects, err := os.ReadDir(filepath.Join(s.Path, "tmp"))
	s.fail(err)
	for _, project := range projects {
		if project.Type().IsRegular() {
			continue
		}
		folder := filepath.Join(s.Path, "tmp", project.Name())
		s.walk(filepath.Join(folder, "chats"), 1, func(path string, info fs.FileInfo) {
			s.addFile(path, info, func(r *reader) error { return (&geminiReader{reader: r, folder: folder}).read() })
		}, ".jsonl", ".json")
	}
}

// A geminiReader holds back the records of the model's latest step, since Gemini CLI writes a
// record again whenever it changes.
type geminiReader struct {
	*reader
	folder   string
	held     []gjson.Result
	heldFrom int64
}

func (g *geminiReader) read() error {
	if strings.HasSuffix(g.source.Name, ".jsonl") {
		return g.lines(g.record, func(seal func()) {
			if len(g.held) > 0 {
				g.Offset = g.heldFrom
			}
			seal()
			g.settle()
			g.release()
		})
	}
	chat, err := readJSON(g.source.Name)
	if err != nil {
		return err
	}
	g.restart()
	g.header(chat)
	for _, message := range chat.Get("messages").ForEach {
		g.message(message)
	}
	return nil
}

func (g *geminiReader) header(header gjson.Result) {
	keepFirst(&g.ID, header.Get("sessionId").Str)
	g.Title = strings.Clone(header.Get("summary").Str)
	if dir := filepath.Dir(g.source.Name); filepath.Base(dir) != "chats" {
		g.Parent = filepath.Base(dir)
	}
	if root, err := readFile(filepath.Join(g.folder, ".project_root"), MaxRecord); err == nil {
		g.Project = strings.TrimSpace(root)
		return
	}
	known, _ := readJSON(filepath.Join(g.source.Store.Path, "projects.json")) // Without it the project is unknown.
	for path, slug := range known.Get("projects").ForEach {
		if name := filepath.Base(g.folder); name == slug.Str || name == fmt.Sprintf("%x", sha256.Sum256([]byte(path.Str))) {
			g.Project = path.Str
		}
	}
}

func (g *geminiReader) record(record gjson.Result) {
	switch id := record.Get("id").Str; {
	case id != "":
		record.Raw = strings.Clone(record.Raw)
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
		g.Title = strings.Clone(record.Get("$set.summary").Str)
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
	if g.at(record.Get("timestamp").Str); g.CopiesUntil > 0 && g.Time <= g.CopiesUntil {
		return
	}
	switch kind, text := record.Get("type").Str, textOf(record.Get("content")); kind {
	case "user":
		if !strings.HasPrefix(text, "<state_snapshot>") {
			g.say(Prompt, text)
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
		g.say(Answer, text)
		for _, call := range record.Get("toolCalls").ForEach {
			g.toolCall(call)
		}
	case "error":
		g.add(Message{Kind: Output, Text: text, Failed: true})
	case "info", "warning":
	default:
		g.unknown(kind)
	}
}

func (g *geminiReader) toolCall(call gjson.Result) {
	id := call.Get("id").Str
	g.call(id, call.Get("name").Str, call.Get("args"))
	if call.Get("result").Type == gjson.Null {
		return
	}
	response := call.Get("result.0.functionResponse.response")
	output := response.Get("output").Str + response.Get("error").Str + textOf(call.Get("result"))
	output = strings.ReplaceAll(strings.ReplaceAll(output, "<untrusted_context>\n", ""), "\n</untrusted_context>", "")
	if shown := call.Get("resultDisplay").Str; len(shown) > len(output) { // The model saw it cut short.
		output = shown
	}
	g.result(id, output, call.Get("status").Str == "error" || reportsFailure(output))
}
