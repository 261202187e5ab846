package safefile

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"smol/internal/textfile"
)

// A place is a path whose links have been resolved. Under a Root it is reached
// through [os.Root], so a link made since then cannot lead outside either.
type place struct {
	Path string `json:"path"`
	Root string `json:"root,omitempty"`
}

// A State is what a path holds: a file and its bytes, a link and its target,
// or a folder. A nil State is nothing at all.
type State struct {
	Mode fs.FileMode `json:"mode"`
	Data []byte      `json:"data"`
}

// same ignores permissions, which git and Windows do not keep.
func (s *State) same(t *State) bool {
	if s == nil || t == nil {
		return s == t
	}
	return s.Mode.Type() == t.Mode.Type() && bytes.Equal(s.Data, t.Data)
}

func (s *State) isDir() bool { return s != nil && s.Mode.IsDir() }

// within opens p's Root, and calls open with p's path from there.
func within[T any](p place, open func(root *os.Root, name string) (*T, error)) (*T, error) {
	rel, err := filepath.Rel(p.Root, p.Path)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return open(root, rel)
}

func (p place) openFolder() (*os.Root, error) {
	if p.Root == "" {
		return os.OpenRoot(p.Path)
	}
	return within(p, (*os.Root).OpenRoot)
}

func (p place) open() (*os.File, error) {
	if p.Root == "" {
		return os.OpenFile(p.Path, textfile.ReadOnly, 0)
	}
	return within(p, func(root *os.Root, name string) (*os.File, error) {
		return root.OpenFile(name, textfile.ReadOnly, 0)
	})
}

func (p place) parent() place { return place{Root: p.Root, Path: filepath.Dir(p.Path)} }

func (p place) load(limit int64) (*State, error) {
	s, err := p.read(limit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return s, failure("read", p.Path, err)
}

func (p place) read(limit int64) (*State, error) {
	info, err := os.Lstat(p.Path)
	if err != nil {
		return nil, err
	}
	s := &State{Mode: info.Mode() & (fs.ModeType | fs.ModePerm)}
	switch {
	case info.IsDir():
		return s, nil
	case s.Mode.Type() == fs.ModeSymlink:
		target, err := os.Readlink(p.Path)
		s.Data = []byte(target)
		return s, err
	}
	s.Data, err = readAll(p.open, limit)
	return s, err
}

// store makes p hold s, durably and in one step, by way of the name temp. It calls
// ready after writing the temporary file, and changes nothing unless that returns nil.
func (p place) store(s *State, temp string, ready func() error) error {
	dir, err := p.parent().openFolder()
	if s == nil && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer dir.Close()
	name := filepath.Base(p.Path)
	if s != nil && s.Mode.IsRegular() {
		err = swap(dir, name, temp, s, ready)
	} else if err = ready(); err == nil {
		err = put(dir, name, s)
	}
	if err != nil {
		return err
	}
	// The change is made by now, and not every system can sync a folder.
	if d, err := dir.OpenFile(".", textfile.ReadOnly, 0); err == nil {
		_ = d.Sync()
		_ = d.Close()
	}
	return nil
}

// noWait is the ready function of a step that waits for nothing.
func noWait() error { return nil }

// put makes name a folder, a link or nothing.
func put(dir *os.Root, name string, s *State) error {
	switch {
	case s == nil:
		return retryInUse(func() error { return dir.Remove(name) })
	case !s.isDir():
		return link(dir, string(s.Data), name)
	}
	if err := dir.Mkdir(name, s.Mode.Perm()); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func swap(dir *os.Root, name, temp string, s *State, ready func() error) error {
	const create = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := dir.OpenFile(temp, create, s.Mode.Perm())
	if errors.Is(err, fs.ErrExist) {
		_ = dir.Remove(temp) // left by a process that was killed
		f, err = dir.OpenFile(temp, create, s.Mode.Perm())
	}
	if err != nil {
		return err
	}
	if _, err := dir.Lstat(name); err == nil {
		// The umask is for new files. Some file systems have no modes to set.
		_ = f.Chmod(s.Mode.Perm())
	}
	_, writeErr := f.Write(s.Data)
	syncErr := finish(f, true)
	if err = cmp.Or(writeErr, syncErr); err == nil {
		err = ready()
	}
	if err == nil {
		// The system's own stamp is too coarse to tell the later of two writes.
		_ = dir.Chtimes(temp, time.Time{}, time.Now())
		err = retryInUse(func() error { return dir.Rename(temp, name) })
	}
	if err != nil {
		_ = dir.Remove(temp)
	}
	return err
}

// finish closes a file that was written.
func finish(f *os.File, sync bool) error {
	var err error
	if sync {
		err = f.Sync()
	}
	closeErr := f.Close()
	return cmp.Or(err, closeErr)
}
