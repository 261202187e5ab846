package workspace

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"smol/internal/safefile"
	"smol/internal/textfile"
)

// Change is a new text for a file, not yet written.
type Change struct {
	Path          string // from the workspace's root, with slashes and with links resolved
	Before, After string // as text
	Old, New      []byte // as on disk; Old is nil if there is no file yet
	AffectsGit    bool   // it could change what git runs

	file safefile.File
}

// Diff is the change as a unified diff.
func (c Change) Diff() string { return udiff.Unified("a/"+c.Path, "b/"+c.Path, c.Before, c.After) }

// Write proposes content as a file's whole text. The file keeps its line ends, its encoding and its byte-order mark.
func (w *Workspace) Write(path, content string) (Change, error) {
	return w.propose(path, func(old textfile.File, _ bool) (string, error) {
		// A model is shown U+FFFD for each byte that is not UTF-8.
		if !utf8.ValidString(old.Text) && strings.ContainsRune(strings.ToValidUTF8(content, ""), utf8.RuneError) {
			return "", fmt.Errorf("%s is not UTF-8, and this would lose the characters that you cannot see; "+
				"nothing was written. Edit around them", path)
		}
		if old.Text != "" {
			content = strings.TrimPrefix(content, "\uFEFF") // The file's own mark is kept, if it has one.
		}
		return withLineEndsOf(old.Text, content), nil
	})
}

// Edit proposes to replace old literally, once or everywhere. Line ends do not count in the match, and are kept.
func (w *Workspace) Edit(path, old, with string, all bool) (Change, error) {
	return w.propose(path, func(file textfile.File, exists bool) (string, error) {
		switch {
		case !exists:
			return "", fmt.Errorf("%s does not exist; use write to create it", path)
		case strings.ContainsRune(file.Text, 0):
			return "", fmt.Errorf("%s is binary, which edit would damage; nothing was changed", path)
		}
		return replace(file.Text, withLF(old), with, all)
	})
}

func (w *Workspace) propose(path string, edit func(old textfile.File, exists bool) (string, error)) (c Change, err error) {
	if c.file, err = w.locate(path); err != nil {
		return c, err
	}
	c.Path = w.nameOf(c.file.Path)
	// Letter case is ignored, as by the file systems of macOS and Windows.
	if slices.Contains(strings.Split(strings.ToLower(c.Path), "/"), ".git") {
		return c, fmt.Errorf("%s is git's own, and the file tools leave it alone. A change there needs approval: use bash, unsandboxed", c.Path)
	}
	c.AffectsGit = slices.ContainsFunc(w.git.paths(), func(guarded string) bool {
		return inside(strings.ToLower(c.file.Path), strings.ToLower(guarded))
	})
	if c.Old, err = c.file.Read(); err != nil {
		return c, err
	}
	old := textfile.Parse(c.Old)
	c.Before = old.Text
	if c.After, err = edit(old, c.Old != nil); err != nil {
		return c, err
	}
	if c.New, err = old.Encode(c.After); err != nil {
		return c, fmt.Errorf("%s: %w", c.Path, err)
	}
	return c, nil
}

// Apply writes a change, unless the file has changed since it was proposed.
func (w *Workspace) Apply(ctx context.Context, c Change) error {
	return w.files.Edit(ctx, c.file, func(old []byte) ([]byte, error) {
		if !bytes.Equal(old, c.Old) {
			return nil, fmt.Errorf("%s changed meanwhile; nothing was written. Read it again", c.Path)
		}
		return c.New, nil
	})
}

// Rewrite replaces a file's bytes by what edit makes of them. A nil slice stands for no file, both ways.
func (w *Workspace) Rewrite(ctx context.Context, path string, edit func(old []byte) ([]byte, error)) error {
	file, err := w.locate(path)
	if err != nil {
		return err
	}
	return w.files.Edit(ctx, file, edit)
}
