package transcript

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Continue's command line and extensions rewrite sessions/ID.json. Its messages have no times, so all
// get the one at which the index, sessions.json, says that the session began.
var continueFormat = format{
	version: 1,
	stores:  oneStore(listContinue),
	tools: map[string]tool{
		"bash":                    {command: "command"},
		"run_terminal_command":    {command: "command"},
		"edit":                    {path: "file_path", added: "new_string", removed: "old_string"},
		"single_find_and_replace": {path: "filepath", added: "new_string", removed: "old_string"},
		"multiedit":               {path: "file_path", each: "edits", added: "new_string", removed: "old_string"},
		"multi_edit":              {path: "filepath", each: "edits", added: "new_string", removed: "old_string"},
		"edit_existing_file":      {path: "filepath", added: "changes"},
		"write":                   {path: "filepath", added: "content"},
		"create_new_file":         {path: "filepath", added: "contents"},
	},
}

func listContinue(s *Store) {
	folder := filepath.Join(s.Path, "sessions")
	index := filepath.Join(folder, "sessions.json")
	began := sync.OnceValue(func() map[string]int64 {
		times := map[string]int64{}
		entries, _ := readJSON(index) // Without it, a session has the time of its file.
		for _, entry := range entries.ForEach {
			times[entry.Get("sessionId").Str] = entry.Get("dateCreated").Int()
		}
		return times
	})
	s.walk(folder, 0, func(path string, info fs.FileInfo) {
		if path != index {
			s.addFile(path, info, func(r *reader) error { return continueReader{r}.read(began()) })
		}
	}, ".json")
}

type continueReader struct{ *reader }

func (c continueReader) read(began map[string]int64) error {
	session, err := c.document()
	if err != nil {
		return err
	}
	c.ID, c.Project = session.Get("sessionId").Str, localPath(session.Get("workspaceDirectory").Str)
	if title := session.Get("title").Str; title != "Untitled Session" && title != "New Session" {
		c.Title = title
	}
	c.atMillis(began[c.ID])
	for _, item := range session.Get("history").ForEach {
		c.item(item)
	}
	return nil
}

func (c continueReader) item(item gjson.Result) {
	text, summary := textOf(item.Get("message.content")), item.Get("conversationSummary").Str
	switch role := item.Get("message.role").Str; role {
	case "user":
		c.say(Prompt, text)
	case "thinking":
		c.say(Reasoning, text)
	case "assistant":
		c.say(Reasoning, item.Get("reasoning.text").Str)
		if text != summary {
			c.say(Answer, text)
		}
		for _, state := range argument(item, "toolCallStates toolCallState").Array() {
			c.toolCall(state)
		}
	case "system", "tool": // A tool's message repeats the output in its call's state.
	default:
		c.unknown(role)
	}
	c.say(Summary, summary)
}

// toolCall reads a call and its result. Continue keeps no exit code, so a command that printed
// its failure and no error is not known to have failed.
func (c continueReader) toolCall(state gjson.Result) {
	id, status := state.Get("toolCallId").Str, state.Get("status").Str
	c.call(id, strings.TrimPrefix(state.Get("toolCall.function.name").Str, "builtin_"), state.Get("parsedArgs"))
	if failed := status == "errored" || status == "canceled"; failed || status == "done" {
		c.result(id, textOf(state.Get("output.#.content")), failed)
	}
}
