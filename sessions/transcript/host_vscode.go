package transcript

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/has"
	"smol/internal/host"
	"smol/internal/pathname"
)

// VS Code keeps each chat in workspaceStorage/HASH/chatSessions: as ID.json, or as ID.jsonl, a log of
// changes to that document. Its state.vscdb holds credentials, and is never opened.
var vscodeFormat = format{
	version: 1,
	stores: func(folder string, env config.Env) []*Store {
		return append(storesAt(env, "", listVSCode, host.VSCodeFolders[1:]...), &Store{Path: folder, list: listVSCode})
	},
	tools: map[string]tool{
		"run_in_terminal":              {command: "command"},
		"create_file":                  {path: "filePath", added: "content"},
		"insert_edit_into_file":        {path: "filePath", added: "code"},
		"edit_notebook_file":           {path: "filePath", added: "newCode"},
		"replace_string_in_file":       {path: "filePath", added: "newString", removed: "oldString"},
		"multi_replace_string_in_file": {each: "replacements", path: "filePath", added: "newString", removed: "oldString"},
		"apply_patch":                  {patch: "input"},
	},
	// Newer versions keep 400 chats of a workspace, and older ones as few as this.
	retention: func(string) Retention { return Retention{MaxCount: 25} },
}

func listVSCode(s *Store) {
	add := func(folder, workspace string) {
		s.walk(folder, 0, func(path string, info fs.FileInfo) {
			s.addFile(path, info, func(r *reader) error { return vscodeReader{r}.read(workspace) })
		}, ".json", ".jsonl")
	}
	for _, workspace := range s.subfolders(filepath.Join(s.Path, "workspaceStorage")) {
		add(filepath.Join(workspace, "chatSessions"), workspace)
	}
	add(filepath.Join(s.Path, "globalStorage", "emptyWindowChatSessions"), "")
}

// workspaceFolder returns the project for which VS Code, or a fork of it, has a folder in
// workspaceStorage. Of a workspace with several folders, it is the first.
func workspaceFolder(storage string) string {
	if storage == "" {
		return ""
	}
	about, _ := readJSON(filepath.Join(storage, "workspace.json")) // Without it the project is unknown.
	file := localPath(about.Get("workspace").Str)
	if file == "" {
		return localPath(about.Get("folder").Str)
	}
	beside, _ := pathname.Split(file)
	var workspace struct{ Folders []struct{ Path, URI string } }
	if !readSettings(file, &workspace) || len(workspace.Folders) == 0 {
		return beside
	}
	return resolve(beside, cmp.Or(workspace.Folders[0].Path, localPath(workspace.Folders[0].URI)))
}

// uriPath returns the path in one of VS Code's URIs, which it stores as an object.
func uriPath(uri gjson.Result) string {
	if path := uri.Get("fsPath").Str; path != "" && uri.Get("scheme").Str != "vscode-remote" {
		return path
	}
	return pathname.OfURI(uri.Get("path").Str)
}

type vscodeReader struct{ *reader }

func (v vscodeReader) read(workspace string) (err error) {
	var chat gjson.Result
	var broken bool
	if strings.HasSuffix(v.source.Name, ".jsonl") {
		chat, broken, err = replayChanges(v.source.Name)
	} else {
		chat, err = readJSON(v.source.Name)
	}
	if err != nil {
		return err
	}
	name := filepath.Base(v.source.Name)
	session := header{
		id: strings.TrimSuffix(name, filepath.Ext(name)), project: workspaceFolder(workspace),
		title: argument(chat, "customTitle computedTitle").Str,
	}
	err = v.items(session, chat.Get("requests"), "timestamp", v.request)
	v.Broken = broken
	return err
}

// request reads one turn. Its response is what the screen showed. Once Copilot's agent has finished,
// the result tells the same again with each call's arguments and output.
func (v vscodeReader) request(request gjson.Result) {
	switch text := argument(request, "message.text message").Str; {
	case request.Get("isSystemInitiated").Bool(): // such as the news that a command in the background has ended
		v.say(Output, text)
	case request.Get("confirmation").Str == "": // That is a click on a button.
		v.say(Prompt, text)
	}
	shown, result := request.Get("response").Array(), request.Get("result")
	rounds := result.Get("metadata.toolCallRounds").Array()
	if slices.ContainsFunc(rounds, func(round gjson.Result) bool { return round.Get("toolCalls.0").Exists() }) {
		v.rounds(rounds, result.Get("metadata.toolCallResults").Map(), shown)
	} else {
		v.parts(shown)
	}
	v.say(Summary, result.Get("metadata.summary.text").Str)
	if problem := result.Get("errorDetails.message").Str; problem != "Canceled" {
		v.sayError(problem)
	}
}

