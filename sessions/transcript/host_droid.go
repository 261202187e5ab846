package transcript

import (
	"cmp"
	"io/fs"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// Droid appends to sessions/FOLDER/ID.jsonl, and writes the file anew to change the title in its first line.
var droidFormat = format{
	version: 1,
	stores:  oneStore(listDroid),
	tools: map[string]tool{
		"execute":    {command: "command"},
		"edit":       {path: "file_path", added: "new_str", removed: "old_str"},
		"multiedit":  {path: "file_path", each: "changes", added: "new_str", removed: "old_str"},
		"create":     {path: "file_path", added: "content"},
		"applypatch": {patch: "input patch @this"},
	},
	injectedTags: []string{"system-notification"},
}

func listDroid(s *Store) {
	s.walk(filepath.Join(s.Path, "sessions"), 1, func(path string, info fs.FileInfo) {
		s.addLog(path, info, func(r *reader) error { return r.lines(droidReader{r}.record) })
	}, ".jsonl")
}

type droidReader struct{ *reader }

func (d droidReader) record(record gjson.Result) {
	d.at(record.Get("timestamp").Str)
	switch kind := record.Get("type").Str; kind {
	case "session_start":
		d.describe(header{id: record.Get("id").Str, parent: record.Get("callingSessionId").Str, project: record.Get("cwd").Str})
		if title := cmp.Or(record.Get("sessionTitle").Str, record.Get("title").Str); title != "New Session" {
			d.Title = usefulTitle(title, record.Get("isSessionTitleManuallySet").Bool())
		}
	case "message":
		message := record.Get("message")
		// Reminders are for the model only, and the records of hooks for the user only.
		if visibility := message.Get("visibility").Str; visibility == "llm_only" || visibility == "user_only" {
			return
		}
		d.blocks(message.Get("content"),
			func(text string) { d.say(speaker(message.Get("role").Str), text) },
			func(result toolResult) { d.result(result.id, textOf(result.content), result.failed) })
	case "compaction_state":
		d.say(Summary, record.Get("summaryText").Str)
	case "agent_turn_outcome", "todo_state", "session_end":
	default:
		d.unknown(kind)
	}
}
