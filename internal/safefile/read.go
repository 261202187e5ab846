package safefile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// readOnly does not block, since opening a pipe would otherwise wait for ever.
const readOnly = os.O_RDONLY | syscall.O_NONBLOCK

var errNotOrdinary = errors.New("it is not an ordinary file")

// Read returns the file's bytes, or nil if it does not exist. An empty file
// gives an empty slice that is not nil.
func (f File) Read() ([]byte, error) {
	open := place{Root: f.Root, Path: f.Path}.open
	if name, ok := f.held.plainFile(f.Path); ok {
		open = func() (*os.File, error) { return f.held.root.OpenFile(name, readOnly, 0) }
	} else if f.Root != "" && f.linked() {
		at, err := f.followFile()
		if err != nil {
			return nil, err
		}
		open = at.open
	}
	data, err := readAll(open, f.limit())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, failure("read", f.Path, err)
}

// List returns the entries of the folder f by name, or none if it does not exist.
func (f File) List() ([]fs.DirEntry, error) {
	at, err := f.follow()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(at.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, failure("read", f.Path, err)
}

// Hold keeps the folder f open until release is called, so that reading many
// files joined to it checks the way there only once. It changes no result.
func (f File) Hold() (held File, release func()) {
	at, err := f.follow()
	if err != nil {
		return f, func() {}
	}
	root, err := at.openFolder()
	if err != nil {
		return f, func() {}
	}
	f.held = heldFolder{f.Path, root}
	return f, func() { _ = root.Close() }
}

type heldFolder struct {
	path string
	root *os.Root
}

// plainFile returns the name of path if it is a file, not a link, right in the folder.
func (h heldFolder) plainFile(path string) (string, bool) {
	if h.root == nil || filepath.Dir(path) != h.path {
		return "", false
	}
	info, err := h.root.Lstat(filepath.Base(path))
	return filepath.Base(path), err == nil && info.Mode().IsRegular()
}

// readAll reads an ordinary file of at most limit bytes.
func readAll(open func() (*os.File, error), limit int64) ([]byte, error) {
	f, err := open()
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotOrdinary
	case info.Size() > limit:
		return nil, tooLarge(limit)
	}
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
		return nil, err
	}
	if int64(buf.Len()) > limit {
		return nil, tooLarge(limit)
	}
	return buf.Bytes(), nil
}
