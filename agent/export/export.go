// Package export writes a conversation out for other people: without its
// secrets, and without the system prompt, which holds the user's memory.
package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/internal/secrets"
	"smol/internal/text"
)

// Document is a conversation that is fit to be shown.
type Document struct {
	header  history.Header
	entries history.Branch
}

// New redacts a session's current branch. known are keys that may not look like any.
func New(log *history.Log, known []string) (*Document, error) {
	d := &Document{header: log.Header}
	d.header.Parent = ""
	var parent *string
	for _, e := range log.Branch() {
		if e.Is(history.System) {
			continue
		}
		public := *e
		if public.Parent, parent = parent, &e.ID; e.Message != nil {
			// Images and signatures cannot be searched for secrets.
			public.Message = new(*e.Message)
			public.Message.Content = slices.DeleteFunc(slices.Clone(e.Message.Content), func(b history.Block) bool { return b.Type == history.BlockImage })
			for i := range public.Message.Content {
				public.Message.Content[i].Signature = ""
			}
		}
		var redacted history.Entry
		if err := json.Unmarshal([]byte(secrets.Redact(string(history.Line(public)), known...)), &redacted); err != nil {
			return nil, fmt.Errorf("message %s cannot be redacted: %w", e.ID, err)
		}
		d.entries = append(d.entries, &redacted)
	}
	return d, nil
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
			for _, b := range m.Content {
				switch {
				case b.Thinking != "":
					all = append(all, part{Label: "Thinking", Text: b.Thinking})
				case b.Text != "":
					all = append(all, part{Who: "Agent", Text: b.Text})
				case b.Type == history.BlockCall:
					result := d.entries[i+1:].ResultOf(b)
					var arguments bytes.Buffer
					_ = json.Indent(&arguments, b.Arguments, "", "  ") // it was just decoded
					body := strings.TrimSpace(arguments.String() + "\n\n" + result.Content.Text() + "\n\n" + result.Details.Diff)
					all = append(all, part{Label: b.Name + " " + b.Title(), Text: body, Failed: result.IsError})
				}
			}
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
		fence := "```"
		for strings.Contains(p.Text, fence) {
			fence += fence
		}
		out = fmt.Appendf(out, "\n<details><summary>%s</summary>\n\n%s\n%s\n%[2]s\n\n</details>\n", html.EscapeString(text.OneLine(p.Label)), fence, p.Text)
	}
	return out
}
