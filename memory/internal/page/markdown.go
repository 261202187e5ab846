package page

import (
	"iter"
	"strings"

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
	Line
	Kind   Kind
	Indent int    // in columns
	Body   string // the end of Text, after the indent and an Item's or Heading's marker
}

// Markdown yields the lines of s with their kinds. It knows just enough to tell
// a list item from one that is only quoted in code or commented out.
func Markdown(s string) iter.Seq[MarkedLine] {
	return func(yield func(MarkedLine) bool) {
		fence, inComment := "", false
		for line := range Lines(s) {
			l := MarkedLine{Line: line, Body: strings.TrimLeft(line.Text, spaces)}
			indent := line.Text[:len(line.Text)-len(l.Body)]
			l.Indent = text.Len(indent) + 3*strings.Count(indent, "\t")
			switch {
			case fence != "":
				l.Kind = Code
				if strings.HasPrefix(l.Body, fence) && strings.TrimRight(l.Body, fence[:1]+" \t") == "" {
					fence = ""
				}
			case inComment || strings.HasPrefix(l.Body, "<!--"):
				l.Kind, inComment = Comment, !strings.Contains(l.Body, "-->")
			default:
				if fence = opensFence(l.Body); fence != "" {
					l.Kind = Code
				} else {
					l.Kind, l.Body = classify(l.Body)
				}
			}
			if !yield(l) {
				return
			}
		}
	}
}

// opensFence returns the fence that s starts with, if any.
func opensFence(s string) string {
	if !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
		return ""
	}
	info := strings.TrimLeft(s, s[:1])
	if s[0] == '`' && strings.Contains(info, "`") {
		return "" // inline code
	}
	return s[:len(s)-len(info)]
}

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
		if after := strings.TrimLeft(s, "0123456789"); after != s && after != "" && (after[0] == '.' || after[0] == ')') {
			rest = after[1:]
		}
	}
	if body = strings.TrimLeft(rest, spaces); body == rest && rest != "" {
		return Prose, s
	}
	return kind, body
}
