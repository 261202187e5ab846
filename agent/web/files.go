package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"smol/agent"
	"smol/internal/disk"
	"smol/internal/pathname"
	"smol/internal/safefile"
	"smol/internal/textfile"
)

// maxFile is the largest file that the editor opens or saves.
const maxFile = 4 << 20

// A document is a file as the editor has it.
type document struct {
	Path     string `json:"path"` // from the workspace's root, with slashes
	Text     string `json:"text"`
	Form     form   `json:"form"`
	Version  string `json:"version"`            // empty if the file is gone
	Conflict bool   `json:"conflict,omitempty"` // nothing was saved; to overwrite, save again with this Version
	Diff     string `json:"diff,omitempty"`     // in a conflict, what overwriting would do to the file
}

// A form is what the editor's text leaves out. The page sends it back with each
// save, since the file on disk may no longer be the one that the text came from.
type form struct {
	Mark    string `json:"mark"`    // the byte-order mark, if any
	LineEnd string `json:"lineEnd"` // what an LF stands for
}

func (s *Server) readFile(_ context.Context, session *agent.Session, r request) (any, error) {
	file, name, err := s.editable(session.State(), r.Path)
	if err != nil {
		return nil, err
	}
	data, err := file.Read()
	switch {
	case err != nil:
		return nil, err
	case data == nil:
		return nil, fmt.Errorf("%s does not exist", name)
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return nil, fmt.Errorf("%s is UTF-16, and the editor writes only UTF-8", name)
	case bytes.IndexByte(data, 0) >= 0:
		return nil, fmt.Errorf("%s is binary, so it cannot be edited here", name)
	case !utf8.Valid(data):
		return nil, fmt.Errorf("%s is not UTF-8, so saving it would damage it", name)
	}
	text, f := editorText(data)
	return document{Path: name, Text: text, Form: f, Version: safefile.Checksum(data)}, nil
}

func (s *Server) saveFile(ctx context.Context, session *agent.Session, r request) (any, error) {
	file, name, err := s.editable(session.State(), r.Path)
	if err != nil {
		return nil, err
	}
	result := document{Path: name}
	err = safefile.New(s.opts.Env.Data(), s.opts.Env.Now).Edit(ctx, file, func(data []byte) ([]byte, error) {
		result.Conflict = safefile.Checksum(data) != r.Version
		if !result.Conflict {
			data = r.Form.encode(r.Text)
		} else if data != nil && utf8.Valid(data) {
			onDisk, _ := editorText(data)
			result.Diff = udiff.Unified(name, name, onDisk, r.Text)
		}
		result.Version = safefile.Checksum(data)
		return data, nil
	})
	return result, err
}

// editable finds a file that the session may change, or says why it may not.
// The checks here give the message; os.Root, inside safefile, gives the guarantee.
func (s *Server) editable(state agent.State, path string) (file safefile.File, name string, err error) {
	if state.Mode == agent.ReadOnly {
		return file, "", fmt.Errorf("%s cannot be edited in read-only mode; switch the mode to edit", path)
	}
	real := filepath.FromSlash(path)
	if !filepath.IsAbs(real) {
		real = filepath.Join(state.Workspace, real)
	}
	real = disk.RealPath(real)
	name, isInside := pathname.Inside(real, state.Workspace)
	if !isInside {
		return file, "", fmt.Errorf("%s is outside the workspace, so it cannot be edited here", path)
	}
	switch info, err := os.Stat(real); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return file, "", err
	case !info.Mode().IsRegular():
		return file, "", fmt.Errorf("%s is not an ordinary file", path)
	case info.Size() > maxFile:
		return file, "", fmt.Errorf("%s is too large to edit here: the limit is %d MiB", path, maxFile>>20)
	case info.Mode().Perm()&0o200 == 0:
		return file, "", fmt.Errorf("%s is a read-only file; make it writable to edit it", path)
	}
	return safefile.File{Root: state.Workspace, Path: real, Limit: maxFile}, filepath.ToSlash(name), nil
}

// editorText returns a UTF-8 file's text with LF for its line ends, and the form that restores its bytes.
// Where the ends are mixed, each CR stays in the text, and shows there.
func editorText(data []byte) (string, form) {
	file := textfile.Parse(data)
	f := form{Mark: strings.TrimSuffix(string(data), file.Text), LineEnd: file.Newline()}
	text := strings.ReplaceAll(file.Text, f.LineEnd, "\n")
	if !bytes.Equal(f.encode(text), data) {
		return file.Text, form{Mark: f.Mark, LineEnd: "\n"}
	}
	return text, f
}

func (f form) encode(text string) []byte {
	return []byte(f.Mark + strings.ReplaceAll(text, "\n", cmp.Or(f.LineEnd, "\n")))
}
