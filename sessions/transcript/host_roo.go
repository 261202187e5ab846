package transcript

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"smol/internal/config"
	"smol/internal/has"
	"smol/internal/host"
)

// Roo Code, and the extensions of Cline before version 4 and of Kilo Code before version 7, rewrite
// tasks/ID/api_conversation_history.json in each editor. Older tasks have a call as XML in the answer,
// and its result as a text in the user's role.
var rooFormat = format{
	version: 1,
	stores: func(folder string, env config.Env) []*Store {
		if env.Home == "" {
			return []*Store{{Path: filepath.Join(folder, "tasks"), list: listRoo}}
		}
		return storesAt(env, "tasks", listRoo, host.RooCLIFolder) // The host's own folder is among its extension's.
	},
	tools: map[string]tool{
		"execute_command":    {command: "command", folder: "cwd"},
		"write_to_file":      {path: "path absolutePath", added: "content"},
		"insert_content":     {path: "path", added: "content"},
		"apply_diff":         {path: "path", blocks: "diff"},
		"replace_in_file":    {path: "path absolutePath", blocks: "diff"},
		"apply_patch":        {patch: "patch input"},
		"edit":               rooEdit,
		"edit_file":          rooEdit,
		"search_replace":     rooEdit,
		"search_and_replace": rooEdit,
		"delete_file":        {deleted: "path"},
		"use_mcp_tool":       {relay: relay{server: "server_name", tool: "tool_name", arguments: "arguments"}},
	},
	injectedTags: []string{
		"environment_details", "file_content", "folder_content", "url_content", "final_file_content", "workspace_diagnostics",
		"explicit_instructions", "hook_context", "notice",
	},
}

var rooEdit = tool{
	path: "file_path path target_file", each: "operations", added: "new_string replace code_edit", removed: "old_string search",
}

// rooSpeech lists the tools through which the model talks to the user, with the argument that holds its words.
var rooSpeech = map[string]string{
	"attempt_completion": "result", "ask_followup_question": "question", "plan_mode_respond": "response", "act_mode_respond": "response",
}

// extensionStores returns the stores that an extension has in each editor.
func extensionStores(extension string, env config.Env) []*Store {
	stores := storesAt(env, filepath.Join("globalStorage", extension, "tasks"), listRoo, host.EditorFolders...)
	for _, store := range stores {
		store.format = &rooFormat
	}
	return stores
}

func listRoo(s *Store) {
	for _, task := range s.subfolders(s.Path) {
		path := filepath.Join(task, "api_conversation_history.json")
		if info, found := s.regularFile(path); found {
			s.addFile(path, info, func(r *reader) error { return (&rooReader{reader: r}).read(task) })
		}
	}
}

type rooReader struct {
	*reader
	made    int       // how many calls there were
	open    []rooCall // the last answer's calls that have no result yet
	awaited *rooCall  // the call whose result is the next text
}

type rooCall struct{ id, name string }

