// Package safefile is the one way to read and change a file that belongs to
// the user.
//
// A change takes a lock that every smol process shares, reads the file afresh
// and swaps the new text in by renaming. So writers never lose each other's
// work, and a process that dies leaves the old file or the new one. Changes
// made with [Store.Change] are also recorded and can be undone.
package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/pathname"
)

// defaultLimit leaves room for the largest files that hosts keep settings in.
const defaultLimit = 64 << 20

// A File names a file and says how far links on the way to it are trusted.
type File struct {
	// Path is absolute.
	Path string
	// Root is the project that holds Path: no link leads out of it. With no
	// Root the file is the user's own, and links are followed and kept.
	Root string
	// Perm is the mode of a new file: by default 0644 under a Root, else 0600.
	// A file that exists keeps its mode.
	Perm fs.FileMode
	// Limit is the most bytes to read or write, by default 64 MiB.
	Limit int64

	held heldFolder
}

// In returns the file that elem names inside the project at root.
func In(root string, elem ...string) File {
	return File{Root: root, Path: filepath.Join(root, filepath.Join(elem...))}
}

// Join returns the file that elem names inside the folder f.
func (f File) Join(elem ...string) File {
	f.Path = filepath.Join(f.Path, filepath.Join(elem...))
	return f
}

// Is reports whether f and path lead to the same place, which need not exist.
func (f File) Is(path string) (bool, error) {
	at, err := f.follow()
	if err != nil {
		return false, err
	}
	other, err := Resolve(path)
	return at.Path == other, err
}

func (f File) limit() int64 { return cmp.Or(f.Limit, defaultLimit) }

func (f File) perm() fs.FileMode {
	if f.Root == "" {
		return cmp.Or(f.Perm, 0o600)
	}
	return cmp.Or(f.Perm, 0o644)
}

// follow resolves every link on the way to f, and holds the result to f.Root.
func (f File) follow() (place, error) {
	path, err := Resolve(f.Path)
	if err != nil || f.Root == "" {
		return place{Path: path}, failure("reach", f.Path, err)
	}
	root, err := filepath.EvalSymlinks(f.Root)
	if err != nil {
		return place{}, failure("reach", f.Root, err)
	}
	rel, isInside := pathname.Inside(path, root)
	if !isInside {
		return place{}, fmt.Errorf("%s leads outside %s through a link, so it was left alone. "+
			"Replace the link with a real file or folder", f.Path, f.Root)
	}
	if slices.Contains(strings.Split(strings.ToLower(rel), string(filepath.Separator)), ".git") {
		return place{}, fmt.Errorf("%s leads into git's own folder, so it was left alone", f.Path)
	}
	return place{Root: root, Path: path}, nil
}

// linked reports whether f is a link or, below its Root, lies behind one.
// Resolving links costs more than reading a small file, and most have none.
func (f File) linked() bool {
	for path := f.Path; path != f.Root; path = filepath.Dir(path) {
		info, err := os.Lstat(path)
		if err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 || path == filepath.Dir(path) {
			return true
		}
	}
	return false
}

// followFile is follow for a file that is to be read or written.
func (f File) followFile() (place, error) {
	at, err := f.follow()
	// A clone could otherwise pass off its user's .env as a page.
	if err == nil && f.Root != "" && filepath.Ext(at.Path) != filepath.Ext(f.Path) {
		err = fmt.Errorf("%s is a link to a file of another kind, so it was left alone. Replace the link with a real file", f.Path)
	}
	return at, err
}

// self is like follow, but names a link at f itself and not its target.
func (f File) self() (place, error) {
	at, err := File{Root: f.Root, Path: filepath.Dir(f.Path)}.follow()
	at.Path = filepath.Join(at.Path, filepath.Base(f.Path))
	return at, err
}

// Resolve is [filepath.EvalSymlinks] for a path whose end need not exist yet. It also follows a link that dangles.
func Resolve(path string) (string, error) {
	// Links that dangle can still form a loop, by way of a missing folder.
	missing := ""
	for links := 0; links < 40; {
		found, err := filepath.EvalSymlinks(path)
		if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
			return filepath.Join(found, missing), err
		}
		target, err := os.Readlink(path)
		if err != nil {
			missing = filepath.Join(filepath.Base(path), missing)
			path = filepath.Dir(path)
			continue
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(dir, target)
		}
		path = filepath.Clean(target)
		links++
	}
	return "", errors.New("too many links")
}

// failure words an error by the path that the user knows, not by the system
// call or temporary name that met it.
func failure(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
