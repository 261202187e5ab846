package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"smol/internal/text"
	"smol/memory/internal/page"
)

// Delimiter stands between two entries.
const Delimiter = "\n§\n"

// entries is a memory file while it is being edited.
type entries struct {
	page.Page
	list []page.Part
}

func parse(p page.Page) *entries { return &entries{p, split(p.Text)} }

func split(s string) []page.Part {
	var list []page.Part
	start := 0
	closeAt := func(end int) {
		raw := s[start:end]
		if clean := page.Clean(raw); clean != "" {
			start = end - len(strings.TrimLeftFunc(raw, unicode.IsSpace))
			list = append(list, page.Part{Text: clean, Start: start, End: start + len(strings.TrimSpace(raw))})
		}
	}
	for line := range page.Lines(s) {
		if isDelimiter(line) {
			closeAt(line.Start)
			start = line.End
		}
	}
	closeAt(len(s))
	return list
}

// isDelimiter takes § in UTF-8 or in Windows-1252.
func isDelimiter(line page.Line) bool {
	s := strings.TrimSpace(line.Text)
	return s == "§" || s == "\xa7"
}

func (e *entries) texts() []string {
	texts := make([]string, len(e.list))
	for i, en := range e.list {
		texts[i] = en.Text
	}
	return texts
}

// splice replaces the bytes from start to end.
func (e *entries) splice(start, end int, s string) {
	e.Text = e.Text[:start] + e.Native(s) + e.Text[end:]
	*e = *parse(e.Page)
}

func (e *entries) index(s string) int {
	s = norm.NFC.String(s)
	return slices.IndexFunc(e.list, func(en page.Part) bool { return norm.NFC.String(en.Text) == s })
}

func (e *entries) add(s string) {
	if len(e.list) == 0 {
		e.splice(0, len(e.Text), s)
		return
	}
	end := e.list[len(e.list)-1].End
	end += len(e.Text[end:]) - len(strings.TrimLeft(e.Text[end:], " \t"))
	e.splice(end, end, Delimiter+s)
}

// remove drops an entry with one of the delimiters beside it.
func (e *entries) remove(i int) {
	switch {
	case i+1 < len(e.list):
		gap := e.Text[e.list[i].End:e.list[i+1].Start]
		indent := len(gap) - len(strings.TrimRight(gap, " \t"))
		e.splice(e.list[i].Start, e.list[i+1].Start-indent, "")
	case i > 0:
		e.splice(e.list[i-1].End, e.list[i].End, "")
	default:
		e.splice(0, len(e.Text), "")
	}
}

// An Operation is one edit of a memory file.
type Operation struct {
	Action  string  `json:"action"` // add, replace or remove
	Content string  `json:"content"`
	OldText string  `json:"old_text"`
	NewText *string `json:"new_text"`
}

// An Outcome is what one Operation did. With neither text, it was a duplicate.
type Outcome struct {
	Added, Dropped string
}

func (e *entries) apply(op Operation, check func(string) error) (Outcome, error) {
	content, newText := page.Clean(op.Content), ""
	if op.NewText != nil {
		newText = *op.NewText
	}
	if op.Action == "add" {
		if content == "" {
			content = page.Clean(newText)
		}
		if content == "" {
			return Outcome{}, errors.New("add needs content; nothing was changed")
		}
		if e.index(content) >= 0 {
			return Outcome{}, nil
		}
		if err := admit(content, check); err != nil {
			return Outcome{}, err
		}
		e.add(content)
		return Outcome{Added: content}, nil
	}
	if strings.TrimSpace(op.OldText) == "" {
		return Outcome{}, fmt.Errorf("%s needs old_text, a part of the entry; nothing was changed", op.Action)
	}
	i, err := page.Pick(e.texts(), op.OldText)
	if err != nil {
		return Outcome{}, err
	}
	old := e.list[i].Text
	switch {
	case op.Action == "remove":
		e.remove(i)
		return Outcome{Dropped: old}, nil
	case content != "" && newText != "" && content != page.Clean(newText):
		return Outcome{}, errors.New("replace takes content (the whole new entry) or new_text (for old_text alone), not both; nothing was changed")
	case content != "" && newText == "":
		return e.replace(i, content, Outcome{content, old}, check)
	case op.NewText == nil:
		return Outcome{}, errors.New("replace needs content (the whole new entry) or new_text (for old_text alone); nothing was changed")
	}
	// Editing the entry's own bytes keeps a person's spacing in the rest of it.
	raw := e.Text[e.list[i].Start:e.list[i].End]
	if content, err = substitute(raw, op.OldText, newText); err != nil {
		return Outcome{}, err
	}
	if check(old) != nil {
		// What a person wrote by hand must not stop the entry from being mended.
		whole := check
		check = func(string) error { return whole(newText) }
	}
	return e.replace(i, content, Outcome{page.Clean(newText), page.Clean(op.OldText)}, check)
}

func (e *entries) replace(i int, raw string, done Outcome, check func(string) error) (Outcome, error) {
	content := page.Clean(raw)
	if content == e.list[i].Text {
		return Outcome{}, nil
	}
	if twin := e.index(content); content == "" || twin >= 0 && twin != i {
		done = Outcome{Dropped: e.list[i].Text}
		e.remove(i)
		return done, nil
	}
	if err := admit(content, check); err != nil {
		return Outcome{}, err
	}
	e.splice(e.list[i].Start, e.list[i].End, raw)
	return done, nil
}

// substitute changes the one place in an entry that holds part.
func substitute(entry, part, by string) (string, error) {
	if !strings.Contains(entry, part) {
		entry, part = norm.NFC.String(page.Clean(entry)), norm.NFC.String(page.Clean(part))
	}
	if n := strings.Count(entry, part); n != 1 {
		return "", fmt.Errorf("new_text needs old_text to be in the entry exactly once, letter for letter, but it is there %d times; nothing was changed. The entry is:\n%s", n, text.Clip(page.Clean(entry), DefaultLimit))
	}
	return strings.TrimSpace(strings.Replace(entry, part, by, 1)), nil
}

func admit(content string, check func(string) error) error {
	for line := range page.Lines(content) {
		if isDelimiter(line) {
			return errors.New("a line of just § separates entries, so an entry cannot hold one; nothing was changed. Add each entry on its own, or use operations")
		}
	}
	return check(content)
}
