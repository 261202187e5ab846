package transcript

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// claudeResults is the folder, beside a session's subagents, that holds its long outputs.
const claudeResults = "tool-results"

func listClaude(s *Store) {
	s.walk(filepath.Join(s.Path, "projects"), 5, func(path string, info fs.FileInfo) { s.addFile(path, info, readClaude) }, ".jsonl")
}

func readClaude(r *reader) error {
	folder := strings.TrimSuffix(r.source.Name, ".jsonl")
	id, parent := filepath.Base(folder), ""
	if session, _, ok := strings.Cut(filepath.ToSlash(folder[len(r.source.Store.Path):]), "/subagents/"); ok {
		folder = filepath.Join(r.source.Store.Path, session)
		parent = filepath.Base(folder)
	}
	return r.lines(func(record gjson.Result) {
		if r.ID == "" {
			r.ID, r.Parent = id, parent
		}
		if r.Parent == "" && strings.HasPrefix(id, "agent-") { // Older versions kept subagents beside their session.
			keepFirst(&r.Parent, record.Get("sessionId").Str)
		}
		r.claudeRecord(record, folder)
	}, nil)
}

// A claudeRow is what matters of a record.
type claudeRow struct {
	kind, time    string
	content       gjson.Result
	meta, summary bool
}

// parseClaudeRow stops as soon as it knows enough, since the bulk of a record repeats its message.
func (r *reader) parseClaudeRow(record gjson.Result) (row claudeRow) {
	isResult := false
	for key, value := range record.ForEach {
		switch key.Str {
		case "type":
			if row.kind = value.Str; row.kind != "user" && row.kind != "assistant" {
				return row
			}
		case "message":
			row.content = value.Get("content")
			isResult = strings.Contains(row.content.Raw[:min(len(row.content.Raw), 100)], `"tool_result"`)
		case "timestamp":
			row.time = value.Str
		case "cwd":
			keepFirst(&r.Project, value.Str)
		case "gitBranch":
			r.onBranch(value.Str)
		case "isMeta":
			row.meta = value.Bool()
		case "isCompactSummary":
			row.summary = value.Bool()
		}
		if isResult && row.kind != "" && row.time != "" && r.Project != "" {
			break
		}
	}
	return row
}

func (r *reader) claudeRecord(record gjson.Result, folder string) {
	switch row := r.parseClaudeRow(record); row.kind {
	case "user", "assistant":
		r.at(row.time)
		if row.meta {
			return
		}
		if row.content.Type == gjson.String {
			r.claudeText(row, row.content.Str)
			return
		}
		for _, block := range row.content.ForEach {
			r.claudeBlock(row, block, folder)
		}
	case "custom-title":
		r.Title = strings.Clone(record.Get("customTitle").Str)
	case "ai-title":
		keepFirst(&r.Title, record.Get("aiTitle").Str)
	case "summary":
		keepFirst(&r.Title, record.Get("summary").Str)
	case "attachment": // A prompt typed while the model works is kept only here.
		if queued := record.Get("attachment"); queued.Get("type").Str == "queued_command" && queued.Get("commandMode").Str != "task-notification" {
			r.claudeText(claudeRow{kind: "user"}, textOf(queued.Get("prompt")))
		}
	case "system", "progress", "file-history-snapshot", "queue-operation", "last-prompt", "call-started", "tools-used",
		"api-request", "api-request-blob", "api-request-shape", "api-request-route", "cost-state", "mode", "atis-latch",
		"pr-link", "agent-name", "permission-mode":
	default:
		r.unknown(row.kind)
	}
}

func (r *reader) claudeBlock(row claudeRow, block gjson.Result, folder string) {
	switch kind := block.Get("type").Str; kind {
	case "text":
		r.claudeText(row, block.Get("text").Str)
	case "thinking":
		r.say(Reasoning, block.Get("thinking").Str)
	case "tool_use", "server_tool_use":
		r.call(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
	case "tool_result":
		var id, output string
		var failed bool
		for key, value := range block.ForEach {
			switch key.Str {
			case "tool_use_id":
				id = value.Str
			case "content":
				output = textOf(value)
			case "is_error":
				failed = value.Bool()
			}
		}
		if strings.HasPrefix(output, "<persisted-output>") {
			_, path, _ := strings.Cut(output, "saved to: ")
			path, _, _ = strings.Cut(path, "\n")
			output = savedOutput(filepath.Join(folder, claudeResults), path, output)
		}
		r.result(id, output, failed)
	case "image", "document", "redacted_thinking":
	default:
		r.unknown(kind)
	}
}

func (r *reader) claudeText(row claudeRow, text string) {
	switch {
	case row.kind == "assistant":
		r.say(Answer, text)
	case row.summary:
		r.say(Summary, text)
	case strings.HasPrefix(text, "<command-"):
		if typed := between(text, "command-args"); typed != "" {
			r.say(Prompt, between(text, "command-name")+" "+typed)
		}
	case strings.HasPrefix(text, "<bash-stdout>"):
		r.say(Output, between(text, "bash-stdout")+"\n"+between(text, "bash-stderr"))
	case strings.HasPrefix(text, "<bash-input>"):
		r.say(Prompt, "! "+between(text, "bash-input"))
	case strings.HasPrefix(text, "<task-notification>"):
		r.say(Output, text)
	case !strings.HasPrefix(text, "<local-command-") && !strings.HasPrefix(text, "[Request interrupted by user"):
		r.say(Prompt, text)
	}
}
