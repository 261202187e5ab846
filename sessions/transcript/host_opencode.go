package transcript

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/has"
	"smol/internal/pathname"
)

// opencodeFormat is that of opencode and its forks, whose database is NAME.db unless a variable
// names another. This file reads their messages. The stores that hold those are the database
// (host_opencode_database.go) and, before version 1.2, a tree of files (host_opencode_files.go).
func opencodeFormat(name, variable string) *format {
	stores := func(folder string, env config.Env) (stores []*Store) {
		for _, path := range opencodeDatabases(folder, name, env.Vars[variable]) {
			stores = append(stores, &Store{Path: path, list: func(s *Store) { listOpencodeDatabase(s, folder) }})
		}
		return append(stores, &Store{Path: filepath.Join(folder, "storage"), Leftover: true, list: listOpencodeFiles})
	}
	return &format{version: 1, stores: stores, tools: opencodeTools, injectedTags: []string{"environment_details"}}
}

var opencodeTools = map[string]tool{
	"bash":        {command: "command", folder: "workdir"},
	"shell":       {command: "command", folder: "workdir"},
	"edit":        {path: "path filePath", added: "newString", removed: "oldString"},
	"multiedit":   {path: "filePath", each: "edits", added: "newString", removed: "oldString"},
	"write":       {path: "path filePath", added: "content"},
	"patch":       {patch: "patchText"},
	"apply_patch": {patch: "patchText"},
}

// opencodeDatabases returns the database in use, and those of other release channels.
func opencodeDatabases(folder, name, chosen string) []string {
	inUse := filepath.Join(folder, cmp.Or(chosen, name+".db"))
	if filepath.IsAbs(chosen) {
		inUse = filepath.Clean(chosen)
	}
	paths := []string{inUse}
	new(Store).walk(folder, 0, func(path string, info fs.FileInfo) {
		if strings.HasPrefix(info.Name(), name) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}, ".db")
	return paths
}

// activeSessions is how many of the latest sessions have their messages looked at for changes. opencode
// updates messages in place, and touches the session only when a turn begins and ends.
const activeSessions = 8

// opencodeTitle returns a session's title, unless it is the one that every session begins with.
func opencodeTitle(title string) string {
	if has.AnyPrefix(title, "New session - ", "Child session - ") {
		return ""
	}
	return title
}

// untilUndone leaves out the messages that a session's revert field marks as undone. opencode
// deletes them with the next prompt, and clears the field if the user redoes them first.
func untilUndone(rows []row, revert gjson.Result) []row {
	first := revert.Get("messageID").Str
	if at := slices.IndexFunc(rows, func(row row) bool { return row.id == first }); at >= 0 && !revert.Get("partID").Exists() {
		return rows[:at]
	}
	return rows
}

type opencodeReader struct {
	*reader
	dataFolder string
}

// part reads a part of a message of version 1.
func (o opencodeReader) part(message, part gjson.Result) {
	switch kind := part.Get("type").Str; kind {
	case "text":
		switch text := part.Get("text").Str; {
		case part.Get("synthetic").Bool() || part.Get("ignored").Bool(): // from opencode or a plugin
		case message.Get("role").Str == "user":
			o.prompt(text)
		case message.Get("summary").Type == gjson.True:
			o.say(Summary, text)
		default:
			o.say(Answer, text)
		}
	case "reasoning":
		o.say(Reasoning, part.Get("text").Str)
	case "subtask":
		o.say(Prompt, part.Get("prompt").Str)
	case "tool":
		o.tool(part.Get("callID").Str, part.Get("tool").Str, part.Get("state"))
	case "step-start", "step-finish", "patch", "snapshot", "compaction", "retry", "file", "agent":
	default:
		o.unknown(kind)
	}
}

