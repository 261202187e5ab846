package transcript

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/has"
)

// Cline's command line, and its extension from version 4, rewrite sessions/ID/ID.messages.json.
// ID.json beside it describes the session, and each subagent has a messages file there too. Earlier
// versions kept tasks in the format that Roo Code took from them.
var clineFormat = format{
	version: 1,
	stores: func(folder string, env config.Env) []*Store {
		return []*Store{
			{Path: movedBy(env, "CLINE_SESSION_DATA_DIR", filepath.Join(folder, "sessions")), list: listCline},
			{Path: filepath.Join(folder, "tasks"), format: &rooFormat, list: listRoo},
		}
	},
	tools: map[string]tool{
		"run_commands": {each: "commands", command: "command @this"},
		"editor":       {path: "path", added: "new_text", removed: "old_text"},
		"apply_patch":  {patch: "input @this"},
	},
	injectedTags: []string{"mode_notice", "environment_details", "hook_context"},
}

func listCline(s *Store) {
	s.walk(s.Path, 1, func(path string, info fs.FileInfo) {
		folder := filepath.Dir(path)
		about := filepath.Join(folder, filepath.Base(folder)+".json")
		s.addFile(path, info, func(r *reader) error { return clineReader{r}.read(about) }).Stamp += fileStamp(about)
	}, ".messages.json")
}

type clineReader struct{ *reader }

func (c clineReader) read(aboutPath string) error {
	chat, err := c.document()
	if err != nil {
		return err
	}
	about, _ := readJSON(aboutPath) // Without it the project is unknown.
	c.ID, c.Project = chat.Get("sessionId").Str, about.Get("cwd").Str
	if session := jsonName(aboutPath); filepath.Base(c.source.Name) == session+".messages.json" {
		title := about.Get("metadata.title").Str
		c.Parent, c.Title = chat.Get("origin.parentThreadId").Str, usefulTitle(title, title != about.Get("prompt").Str)
	} else {
		c.Parent = session
	}
	c.at(about.Get("started_at").Str)
	c.onBranch(about.Get("metadata.git.branch").Str)
	for _, message := range chat.Get("messages").ForEach {
		c.atMillis(message.Get("ts").Int())
		c.blocks(message.Get("content"), func(text string) { c.text(message, text) }, c.toolResult)
	}
	return nil
}

func (c clineReader) text(message gjson.Result, text string) {
	switch shownAs := message.Get("metadata.displayRole").Str; {
	case message.Get("metadata.kind").Str == "compaction_summary":
		c.say(Summary, text)
	case shownAs == "error":
		c.sayError(text)
	case shownAs == "system" || shownAs == "status":
	case message.Get("role").Str == "user":
		c.say(Prompt, typedInCline(withoutInjected(text, c.format.injectedTags)))
	default:
		c.say(Answer, text)
	}
}

// typedInCline unwraps <user_input mode="act">TEXT</user_input> and <user_command slash="NAME">TEXT</user_command>.
func typedInCline(text string) string {
	text = strings.TrimSpace(text)
	for _, tag := range []string{"user_input", "user_command"} {
		opening, inner, _ := strings.Cut(text, ">")
		if !strings.HasPrefix(opening, "<"+tag) {
			continue
		}
		text = strings.Replace(inner, "</"+tag+">", "", 1)
		if _, name, isCommand := strings.Cut(opening, ` slash="`); isCommand {
			name, _, _ = strings.Cut(name, `"`)
			text = "/" + name + " " + text
		}
	}
	return text
}

// toolResult reads a text, or else one outcome or a list of them, which may be encoded as a text.
func (c clineReader) toolResult(result toolResult) {
	content := result.content
	if has.AnyPrefix(content.Str, `{"query":`, `{"text":`, `{"content":`) {
		content = gjson.Parse(content.Str)
	}
	var texts []string
	for _, outcome := range content.Array() {
		if !outcome.IsObject() {
			texts = append(texts, outcome.Str)
			continue
		}
		texts = append(texts, cmp.Or(textOf(argument(outcome, "result content text")), outcome.Get("error").Str))
		result.failed = result.failed || outcome.Get("success").Type == gjson.False
	}
	c.result(result.id, strings.Join(texts, "\n"), result.failed)
}
