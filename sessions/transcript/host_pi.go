package transcript

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/config"
)

// piFormat is that of pi, its forks and smol-agent, which append to sessions/FOLDER/TIME_ID.jsonl.
// A variable may move the folder sessions.
func piFormat(variable string) *format {
	stores := func(folder string, env config.Env) []*Store {
		return []*Store{{Path: movedBy(env, variable, filepath.Join(folder, "sessions")), list: listPi}}
	}
	return &format{version: 1, stores: stores, tools: piTools}
}

var piTools = map[string]tool{
	"bash":       {command: "command"},
	"powershell": {command: "command"},
	"edit":       {path: "path", each: "edits", added: "newText new_string", removed: "oldText old_string"},
	"write":      {path: "path", added: "content"},
}

func listPi(s *Store) {
	s.walk(s.Path, 4, func(path string, info fs.FileInfo) {
		s.addLog(path, info, func(r *reader) error { return r.lines(piReader{r}.entry) })
	}, ".jsonl")
}

type piReader struct{ *reader }

// entry reads versions 1 to 3. Entries form a tree; reading them in file order keeps every branch.
func (p piReader) entry(entry gjson.Result) {
	p.at(entry.Get("timestamp").Str)
	switch kind := entry.Get("type").Str; kind {
	case "session":
		p.header(entry)
	case "message":
		p.message(entry.Get("id").Str, entry.Get("message"))
	case "compaction":
		p.say(Summary, entry.Get("summary").Str)
	case "branch_summary":
		p.say(Answer, entry.Get("summary").Str)
	case "session_info":
		p.Title = entry.Get("name").Str
	case "custom_message", "custom", "model_change", "thinking_level_change", "label", "usage", "context_edit":
	default:
		p.unknown(kind)
	}
}

func (p piReader) header(entry gjson.Result) {
	keepFirst(&p.ID, entry.Get("id").Str)
	keepFirst(&p.Project, entry.Get("cwd").Str)
	// A fork names a parent too, but only a subagent lies in a folder named TIME_PARENT.
	folder := filepath.Base(filepath.Dir(p.source.Name))
	beginsWithTime := folder[0] >= '0' && folder[0] <= '9'
	if _, parent, ok := strings.Cut(folder, "_"); ok && beginsWithTime && entry.Get("parentSession").Exists() {
		p.Parent = parent
	}
}

func (p piReader) message(id string, message gjson.Result) {
	content := message.Get("content")
	switch role := message.Get("role").Str; role {
	case "user":
		p.say(Prompt, cmp.Or(message.Get("typed").Str, typedInPi(textOf(content))))
	case "assistant":
		for _, block := range content.ForEach {
			switch block.Get("type").Str {
			case "thinking":
				p.say(Reasoning, block.Get("thinking").Str)
			case "toolCall":
				p.call(block.Get("id").Str, block.Get("name").Str, block.Get("arguments"))
			default:
				p.say(Answer, textOf(block))
			}
		}
		p.sayError(message.Get("errorMessage").Str)
	case "toolResult":
		p.result(message.Get("toolCallId").Str, textOf(content), message.Get("isError").Bool())
	case "bashExecution":
		p.command(id, "bash", message.Get("command").Str)
		p.result(id, message.Get("output").Str, message.Get("exitCode").Int() != 0)
	case "system", "custom", "hookMessage":
	default:
		p.unknown(role)
	}
}

// typedInPi undoes the expansion of /skill:NAME and of @FILE arguments, which pi puts before a prompt.
func typedInPi(text string) string {
	var typed strings.Builder
	for {
		var mention, end string
		switch {
		case strings.HasPrefix(text, `<skill name="`):
			mention, end = "/skill:", "\n</skill>"
		case strings.HasPrefix(text, `<file name="`):
			mention, end = "@", "</file>"
		default:
			return typed.String() + text
		}
		element, after, closed := strings.Cut(text, end)
		if !closed {
			return typed.String() + text
		}
		_, name, _ := strings.Cut(element, `"`)
		name, _, _ = strings.Cut(name, `"`)
		typed.WriteString(mention + name + " ")
		text = strings.TrimSpace(after)
	}
}
