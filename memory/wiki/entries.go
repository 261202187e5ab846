package wiki

import (
	"strings"
	"time"

	"smol/memory/internal/page"
)

// An Entry is a list item with whatever is indented below it, or a line that a
// person wrote.
type Entry struct {
	Text    string // with its date, without its bullet
	Section string // the heading above it, unless that is the page's title

	start, end int
}

func parse(s string) []Entry {
	var entries []Entry
	var section string
	var from []int // where each entry's text starts
	open, gap, indent := false, false, 0
	for l := range page.Markdown(s) {
		switch l.Kind {
		case page.Blank:
			gap = true
			continue
		case page.Heading:
			if section = ""; strings.HasPrefix(l.Text[min(l.Indent, len(l.Text)):], "##") || len(entries) > 0 {
				section = page.Clean(l.Body)
			}
			open = false
		case page.Comment:
			open = false
		default:
			continues := l.Indent > indent+1 || l.Kind == page.Code || l.Kind == page.Prose && !gap && l.Indent > indent
			if open && continues {
				entries[len(entries)-1].end = l.End
			} else if l.Body != "" {
				entries = append(entries, Entry{Section: section, start: l.Start, end: l.End})
				from = append(from, l.Start+len(l.Text)-len(l.Body))
				open, indent = true, l.Indent
			}
		}
		gap = false
	}
	for i, e := range entries {
		entries[i].Text = page.Clean(s[from[i]:e.end])
	}
	return entries
}

// undated returns an entry without the date that it starts with.
func undated(s string) string {
	if date, rest, ok := strings.Cut(s, ":"); ok && len(date) == len(time.DateOnly) {
		if _, err := time.Parse(time.DateOnly, date); err == nil {
			return strings.TrimSpace(rest)
		}
	}
	return s
}

// key is equal for two entries that differ only in date, case, spacing and
// final punctuation.
func key(s string) string {
	return strings.TrimRight(page.Fold(undated(s)), " .,;:!?…。！？；，．।؟")
}