// failure reads the error that ended an answer of version 1, unless the user stopped it.
func (o opencodeReader) failure(message gjson.Result) {
	if failure := message.Get("error"); failure.Get("name").Str != "MessageAbortedError" {
		o.sayError(failure.Get("data.message").Str)
	}
}

// message reads a message of version 2. While an answer streams, its content is in parts.
func (o opencodeReader) message(kind string, message gjson.Result, parts []gjson.Result) {
	switch kind {
	case "user":
		o.prompt(strings.TrimPrefix(message.Get("text").Str, "You are a subagent spawned by another session.\n"))
	case "assistant":
		if len(parts) == 0 {
			parts = message.Get("content").Array()
		}
		for _, part := range parts {
			o.content(part)
		}
		if failure := message.Get("error"); failure.Get("type").Str != "aborted" {
			o.sayError(failure.Get("message").Str)
		}
	case "compaction":
		if message.Get("status").Str == "completed" {
			o.say(Summary, cmp.Or(message.Get("summary").Str, "Compacted."))
		}
	case "shell": // a command that the user typed
		id := message.Get("shellID").Str
		o.command(id, "shell", message.Get("command").Str)
		o.result(id, message.Get("output.output").Str, message.Get("exit").Int() != 0)
	case "synthetic":
		// The report of a command or subagent that ran in the background is kept only here.
		if text := message.Get("text").Str; has.AnyPrefix(text, "<shell ", "<subagent ") {
			o.add(Message{Kind: Output, Text: text, Failed: message.Get("metadata.exit").Int() != 0})
		}
	case "system", "skill", "idle", "agent-switched", "model-switched", "location-switched":
	default:
		o.unknown(kind)
	}
}

func (o opencodeReader) content(item gjson.Result) {
	switch kind := item.Get("type").Str; kind {
	case "text":
		o.say(Answer, item.Get("text").Str)
	case "reasoning":
		o.say(Reasoning, item.Get("text").Str)
	case "tool":
		o.tool(item.Get("id").Str, item.Get("name").Str, item.Get("state"))
	default:
		o.unknown(kind)
	}
}

func (o opencodeReader) prompt(text string) {
	// `opencode run` puts an argument that has spaces in quotes, and escapes only the quotes inside it.
	if inner, quoted := strings.CutPrefix(strings.TrimSpace(text), `"`); quoted && strings.HasSuffix(inner, `"`) {
		inner = strings.TrimSuffix(inner, `"`)
		if strings.Count(inner, `"`) == strings.Count(inner, `\"`) {
			text = strings.ReplaceAll(inner, `\"`, `"`)
		}
	}
	o.say(Prompt, text)
}

// tool reads a call and its result, in either version.
func (o opencodeReader) tool(id, name string, state gjson.Result) {
	o.call(id, name, state.Get("input"))
	status, details := state.Get("status").Str, state.Get("metadata")
	if status != "completed" && status != "error" {
		return
	}
	output := o.wholeOutput(cmp.Or(state.Get("output").Str, textOf(state.Get("content"))), details.Get("outputPath").Str)
	failure := argument(state, "error.message error").Str
	o.result(id, output+"\n"+failure, status == "error" || details.Get("exit").Int() != 0)
}

// wholeOutput returns the output that opencode saved in a file, if it cut the one in the message.
// Version 1 names the file in a field, and version 2 in the text.
func (o opencodeReader) wholeOutput(output, saved string) string {
	const marker = "; full output saved to "
	if at := strings.LastIndex(output, marker); saved == "" && at >= 0 {
		saved, _, _ = strings.Cut(output[at+len(marker):], "]")
	}
	if saved == "" {
		return output
	}
	dir := path.Dir(pathname.Slashed(saved))
	if path.Base(path.Dir(dir)) == "shell" { // shell/PROJECT/NAME.out
		return savedOutput(filepath.Join(o.dataFolder, "shell", path.Base(dir)), saved, output)
	}
	return savedOutput(filepath.Join(o.dataFolder, "tool-output"), saved, output)
}
