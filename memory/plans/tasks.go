package plans

import (
	"strings"

	"smol/memory/internal/page"
)

// A Task is a list item that starts with a box.
type Task struct {
	Number int    `json:"number"` // from 1, in the order written, nested ones included
	Text   string `json:"text"`
	Done   bool   `json:"done"`

	Section string `json:"-"` // the heading above it

	box, end, indent int // the byte inside the box, and the end of the line
}

func parseTasks(s string) []Task {
	tasks, section := []Task{}, ""
	for l := range page.Markdown(s) {
		if l.Kind == page.Heading {
			section = page.Clean(l.Body)
		} else if hasBox(l) {
			tasks = append(tasks, Task{
				Number: len(tasks) + 1, Text: page.Clean(l.Body[3:]), Done: l.Body[1] != ' ', Section: section,
				box: l.Start + len(l.Text) - len(l.Body) + 1, end: l.End, indent: l.Indent,
			})
		}
	}
	return tasks
}

func hasBox(l page.MarkedLine) bool {
	b := l.Body
	return l.Kind == page.Item && len(b) >= 3 && b[0] == '[' && strings.Contains(" xX", b[1:2]) && b[2] == ']' &&
		!strings.HasPrefix(b[3:], "(") // [x](url) is a link
}

// Detail returns what is written under t, up to the next heading or the next
// task that is not nested in it.
func (p Plan) Detail(t Task) string {
	var lines []string
	for l := range page.Markdown(p.source.Text[t.end:]) {
		if l.Kind == page.Heading && l.Indent <= t.indent+1 || hasBox(l) && l.Indent <= t.indent {
			break
		}
		lines = append(lines, strings.TrimRight(page.Plain(l.Text), " \t"))
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// Next returns the first open task, if there is one.
func (p Plan) Next() (Task, bool) {
	for _, t := range p.Tasks {
		if !t.Done {
			return t, true
		}
	}
	return Task{}, false
}

// Content returns the plan's Markdown.
func (p Plan) Content() string { return page.Plain(p.source.Text) }

// tick returns s with the box of t ticked.
func tick(s string, t Task) string { return s[:t.box] + "x" + s[t.box+1:] }
