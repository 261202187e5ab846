package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"smol/internal/safefile"
)

// locate finds a path under the workspace, or under one of the other folders.
// The check here gives the message; os.Root, inside safefile, gives the guarantee.
func (w *Workspace) locate(path string, others ...string) (safefile.File, error) {
	env := w.env
	env.Dir = w.Root
	if !exists(env.Expand(path)) && exists(env.Expand(strings.TrimPrefix(path, "@"))) {
		path = strings.TrimPrefix(path, "@") // as the user's editor marked it
	}
	real := resolve(env.Expand(path))
	for _, folder := range others {
		if folder = resolve(folder); inside(real, folder) {
			return safefile.File{Path: real, Root: folder}, nil
		}
	}
	switch {
	case !inside(real, w.Root):
		return safefile.File{}, fmt.Errorf("%s is outside the workspace %s, and the file tools stay inside it", path, w.Root)
	case w.isHidden(real):
		return safefile.File{}, fmt.Errorf("%s is in a place for credentials, which the file tools leave alone", path)
	}
	return safefile.File{Path: real, Root: w.Root}, nil
}

// Read returns a file of the workspace, or of one of the other folders. For a folder it returns a listing.
func (w *Workspace) Read(path string, others ...string) ([]byte, error) {
	file, err := w.locate(path, others...)
	if err != nil {
		return nil, err
	}
	data, err := file.Read()
	if err == nil && data == nil {
		return nil, fmt.Errorf("%s does not exist", path)
	}
	if err == nil || !isDir(file.Path) {
		return data, err
	}
	entries, err := file.List()
	for _, entry := range entries {
		if data = append(data, entry.Name()...); entry.IsDir() {
			data = append(data, '/')
		}
		data = append(data, '\n')
	}
	return data, err
}

// Change is a new text for a file, not yet written.
type Change struct {
	Path          string // from the workspace's root, with slashes and with links resolved
	Before, After string
	AffectsGit    bool // it could change what git runs

	file safefile.File
}

// Diff is the change as a unified diff.
func (c Change) Diff() string { return udiff.Unified("a/"+c.Path, "b/"+c.Path, c.Before, c.After) }

func (w *Workspace) propose(path string, edit func(old []byte) (string, error)) (c Change, err error) {
	if c.file, err = w.locate(path); err != nil {
		return c, err
	}
	rel, _ := filepath.Rel(w.Root, c.file.Path) // it lies inside
	c.Path = filepath.ToSlash(rel)
	// Letter case is ignored, as by the file systems of macOS and Windows.
	if slices.Contains(strings.Split(strings.ToLower(c.Path), "/"), ".git") {
		return c, fmt.Errorf("%s is git's own, and the file tools leave it alone. A change there needs approval: use bash, unsandboxed", c.Path)
	}
	c.AffectsGit = slices.ContainsFunc(w.git.paths(), func(git string) bool { return inside(strings.ToLower(c.file.Path), strings.ToLower(git)) })
	old, err := c.file.Read()
	if err != nil {
		return c, err
	}
	c.Before = string(old)
	c.After, err = edit(old)
	return c, err
}

// Write proposes content as a file's whole text. A file that has CRLF line ends or a byte-order mark keeps them.
func (w *Workspace) Write(path, content string) (Change, error) {
	return w.propose(path, func(old []byte) (string, error) {
		const mark = "\uFEFF"
		if bytes.HasPrefix(old, []byte(mark)) {
			content = mark + strings.TrimPrefix(content, mark)
		}
		return endLike(string(old), content), nil
	})
}

// Edit proposes to replace old literally, once or everywhere. Line ends do not count in the match, and are kept.
func (w *Workspace) Edit(path, old, with string, all bool) (Change, error) {
	return w.propose(path, func(data []byte) (string, error) {
		switch {
		case data == nil:
			return "", fmt.Errorf("%s does not exist; use write to create it", path)
		case bytes.IndexByte(data, 0) >= 0:
			return "", fmt.Errorf("%s is binary or UTF-16, which edit would damage; nothing was changed", path)
		}
		return replace(string(data), unix(old), with, all)
	})
}

func replace(content, old, with string, all bool) (string, error) {
	flat := unix(content)
	switch count := strings.Count(flat, old); {
	case old == "":
		return "", errors.New("old_string is empty; give the text to replace")
	case count == 0:
		return "", errors.New("old_string is not in the file; nothing was changed. Read the file and copy the text exactly, without the line numbers")
	case count > 1 && !all:
		return "", fmt.Errorf("old_string occurs %d times; nothing was changed. Add lines around it, or set replace_all", count)
	}
	// take consumes as much of the real text as makes n bytes of the flat one.
	rest := content
	take := func(n int) (taken string) {
		end := 0
		for ; n > 0; n, end = n-1, end+1 {
			if strings.HasPrefix(rest[end:], "\r\n") {
				end++
			}
		}
		taken, rest = rest[:end], rest[end:]
		return taken
	}
	var out strings.Builder
	usual := endLike(content, with)
	kept := strings.Split(flat, old)
	for _, part := range kept[:len(kept)-1] {
		out.WriteString(take(len(part)))
		if replaced := take(len(old)); strings.Contains(replaced, "\n") {
			out.WriteString(endLike(replaced, with))
		} else {
			out.WriteString(usual)
		}
	}
	return out.String() + rest, nil
}

func unix(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// endLike gives s CRLF line ends if most lines of model have them.
func endLike(model, s string) string {
	if 2*strings.Count(model, "\r\n") <= strings.Count(model, "\n") {
		return s
	}
	return strings.ReplaceAll(unix(s), "\n", "\r\n")
}

// Apply writes a change, unless the file has changed since it was proposed.
func (w *Workspace) Apply(ctx context.Context, c Change) error {
	return w.files.Edit(ctx, c.file, func(old []byte) ([]byte, error) {
		if string(old) != c.Before {
			return nil, fmt.Errorf("%s changed meanwhile; nothing was written. Read it again", c.Path)
		}
		return append([]byte{}, c.After...), nil
	})
}
