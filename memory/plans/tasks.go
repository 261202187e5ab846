package plans

import (
	"strings"
	"time"
	"unicode"

	"smol/memory/internal/page"
)

// A Task is a list item that starts with a box.
type Task struct {
	Number int    `json:"number"` // from 1, in the order written, nested ones included
	Text   string `json:"text"`
	Done   bool   `json:"done"`

	Section string `json:"-"` // the heading above it

	box    int // where the inside of the box starts
	end    int // where the line ends
	indent int // in columns

}

func parseTasks(s string) []Task {
	tasks, section := []Task{}, ""
	for l := range page.Markdown(s) {
		if l.Kind == page.Heading {
			section = page.Clean(l.Body)
		} else if mark := boxMark(l); mark != "" {
			tasks = append(tasks, Task{
				Number:  len(tasks) + 1,
				Text:    page.Clean(l.Body[len(mark)+len("[]"):]),
				Done:    strings.EqualFold(mark, "x"),
				Section: section,
				box:     l.Start + len(l.Text) - len(l.Body) + 1,
				end:     l.End,
				indent:  l.Indent,
			})
		}
	}
	return tasks
}

// boxMark returns what is inside a task's box, or "" if l is no task. Text
// copied from a web page has no-break spaces, and [x](url) is a link.
func boxMark(l page.MarkedLine) string {
	inside, rest, closed := strings.Cut(l.Body, "]")
	if l.Kind != page.Item || !closed || strings.HasPrefix(rest, "(") {
		return ""
	}
	switch inside {
	case "[ ", "[\u00a0", "[x", "[X":
		return inside[1:]
	}
	return ""
}

// Detail returns what is written under t, up to the next heading or the next
// task that is not nested in it.
func (p Plan) Detail(t Task) string {
	var lines []string
	for l := range page.Markdown(p.source.Text[t.end:]) {
		if l.Kind == page.Heading && l.Indent <= t.indent+1 || boxMark(l) != "" && l.Indent <= t.indent {
			break
		}
		lines = append(lines, strings.TrimRight(page.Plain(l.Text), " \t"))
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// Next returns the first open task, if there is one.
func (p Plan) Next() (Task, bool) {
	for _, t := range p.Tasks {
		if !t.Done && !p.Closed {
			return t, true
		}
	}
	return Task{}, false
}

// Content returns the plan's Markdown.
func (p Plan) Content() string { return page.Plain(p.source.Text) }

// tick returns s with the box of t ticked.
func tick(s string, t Task) string {
	return s[:t.box] + "x" + s[t.box+strings.IndexByte(s[t.box:], ']'):]
}

// withNote returns the plan's text with a note as the last item nested in t, unless t has that note.
func (p Plan) withNote(t Task, note string) string {
	s := p.source.Text
	end, inCode := t.end, false
	for l := range page.Markdown(s[t.end:]) {
		if l.Kind == page.Blank {
			continue
		}
		if l.Indent <= t.indent && (l.Kind != page.Code || !inCode) {
			break
		}
		if strings.TrimSpace(l.Body) == "Note: "+note {
			return s
		}
		end = t.end + l.End
		inCode = l.Kind == page.Code
	}
	// The note starts in the column of the task's box.
	bullet := s[strings.LastIndexAny(s[:t.box], "\r\n")+1 : t.box-1]
	margin := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return r
		}
		return ' '
	}, bullet)
	return s[:end] + p.source.Native(lineEndFor(s[:end])+margin+"- Note: "+note+"\n") + s[end:]
}

// lineEndFor returns the line end that s lacks, if it lacks one.
func lineEndFor(s string) string {
	if strings.HasSuffix(s, "\n") || strings.HasSuffix(s, "\r") {
		return ""
	}
	return "\n"
}

// closedPrefix and a date begin the line that closes a plan.
const closedPrefix = "> Closed "

func isClosed(s string) bool {
	if !strings.Contains(s, closedPrefix) {
		return false
	}
	for l := range page.Markdown(s) {
		if rest, ok := strings.CutPrefix(l.Text, closedPrefix); ok && l.Kind == page.Prose {
			if _, err := time.Parse(time.DateOnly, rest[:min(len(rest), len(time.DateOnly))]); err == nil {
				return true
			}
		}
	}
	return false
}
