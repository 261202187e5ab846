package safefile

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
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

// folder opens the folder that holds p.
func (p place) folder() (*os.Root, error) {
	if p.Root == "" {
		return os.OpenRoot(filepath.Dir(p.Path))
	}
	rel, err := filepath.Rel(p.Root, filepath.Dir(p.Path))
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenRoot(rel)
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
	case !s.Mode.IsRegular():
		return nil, errors.New("it is not an ordinary file") // a pipe would block for ever
	case info.Size() > limit:
		return nil, tooLarge(limit)
	}
	root := cmp.Or(p.Root, filepath.Dir(p.Path))
	rel, err := filepath.Rel(root, p.Path)
	if err != nil {
		return nil, err
	}
	f, err := os.OpenInRoot(root, rel)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	s.Data, err = readAll(f, info.Size(), limit)
	return s, err
}

// store makes p hold s, durably and in one step, by way of the name temp.
func (p place) store(s *State, temp string) error {
	dir, err := p.folder()
	if s == nil && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer dir.Close()
	name := filepath.Base(p.Path)
	switch {
	case s == nil:
		err = dir.Remove(name)
	case s.isDir():
		if err = dir.Mkdir(name, s.Mode.Perm()); errors.Is(err, fs.ErrExist) {
			err = nil
		}
	case s.Mode.Type() == fs.ModeSymlink:
		err = dir.Symlink(string(s.Data), name)
	default:
		err = swap(dir, name, temp, s)
	}
	if err != nil {
		return err
	}
	// The change is made by now, and not every system can sync a folder.
	if d, err := dir.Open("."); err == nil {
		_ = d.Sync()
		_ = d.Close()
	}
	return nil
}

func swap(dir *os.Root, name, temp string, s *State) error {
	_ = dir.Remove(temp) // left by a process that was killed
	f, err := dir.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, s.Mode.Perm())
	if err != nil {
		return err
	}
	if _, err := dir.Lstat(name); err == nil {
		// The umask is for new files. Some file systems have no modes to set.
		_ = f.Chmod(s.Mode.Perm())
	}
	if err = fill(f, s.Data, true); err == nil {
		// The system's own stamp is too coarse to tell the later of two writes.
		_ = dir.Chtimes(temp, time.Time{}, time.Now())
		err = dir.Rename(temp, name)
	}
	if err != nil {
		_ = dir.Remove(temp)
	}
	return err
}

// fill writes data to f and closes it.
func fill(f *os.File, data []byte, sync bool) error {
	_, err := f.Write(data)
	if err == nil && sync {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}
