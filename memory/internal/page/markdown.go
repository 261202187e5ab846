package page

import (
	"iter"
	"strings"

	"smol/internal/markdown"
	"smol/internal/text"
)

// spaces includes the no-break space of text that was copied from a web page.
const spaces = " \t\u00a0"

// Kind is the part that a line plays in Markdown.
type Kind int

// The kinds of lines. Code includes its fences.
const (
	Prose Kind = iota
	Blank
	Heading
	Item
	Code
	Comment
)

// A MarkedLine is a line of Markdown.
type MarkedLine struct {
	text.Line
	Kind   Kind
	Indent int    // in columns
	Body   string // the end of Text, after the indent and an Item's or Heading's marker
}

// Markdown yields the lines of s with their kinds. It knows just enough to tell
// a list item from one that is only quoted in code or commented out.
func Markdown(s string) iter.Seq[MarkedLine] {
	return func(yield func(MarkedLine) bool) {
		var fences markdown.FenceScanner
		inComment := false
		for line := range text.Lines(s) {
			l := MarkedLine{Line: line, Body: strings.TrimLeft(line.Text, spaces)}
			indent := line.Text[:len(line.Text)-len(l.Body)]
			l.Indent = text.Len(indent) + 3*strings.Count(indent, "\t")
			switch {
			case inComment || !fences.Open() && strings.HasPrefix(l.Body, "<!--"):
				l.Kind = Comment
				inComment = !strings.Contains(l.Body, "-->")
			case fences.Scan(l.Body) != markdown.Outside:
				l.Kind = Code
			default:
				l.Kind, l.Body = classify(l.Body)
			}
			if !yield(l) {
				return
			}
		}
	}
}

// classify returns the kind of a line outside code and comments, and its text after any marker.
func classify(s string) (kind Kind, body string) {
	if strings.TrimSpace(s) == "" {
		return Blank, ""
	}
	kind, rest := Item, s
	switch s[0] {
	case '#':
		kind, rest = Heading, strings.TrimLeft(s, "#")
	case '-', '*', '+':
		rest = s[1:]
	default:
		after := strings.TrimLeft(s, "0123456789")
		if after != s && after != "" && (after[0] == '.' || after[0] == ')') {
			rest = after[1:]
		}
	}
	body = strings.TrimLeft(rest, spaces)
	if body == rest && rest != "" { // no space follows the marker
		return Prose, s
	}
	return kind, body
}
