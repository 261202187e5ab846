package memory

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"smol/internal/text"
	"smol/memory/internal/page"
)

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

const replaceTakes = "content (the whole new entry) or new_text (for old_text alone)"

func (e entries) applyAll(ops []Operation, f File, check func(string) error) ([]Outcome, error) {
	if e.writesMark(ops) {
		return nil, errWritesMark
	}
	outcomes := make([]Outcome, len(ops))
	for i, op := range ops {
		outcome, err := e.apply(op, check)
		if err != nil && len(ops) > 1 {
			err = fmt.Errorf("operation %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		outcomes[i] = outcome
		// Each operation parses the whole text, so a list that only piles it up is stopped early.
		if len(ops) > 1 && len(e.Text) > 32*max(f.Limit, f.Used) {
			return nil, errors.New("these operations add many times the limit; nothing was saved. Keep only a few short facts")
		}
	}
	return outcomes, nil
}

func (e entries) apply(op Operation, check func(string) error) (Outcome, error) {
	content := page.Clean(op.Content)
	newText := ""
	if op.NewText != nil {
		newText = text.LF(*op.NewText)
	}
	if op.Action == "add" {
		return e.add(cmp.Or(content, page.Clean(newText)), check)
	}
	if strings.TrimSpace(op.OldText) == "" {
		return Outcome{}, fmt.Errorf("%s needs old_text, a part of the entry; nothing was changed", op.Action)
	}
	i, err := page.Pick(e.shown(), op.OldText)
	if err != nil {
		return Outcome{}, err
	}
	old := e.redact(e.Parts[i].Text)
	switch {
	case op.Action == "remove":
		e.Remove(i)
		return Outcome{Dropped: old}, nil
	case content != "" && newText != "" && content != page.Clean(newText):
		return Outcome{}, errors.New("replace takes " + replaceTakes + ", not both; nothing was changed")
	case content != "" && newText == "":
		return e.replace(i, content, Outcome{content, old}, check)
	case op.NewText == nil:
		return Outcome{}, errors.New("replace needs " + replaceTakes + "; nothing was changed")
	}
	edited, err := e.edit(i, op.OldText, newText)
	if err != nil {
		return Outcome{}, fmt.Errorf("%w. The entry is:\n%s", err, text.Clip(old, DefaultLimit))
	}
	checkEdited := check
	if check(e.Parts[i].Text) != nil { // what a person wrote by hand must not stop the entry from being corrected
		checkEdited = func(string) error { return check(newText) }
	}
	return e.replace(i, edited, Outcome{page.Clean(newText), page.Clean(op.OldText)}, checkEdited)
}

func (e entries) add(content string, check func(string) error) (Outcome, error) {
	if content == "" {
		return Outcome{}, errors.New("add needs content; nothing was changed")
	}
	if e.index(content) >= 0 {
		return Outcome{}, nil
	}
	if err := checkEntry(content, check); err != nil {
		return Outcome{}, err
	}
	e.Insert(len(e.Parts), content)
	return Outcome{Added: content}, nil
}

// replace makes raw the text of entry i and returns done, unless that empties or repeats an entry.
func (e entries) replace(i int, raw string, done Outcome, check func(string) error) (Outcome, error) {
	content, old := page.Clean(raw), e.Parts[i].Text
	if content == old {
		return Outcome{}, nil
	}
	if twin := e.index(content); content == "" || twin >= 0 && twin != i {
		e.Remove(i)
		return Outcome{Dropped: e.redact(old)}, nil
	}
	if err := checkEntry(content, check); err != nil {
		return Outcome{}, err
	}
	e.Replace(i, raw)
	return done, nil
}

// substitute changes the one place in an entry that holds part.
func substitute(entry, part, by string) (string, error) {
	// Cleaning would lose the bytes that are not UTF-8.
	if !strings.Contains(entry, part) && utf8.ValidString(entry) {
		entry = norm.NFC.String(page.Clean(entry))
		part = norm.NFC.String(page.Clean(part))
	}
	if n := strings.Count(entry, part); n != 1 {
		return "", fmt.Errorf("new_text needs old_text to be in the entry exactly once, letter for letter, but it is there %d times; "+
			"nothing was changed", n)
	}
	return strings.TrimSpace(strings.Replace(entry, part, by, 1)), nil
}

func checkEntry(content string, check func(string) error) error {
	for line := range text.Lines(content) {
		if isDelimiter(line) {
			return errors.New("a line of just § separates entries, so an entry cannot hold one; nothing was changed. " +
				"Add each entry on its own, or use operations")
		}
	}
	return check(content)
}
