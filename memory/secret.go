package memory

import (
	"errors"
	"slices"
	"strings"

	"smol/internal/secrets"
	"smol/memory/internal/page"
)

// A model edits entries that it sees redacted. The checks in this file keep it from writing
// the mark over a secret, and from removing the words by which a secret is recognised.

var (
	errWritesMark = errors.New("the file has a secret where you see " + secrets.Mark + ", and writing that back would erase it; " +
		"nothing was changed. Change another part with old_text and new_text, or word the entry without it")
	errDisturbsSecret = errors.New("that would uncover or alter the secret where you see " + secrets.Mark + "; nothing was changed. " +
		"Change a part further from it, or pass the whole entry as content, worded without it")
)

// writesMark reports whether any operation would write a mark that may stand for a secret in the file.
func (e entries) writesMark(ops []Operation) bool {
	hasMark := func(op Operation) bool {
		return strings.Contains(op.Content, secrets.Mark) || op.NewText != nil && strings.Contains(*op.NewText, secrets.Mark)
	}
	return slices.ContainsFunc(ops, hasMark) && !slices.Equal(e.shown(), e.texts())
}

// edit is substitute for entry i. The result, once redacted, is what the same edit makes of the entry as it is shown.
func (e entries) edit(i int, part, by string) (string, error) {
	shown := e.redact(e.Parts[i].Text)
	if shown == e.Parts[i].Text {
		return substitute(e.Raw(i), part, by) // Editing the entry's own bytes keeps a person's spacing in the rest of it.
	}
	expected, err := substitute(shown, part, by)
	dropsSecrets := strings.Count(part, secrets.Mark) == strings.Count(shown, secrets.Mark)
	if err != nil || dropsSecrets {
		return expected, err
	}
	edited, err := substitute(e.Raw(i), part, by)
	if err != nil || e.redact(page.Clean(edited)) != page.Clean(expected) {
		return "", errDisturbsSecret
	}
	return edited, nil
}
