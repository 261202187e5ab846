package wiki

import (
	"slices"
	"strings"
	"time"

	"smol/memory/internal/page"
)

// An Entry is a list item with whatever is indented below it, or a line that a
// person wrote.
type Entry struct {
	Text    string // with its date, without its bullet
	Section string // the heading above it, unless that is the page's title
	// HasSecret says that the page has a secret where Text or Section has a mark.
	HasSecret bool

	start, end int
}

func parse(s string) []Entry {
	var entries []Entry
	var section string
	var textStarts []int
	inEntry, afterBlank := false, false
	indent := 0 // of the entry being read
	for l := range page.Markdown(s) {
		switch l.Kind {
		case page.Blank:
		case page.Heading:
			section = page.Clean(l.Body)
			if len(entries) == 0 && !strings.HasPrefix(strings.TrimSpace(l.Text), "##") {
				section = "" // the page's title
			}
			inEntry = false
		case page.Comment:
			inEntry = false
		default:
			continues := l.Indent > indent+1 || l.Kind == page.Code || l.Kind == page.Prose && !afterBlank && l.Indent > indent
			if inEntry && continues {
				entries[len(entries)-1].end = l.End
			} else if l.Body != "" {
				entries = append(entries, Entry{Section: section, start: l.Start, end: l.End})
				textStarts = append(textStarts, l.Start+len(l.Text)-len(l.Body))
				inEntry, indent = true, l.Indent
			}
		}
		afterBlank = l.Kind == page.Blank
	}
	for i, e := range entries {
		entries[i].Text = page.Clean(s[textStarts[i]:e.end])
	}
	return entries
}

// Undated returns an entry without the date that it starts with.
func Undated(s string) string {
	if date, rest, ok := strings.Cut(s, ":"); ok && len(date) == len(time.DateOnly) {
		if _, err := time.Parse(time.DateOnly, date); err == nil {
			return strings.TrimSpace(rest)
		}
	}
	return s
}

// finalPunctuation ends a sentence, in several scripts.
const finalPunctuation = ".,;:!?…。！？；，．।؟"

// sameAs returns a test for the entries that differ from entry only in date,
// spacing, final punctuation and the letter case of their prose.
func sameAs(entry string) func(Entry) bool {
	prose := func(s string) string { return strings.TrimRight(page.Fold(Undated(s)), " "+finalPunctuation) }
	wanted := prose(entry)
	return func(other Entry) bool {
		return prose(other.Text) == wanted && slices.Equal(literals(other.Text), literals(entry))
	}
}

// literals returns the words of s in which every character counts: code in
// backticks, flags such as -D, and the paths . and ..
func literals(s string) (found []string) {
	inCode := false
	for word := range strings.FieldsSeq(s) {
		switch {
		case word == "." || word == "..":
			found = append(found, word)
		case inCode || word[0] == '-' || strings.Contains(word, "`"):
			found = append(found, strings.TrimRight(word, finalPunctuation))
		}
		if strings.Count(word, "`")%2 == 1 {
			inCode = !inCode
		}
	}
	return found
}
