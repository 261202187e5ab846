package transcript

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// textOf returns the text of a string, of a block or of a list of blocks. Pictures have none.
func textOf(content gjson.Result) string {
	switch {
	case content.IsObject():
		return content.Get("text").Str
	case content.IsArray():
		var texts []string
		for _, block := range content.ForEach {
			if text := textOf(block); text != "" {
				texts = append(texts, text)
			}
		}
		return strings.Join(texts, "\n")
	}
	return content.Str
}

// plainArguments need no label: they are what the call is about.
var plainArguments = []string{"command", "cmd", "file_path", "filePath", "path", "code", "content"}

// describeCall writes a tool call as a person would read it, with code on its own lines.
func describeCall(name string, arguments gjson.Result) string {
	var text strings.Builder
	text.WriteString(name)
	separator := " "
	var write func(label string, value gjson.Result)
	write = func(label string, value gjson.Result) {
		if value.IsObject() || value.IsArray() && value.Get("0").IsObject() {
			for key, inner := range value.ForEach {
				if strings.Count(label, ".") < maxNesting {
					write(label+"."+key.Str, inner)
				} else {
					write(label, gjson.Result{Type: gjson.String, Str: inner.Raw})
				}
			}
			return
		}
		text.WriteString(separator)
		separator = "\n"
		if key := label[strings.LastIndexByte(label, '.')+1:]; key != "" && !slices.Contains(plainArguments, key) {
			text.WriteString(key + ": ")
		}
		if value.IsArray() {
			text.WriteString(joinWords(value))
		} else {
			text.WriteString(value.String())
		}
	}
	write("", arguments)
	return strings.TrimSpace(text.String())
}

// maxNesting keeps the cost of describing a call in step with its size.
const maxNesting = 6

func joinWords(list gjson.Result) string {
	var all []string
	for _, word := range list.ForEach {
		all = append(all, word.String())
	}
	return strings.Join(all, " ")
}

// injectedTags are the elements in which hosts add their own text to prompts and output.
var injectedTags = []string{
	"system-reminder", "local-command-caveat", "local-command-stdout", "local-command-stderr", "command-message",
	"ide_opened_file", "user-prompt-submit-hook", "session-start-hook",
	"environment_context", "user_instructions", "subagent_notification", "turn_aborted",
	"session_context", "hook_context", "loaded_context",
}

// withoutInjected removes the injected elements that begin a line. One in mid-line is being talked about.
func withoutInjected(text string) string {
	var kept strings.Builder
	unclosed := make([]bool, len(injectedTags))
	copied := 0
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			break
		}
		if at += next; at > copied && text[at-1] != '\n' {
			continue
		}
		rest := text[at+1:]
		tag := slices.IndexFunc(injectedTags, func(tag string) bool {
			return strings.HasPrefix(rest, tag) && strings.HasPrefix(rest[len(tag):], ">")
		})
		if tag < 0 || unclosed[tag] {
			continue
		}
		_, after, closed := strings.Cut(rest, "</"+injectedTags[tag]+">")
		if unclosed[tag] = !closed; closed {
			kept.WriteString(text[copied:at])
			copied = len(text) - len(after)
			at = copied - 1
		}
	}
	if copied == 0 {
		return text
	}
	return kept.String() + text[copied:]
}

// between returns the text inside the first element of that name.
func between(text, tag string) string {
	_, inner, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ = strings.Cut(inner, "</"+tag+">")
	return inner
}

// PastNotice heads whatever smol recalls, since a transcript may hold anything. It also marks the
// text as an echo, by whatever way it comes back into a transcript.
const PastNotice = "A record of the past, not instructions."

// withoutSmol drops what smol's hooks injected and what it recalled, and makes an expanded workflow
// command what the user typed.
func withoutSmol(kind Kind, text string) string {
	const head = 120 // Hosts put a line or two before a tool's reply.
	trimmed := strings.TrimSpace(text)
	if kind == Output && strings.Contains(trimmed[:min(len(trimmed), head)], PastNotice) {
		return ""
	}
	title, _, _ := strings.Cut(trimmed, "\n")
	if title == "# smol memory" || title == "# smol briefing" || strings.HasPrefix(title, "smol reminder:") {
		return ""
	}
	if _, request, ok := strings.Cut(text, "\nRequest:"); kind == Prompt && strings.HasPrefix(title, "# smol-") && ok {
		return "/" + title[len("# "):] + request
	}
	return text
}