var (
	rooFolderPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^# Current Work(?:ing|space) Directory \(((?:/|\w:).*)\) Files`)
	})
	rooCallPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<(execute_command|read_file|write_to_file|replace_in_file|apply_diff|insert_content|search_and_replace|` +
			`edit_file|delete_file|search_files|list_files|list_code_definition_names|codebase_search|browser_action|web_fetch|` +
			`use_mcp_tool|access_mcp_resource|fetch_instructions|ask_followup_question|attempt_completion|plan_mode_respond|` +
			`switch_mode|new_task|update_todo_list|run_slash_command)>\s*<`)
	})
	rooResultPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[\w+(?:\]| (?s:.*?)\]) Result:`) })
	rooTypedPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^<(user_message|task|feedback|answer)>`) })
)

func (o *rooReader) read(folder string) error {
	messages, err := o.document()
	if err != nil {
		return err
	}
	o.describe(o.describeTask(folder, messages))
	for _, message := range messages.ForEach {
		o.atMillis(message.Get("ts").Int())
		switch content := message.Get("content"); {
		case message.Get("isTruncationMarker").Bool():
		case message.Get("isSummary").Bool():
			o.say(Summary, withoutInjected(textOf(content), o.format.injectedTags))
		case message.Get("type").Str == "reasoning":
			o.say(Reasoning, cmp.Or(message.Get("text").Str, textOf(message.Get("summary"))))
		case message.Get("role").Str == "user":
			o.blocks(content, o.userText, func(result toolResult) { o.toolResult(o.take(result.id), textOf(result.content), result.failed) })
		default:
			o.say(Reasoning, message.Get("reasoning_content").Str)
			o.answer(content)
		}
	}
	return nil
}

// describeTask looks for the project in Roo Code's file beside the task, in Cline's list of tasks, and in what the model was told.
func (o *rooReader) describeTask(folder string, messages gjson.Result) header {
	id := filepath.Base(folder)
	about, _ := readJSON(filepath.Join(folder, "history_item.json")) // Only Roo Code writes it.
	task := header{id: id, parent: about.Get("parentTaskId").Str, project: about.Get("workspace").Str}
	if o.source.Store.Host.Resume != "" {
		task = task.inEditor()
	}
	if found := rooFolderPattern().FindStringSubmatch(textOf(messages.Get("0.content"))); found != nil {
		keepFirst(&task.project, found[1])
	}
	if task.project == "" {
		tasks, _ := readJSON(filepath.Join(folder, "..", "..", "state", "taskHistory.json"))
		task.project = tasks.Get(fmt.Sprintf("#(id==%q).cwdOnTaskInitialization", id)).Str
	}
	return task
}

func (o *rooReader) answer(content gjson.Result) {
	o.open, o.awaited = nil, nil
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "tool_use":
			o.toolCall(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		case "thinking", "reasoning":
			o.say(Reasoning, argument(block, "thinking text").Str)
		default:
			o.answerText(blockText(block))
		}
	}
}

func (o *rooReader) answerText(text string) {
	if before, rest, found := strings.Cut(text, "<thinking>"); found && strings.TrimSpace(before) == "" {
		reasoning, after, _ := strings.Cut(rest, "</thinking>")
		o.say(Reasoning, reasoning)
		text = after
	}
	text, _, _ = strings.Cut(text, "[Response interrupted by ")
	for {
		at := rooCallPattern().FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		o.say(Answer, text[:at[0]])
		name := text[at[2]:at[3]]
		body, rest, _ := strings.Cut(text[at[3]+1:], "</"+name+">")
		o.toolCall("", name, xmlArguments(body))
		text = rest
	}
	if text != "Failure: I did not provide a response." {
		o.say(Answer, text)
	}
}

// xmlArguments turns <name>value</name>… into an object. Values are not escaped, so it is no real XML.
func xmlArguments(body string) gjson.Result {
	const mostArguments = 32
	arguments := "{}"
	for range mostArguments {
		_, element, _ := strings.Cut(body, "<")
		name := tagName(element)
		end := strings.LastIndex(element, "</"+name+">")
		if name == "" || end <= len(name) {
			break
		}
		arguments, _ = sjson.Set(arguments, gjson.Escape(name), strings.Trim(element[len(name)+1:end], "\n"))
		body = element[end+1:]
	}
	return gjson.Parse(arguments)
}

func (o *rooReader) toolCall(id, name string, arguments gjson.Result) {
	o.made++
	id = cmp.Or(id, fmt.Sprint("call-", o.made))
	o.open = append(o.open, rooCall{id, name})
	if words, isSpeech := rooSpeech[name]; isSpeech {
		o.say(Answer, arguments.Get(words).Str)
		return
	}
	if files := arguments.Get("args").Str; name == "apply_diff" && files != "" { // several files in one call
		files = strings.NewReplacer("<content>", "\n", "</content>", "\n", "<![CDATA[", "\n", "]]>", "\n").Replace(files)
		for _, file := range strings.Split(files, "<file>")[1:] {
			for _, edit := range replacements(file) {
				edit.Value = between(file, "path")
				o.edit(id, name, edit)
			}
		}
		return
	}
	withoutChecklist, _ := sjson.Delete(arguments.Raw, "task_progress") // Cline has every call repeat it.
	o.call(id, name, gjson.Parse(withoutChecklist))
}

// take returns the open call with that id, or else the oldest.
func (o *rooReader) take(id string) rooCall {
	if len(o.open) == 0 {
		return rooCall{id: id}
	}
	at := max(0, slices.IndexFunc(o.open, func(call rooCall) bool { return call.id == id }))
	call := o.open[at]
	o.open = slices.Delete(o.open, at, at+1)
	return call
}

// userText reads a text in the user's role. One that is no result and has none of the user's tags is the host's.
func (o *rooReader) userText(text string) {
	if call := o.awaited; call != nil {
		o.awaited = nil
		o.toolResult(*call, text, false)
		return
	}
	heading := rooResultPattern().FindString(text)
	switch {
	case heading == "" && !strings.HasPrefix(text, "[read_file for "): // That is a file which the user mentioned.
		o.typed(text)
	case heading == strings.TrimSpace(text):
		call := o.take("")
		o.awaited = &call
	case heading != "":
		o.toolResult(o.take(""), text[len(heading):], false)
	}
}

// typed reads what the user typed, if the text has that.
func (o *rooReader) typed(text string) {
	text = strings.TrimSpace(withoutInjected(text, o.format.injectedTags))
	if found := rooTypedPattern().FindStringSubmatchIndex(text); found != nil {
		o.say(Prompt, unwrap(text[found[0]:], text[found[2]:found[3]]))
	}
}

// rooFailures begin the results that report a failure, in one version or another.
var rooFailures = []string{
	"Command failed with exit code", "The tool execution failed", "The user denied this operation", "Error executing ",
	"Unable to apply diff", "<error_details>", `{"status":"error"`, `{"status":"denied"`,
}

func (o *rooReader) toolResult(call rooCall, text string, failed bool) {
	text = strings.TrimSpace(strings.TrimPrefix(text, rooResultPattern().FindString(text)))
	if _, isSpeech := rooSpeech[call.name]; isSpeech {
		o.typed(text)
		return
	}
	opening, _, _ := strings.Cut(text, "\n")
	failed = failed || has.AnyPrefix(text, rooFailures...) || strings.Contains(opening, "Command execution was not successful")
	switch {
	case has.AnyPrefix(text, `{"status":"denied"`, `{"status":"approved"`):
		status, rest, _ := strings.Cut(text, "\n")
		o.result(call.id, cmp.Or(strings.TrimSpace(rest), "The user "+gjson.Get(status, "status").Str+" this operation."), failed)
		o.say(Prompt, gjson.Get(status, "feedback").Str)
	case has.AnyPrefix(text, "The user denied", "The user approved", "Command is still running") && rooTypedPattern().MatchString(text):
		at := rooTypedPattern().FindStringIndex(text)[0]
		o.result(call.id, text[:at], failed)
		o.typed(text[at:])
	default:
		text, _, _ = strings.Cut(text, "\n\nHere is the full, updated content of the file") // Instructions follow it.
		o.result(call.id, text, failed)
	}
}
