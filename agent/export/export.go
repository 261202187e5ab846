// Package export writes a conversation out for other people: without its
// secrets, and without the system prompt, which holds the user's memory.
package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"strings"

	"smol/agent/history"
	"smol/internal/markdown"
	"smol/internal/secrets"
	"smol/internal/text"
)

// Document is a conversation that is fit to be shown.
type Document struct {
	header  history.Header
	entries history.Branch
}

// New redacts a session's current branch.
func New(log *history.Log, redactor secrets.Redactor) (*Document, error) {
	d := &Document{header: log.Header}
	d.header.Parent = ""
	var parent *string
	for _, e := range log.Branch() {
		if e.Is(history.System) || e.Type == history.TypeMark {
			continue
		}
		line := redactor.Redact(string(history.Line(withoutOpaque(*e))))
		var redacted history.Entry
		if err := json.Unmarshal([]byte(line), &redacted); err != nil {
			return nil, fmt.Errorf("message %s cannot be redacted: %w", e.ID, err)
		}
		redacted.Parent = parent
		d.entries = append(d.entries, &redacted)
		parent = &e.ID
	}
	return d, nil
}

// withoutOpaque drops images, signatures and checksums, which cannot be searched for secrets.
func withoutOpaque(e history.Entry) history.Entry {
	if e.Message == nil {
		return e
	}
	message := *e.Message
	message.Content, message.Details.File = nil, history.View{}
	for _, block := range e.Message.Content {
		block.Signature = ""
		if block.Type != history.BlockImage {
			message.Content = append(message.Content, block)
		}
	}
	e.Message = &message
	return e
}

// JSONL is the conversation in the format of a session file.
func (d *Document) JSONL() []byte {
	out := history.Line(d.header)
	for _, e := range d.entries {
		out = append(out, history.Line(e)...)
	}
	return out
}

// A part is something said, or with a Label something that folds away.
type part struct {
	Who, Label, Text string
	Failed           bool
}

func (d *Document) parts() (all []part) {
	for i, e := range d.entries {
		switch m := e.Message; {
		case e.Type == history.TypeCompaction:
			all = append(all, part{Label: "Summary of the above", Text: e.Summary})
		case e.Display:
			all = append(all, part{Who: "Agent", Text: e.Content.Text()})
		case e.Is(history.User):
			all = append(all, part{Who: "User", Text: m.Shown()})
		case e.Is(history.Shell):
			all = append(all, part{Label: "!" + m.Command, Text: m.Output, Failed: m.ExitCode != 0})
		case e.Is(history.Assistant):
			all = append(all, replyParts(*m, d.entries[i+1:])...)
		}
	}
	return all
}

// replyParts is a reply, with the results of its calls from among the later entries.
func replyParts(reply history.Message, later history.Branch) (all []part) {
	for _, block := range reply.Content {
		switch {
		case block.Thinking != "":
			all = append(all, part{Label: "Thinking", Text: block.Thinking})
		case block.Text != "":
			all = append(all, part{Who: "Agent", Text: block.Text})
		case block.Type == history.BlockCall:
			result := later.ResultOf(block)
			var arguments bytes.Buffer
			_ = json.Indent(&arguments, block.Arguments, "", "  ") // They were just decoded.
			body := strings.TrimSpace(arguments.String() + "\n\n" + result.Content.Text() + "\n\n" + result.Details.Diff)
			all = append(all, part{Label: block.Name + " " + block.Title(), Text: body, Failed: result.IsError})
		}
	}
	return all
}

// Markdown is the conversation for a page such as a gist.
func (d *Document) Markdown() []byte {
	out := fmt.Appendf(nil, "# %s\n", html.EscapeString(d.entries.Title()))
	for _, p := range d.parts() {
		if p.Label == "" {
			out = fmt.Appendf(out, "\n### %s\n\n%s\n", p.Who, p.Text)
			continue
		}
		summary := html.EscapeString(text.OneLine(p.Label))
		out = fmt.Appendf(out, "\n<details><summary>%s</summary>\n\n%s\n\n</details>\n", summary, markdown.CodeBlock("", p.Text))
	}
	return out
}
