package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/text"
)

// A moment is a point in a history: a command fails, a prompt is sent, or a session ends.
type moment struct {
	time  string    // in RFC 3339, which sorts
	event arguments // for the hook
	ended string    // the path of the transcript
}

// replay sends each failure and prompt of a history to the hook, when the archive holds only the sessions
// that had ended by then. It prints every hint, to be judged. All sessions are moved into one project.
func replay(b *bench, smol, from string) error {
	moments, err := readMoments(from)
	if err != nil {
		return err
	}
	home, project, err := b.workplace()
	if err != nil {
		return err
	}
	sent, hinted := map[any]int{}, map[any]int{}
	isIndexed := true
	table("Session", "Command", "Output or prompt", "Hint")
	for _, m := range moments {
		if m.ended != "" {
			isIndexed = false
			if err := moveTranscript(m.ended, home, project); err != nil {
				return err
			}
			continue
		}
		if !isIndexed {
			isIndexed = true
			if _, err := timeCommand(command(home, project, smol, "sessions", "index")); err != nil {
				return err
			}
		}
		hook := command(home, project, smol, "context", "--hook", "claude")
		event, _ := json.Marshal(m.event)
		hook.Stdin = bytes.NewReader(event)
		reply, err := timeCommand(hook)
		if err != nil {
			return err
		}
		sent[m.event["hook_event_name"]]++
		if _, hint, found := strings.Cut(gjson.Get(reply.output, "hookSpecificOutput.additionalContext").Str, "smol hint"); found {
			hinted[m.event["hook_event_name"]]++
			cell := func(path string, length int) string {
				return text.Clip(text.OneLine(gjson.GetBytes(event, path).Str), length)
			}
			row(cell("session_id", 9), cell("tool_input.command", 100), cell("error", 400)+cell("prompt", 400), hint)
		}
	}
	table("Event", "Sent", "With a hint")
	for _, name := range []string{"PostToolUseFailure", "UserPromptSubmit"} {
		row(name, sent[name], hinted[name])
	}
	return nil
}

func readMoments(home string) (moments []moment, err error) {
	names, err := fs.Glob(os.DirFS(home), ".claude/projects/*/*.jsonl")
	for _, name := range names {
		path := filepath.Join(home, name)
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		moments = append(moments, momentsOf(path, string(data))...)
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Compare(a.time, b.time) })
	return moments, err
}

func momentsOf(path, transcript string) (moments []moment) {
	session := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	commands := map[string]string{}
	var now string
	for line := range strings.Lines(transcript) {
		record := gjson.Parse(line)
		now = max(now, record.Get("timestamp").Str)
		content := record.Get("message.content")
		if record.Get("type").Str == "user" && content.Type == gjson.String && !record.Get("isMeta").Bool() {
			event := arguments{"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": content.Str}
			moments = append(moments, moment{time: now, event: event})
		}
		for _, block := range content.Array() {
			if block.Get("name").Str == "Bash" {
				commands[block.Get("id").Str] = block.Get("input.command").Str
			}
			if command := commands[block.Get("tool_use_id").Str]; command != "" && block.Get("is_error").Bool() {
				moments = append(moments, moment{time: now, event: arguments{
					"hook_event_name": "PostToolUseFailure", "session_id": session,
					"tool_input": arguments{"command": command}, "error": block.Get("content").String(),
				}})
			}
		}
	}
	return append(moments, moment{time: now, ended: path})
}

// moveTranscript copies a transcript into a home, as if it had been recorded in the project.
func moveTranscript(path, home, project string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var moved strings.Builder
	for line := range strings.Lines(string(data)) {
		if folder := gjson.Get(line, "cwd"); folder.Exists() {
			line = line[:folder.Index] + string(quoted(project)) + line[folder.Index+len(folder.Raw):]
		}
		moved.WriteString(line)
	}
	return createFile(filepath.Join(home, ".claude", "projects", "shop", filepath.Base(path)), moved.String())
}