// vscodeFailures begin the output of a call that failed.
var vscodeFailures = []string{"ERROR", "Applying patch failed", "String replacement failed", "The user chose to skip the tool call"}

func (v vscodeReader) rounds(rounds []gjson.Result, results map[string]gjson.Result, shown []gjson.Result) {
	failed := map[string]bool{}
	delegated := map[string][]gjson.Result{} // what only the screen showed of a subagent, by the call that started it
	subagent := ""
	for _, part := range shown {
		failed[part.Get("toolCallId").Str] = shownAsFailed(part)
		if part.Get("kind").Str != "textEditGroup" { // An edit belongs to the part before it.
			subagent = part.Get("subAgentInvocationId").Str
		}
		if subagent != "" {
			delegated[subagent] = append(delegated[subagent], part)
		}
	}
	for _, round := range rounds {
		v.atMillis(round.Get("timestamp").Int())
		v.say(Reasoning, textOf(round.Get("thinking.text")))
		v.say(Answer, round.Get("response").Str)
		for _, call := range round.Get("toolCalls").ForEach {
			id := call.Get("id").Str
			shownID, _, _ := strings.Cut(id, "__vscode-")
			v.call(id, call.Get("name").Str, decoded(call.Get("arguments")))
			v.parts(delegated[shownID])
			var output strings.Builder
			for _, part := range results[id].Get("content").ForEach {
				writePromptText(&output, part.Get("value"), 0)
				output.WriteString("\n")
			}
			text := output.String()
			v.result(id, text, failed[shownID] || has.AnyPrefix(text, vscodeFailures...) || strings.Contains(text, "\nCommand exited with code "))
		}
	}
}

// writePromptText writes the text of a string, or of the tree of elements in which Copilot builds a tool's output.
func writePromptText(out *strings.Builder, node gjson.Result, depth int) {
	const deepest = 24
	if !node.IsObject() {
		out.WriteString(node.Str)
		return
	}
	if node.Get("lineBreakBefore").Bool() && !strings.HasSuffix(out.String(), "\n") {
		out.WriteString("\n")
	}
	out.WriteString(node.Get("text").Str)
	if depth < deepest {
		for _, child := range argument(node, "node children").Array() {
			writePromptText(out, child, depth+1)
		}
	}
}

func shownAsFailed(part gjson.Result) bool {
	return part.Get("toolSpecificData.terminalCommandState.exitCode").Int() != 0 || part.Get("resultDetails.isError").Bool()
}

// parts reads a response as the screen showed it. There are many more kinds of part, for progress and buttons.
func (v vscodeReader) parts(parts []gjson.Result) {
	var answer strings.Builder
	finishAnswer := func() {
		if strings.Trim(answer.String(), "`\n ") != "" { // Each edit stands in an empty code block.
			v.say(Answer, strings.TrimSuffix(strings.TrimPrefix(answer.String(), "\n````\n"), "\n````\n"))
		}
		answer.Reset()
	}
	for _, part := range parts {
		switch part.Get("kind").Str {
		case "", "markdownContent", "markdownVuln":
			answer.WriteString(argument(part, "value content.value").Str)
		case "inlineReference":
			file := pathname.Base(argument(part, "inlineReference.path inlineReference.uri.path").Str)
			answer.WriteString(cmp.Or(argument(part, "name inlineReference.name").Str, file))
		case "thinking":
			finishAnswer()
			v.say(Reasoning, textOf(part.Get("value")))
		case "toolInvocationSerialized":
			finishAnswer()
			v.shownCall(part)
		case "textEditGroup":
			finishAnswer()
			var added []string
			for _, batch := range part.Get("edits").ForEach {
				added = append(added, listItems(batch.Get("#.text"))...)
			}
			v.edit("", "edit", Ref{Kind: FileWritten, Value: uriPath(part.Get("uri")), Added: strings.Join(added, "")})
		}
	}
	finishAnswer()
}

func (v vscodeReader) shownCall(part gjson.Result) {
	id, name := part.Get("toolCallId").Str, part.Get("toolId").Str
	details := part.Get("toolSpecificData")
	if line := argument(details, "commandLine.userEdited commandLine.original command").Str; line != "" {
		v.command(id, "run_in_terminal", line)
	} else {
		const arguments = "toolSpecificData.rawInput resultDetails.input toolSpecificData.input invocationMessage.value invocationMessage"
		v.call(id, name, decoded(argument(part, arguments)))
	}
	output := argument(details, "terminalCommandOutput.text output result").Str
	v.result(id, cmp.Or(output, textOf(part.Get("resultDetails.output.#(isText==true)#.value"))), shownAsFailed(part))
}
