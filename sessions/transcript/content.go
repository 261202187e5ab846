package transcript

import (
	"encoding/json"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/has"
	"smol/internal/notice"
)

// textOf returns the text of a string, of a block or of a list of those. Pictures have none.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return blockText(content)
	}
	var texts []string
	for _, block := range content.ForEach {
		if text := blockText(block); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func blockText(block gjson.Result) string {
	if block.IsObject() {
		return block.Get("text").Str
	}
	return block.Str
}

// decoded returns the object or list in a string of JSON. Any other value stays as it is.
func decoded(value gjson.Result) gjson.Result {
	if has.AnyPrefix(strings.TrimSpace(value.Str), "{", "[") && json.Valid([]byte(value.Str)) {
		return gjson.Parse(value.Str)
	}
	return value
}

// stringValue makes a JSON value of a text.
func stringValue(text string) gjson.Result { return gjson.Result{Type: gjson.String, Str: text} }

// between returns the text inside the first element of that name.
func between(text, tag string) string {
	_, inner, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ = strings.Cut(inner, "</"+tag+">")
	return inner
}

// unwrap returns what the user typed, which a host has put in an element among its own text. The user
// may have typed the closing tag too. A text without that element is returned whole.
func unwrap(text, tag string) string {
	_, inner, found := strings.Cut(text, "<"+tag+">")
	if !found {
		return text
	}
	if end := strings.LastIndex(inner, "</"+tag+">"); end >= 0 {
		return inner[:end]
	}
	return inner
}

// textSum stands for a text in a format's state.
func textSum(text string) uint32 { return crc32.ChecksumIEEE([]byte(strings.TrimSpace(text))) }

// commonTags are injected by many hosts, or by programs that drive any host, as Conductor does.
var commonTags = []string{"system-reminder", "system_instruction", "system-instruction"}

// withReviewComments moves what the user wrote on a diff in Conductor out of the instruction that Conductor wraps it in.
func withReviewComments(prompt string) string {
	if _, comments, found := strings.Cut(between(prompt, "system-instruction"), "\nComment #1:"); found {
		return prompt + "\n\nComment #1:" + comments
	}
	return prompt
}

// withoutInjected removes the elements with one of the tags, or of commonTags, that begin a line.
// An element in mid-line is being talked about.
func withoutInjected(text string, tags []string) string {
	var kept strings.Builder
	var unclosed []string // tags that have no end in the rest of the text
	copied := 0
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			break
		}
		at += next
		if at > copied && text[at-1] != '\n' {
			continue
		}
		tag := tagName(text[at+1:])
		if !slices.Contains(tags, tag) && !slices.Contains(commonTags, tag) || slices.Contains(unclosed, tag) {
			continue
		}
		_, after, closed := strings.Cut(text[at:], "</"+tag+">")
		if !closed {
			unclosed = append(unclosed, tag)
			continue
		}
		kept.WriteString(text[copied:at])
		copied = len(text) - len(after)
		at = copied - 1
	}
	if copied == 0 {
		return text
	}
	return kept.String() + text[copied:]
}

// tagName returns the name of the element whose opening tag text begins with, after the <.
func tagName(text string) string {
	const longest = 48
	return text[:max(0, strings.IndexAny(text[:min(len(text), longest)], "> "))]
}

// withoutSmol drops what smol's hooks injected and what it recalled, and makes an expanded workflow
// command what the user typed.
func withoutSmol(kind Kind, text string) string {
	const head = 120 // Hosts put a line or two before a tool's reply.
	if before, hint, found := strings.Cut(text, notice.Hint); found && (before == "" || strings.HasSuffix(before, "\n")) {
		_, after, _ := strings.Cut(hint, "\n")
		text = before + after
	}
	trimmed := strings.TrimSpace(text)
	if kind == Output && strings.Contains(trimmed[:min(len(trimmed), head)], notice.Past) {
		return ""
	}
	title, _, _ := strings.Cut(trimmed, "\n")
	if title == notice.Snapshot || title == notice.Briefing || strings.HasPrefix(title, notice.Reminder) {
		return ""
	}
	if kind == Prompt && strings.HasPrefix(title, notice.Command) {
		if _, request, found := strings.Cut(text, "\n"+notice.Request); found {
			return "/" + strings.TrimPrefix(title, "# ") + request
		}
	}
	return text
}
