package transcript

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

func listPi(s *Store) {
	s.walk(s.Path, 4, func(path string, info fs.FileInfo) {
		s.addFile(path, info, func(r *reader) error { return r.lines(r.piEntry, nil) })
	}, ".jsonl")
}

// piEntry reads versions 1 to 3. Entries form a tree; reading them in file order keeps every branch.
func (r *reader) piEntry(entry gjson.Result) {
	r.at(entry.Get("timestamp").Str)
	switch kind := entry.Get("type").Str; kind {
	case "session":
		keepFirst(&r.ID, entry.Get("id").Str)
		keepFirst(&r.Project, entry.Get("cwd").Str)
		// A fork names a parent too, but only a subagent lies in a folder named <time>_<parent's id>.
		folder := filepath.Base(filepath.Dir(r.source.Name))
		if _, parent, ok := strings.Cut(folder, "_"); ok && entry.Get("parentSession").Exists() && folder[0] >= '0' && folder[0] <= '9' {
			r.Parent = parent
		}
	case "message":
		r.piMessage(entry.Get("message"))
	case "compaction":
		r.say(Summary, entry.Get("summary").Str)
	case "branch_summary":
		r.say(Answer, entry.Get("summary").Str)
	case "session_info":
		r.Title = strings.Clone(entry.Get("name").Str)
	case "custom_message", "custom", "model_change", "thinking_level_change", "label", "usage", "context_edit":
	default:
		r.unknown(kind)
	}
}

func (r *reader) piMessage(message gjson.Result) {
	switch role, content := message.Get("role").Str, message.Get("content"); role {
	case "user":
		r.say(Prompt, textOf(content))
	case "assistant":
		for _, block := range content.ForEach {
			switch block.Get("type").Str {
			case "thinking":
				r.say(Reasoning, block.Get("thinking").Str)
			case "toolCall":
				r.call(block.Get("id").Str, block.Get("name").Str, block.Get("arguments"))
			default:
				r.say(Answer, textOf(block))
			}
		}
		r.add(Message{Kind: Output, Text: message.Get("errorMessage").Str, Failed: true})
	case "toolResult":
		r.result(message.Get("toolCallId").Str, textOf(content), message.Get("isError").Bool())
	case "bashExecution":
		r.call(role, "bash", message.Get("command"))
		r.result(role, message.Get("output").Str, message.Get("exitCode").Int() != 0)
	case "system", "custom", "hookMessage":
	default:
		r.unknown(role)
	}
}
