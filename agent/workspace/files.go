package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/disk"
	"smol/internal/pathname"
	"smol/internal/safefile"
)

// ErrOutside marks a path that is not hidden, but lies outside the workspace.
var ErrOutside = errors.New("outside the workspace")

// systemFolders hold no ordinary files. /proc has each process's environment, and so its keys.
var systemFolders = []string{"/proc", "/sys", "/dev"}

// Resolve returns where a path of the model's leads.
func (w *Workspace) Resolve(path string) string { return resolve(w.absolute(path)) }

func (w *Workspace) absolute(path string) string {
	env := w.env
	env.Dir = w.Root
	// The user's editor marks a file with @, and the model may pass that on. But @types is a folder's real name.
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	if unmarked := env.Expand(strings.TrimPrefix(path, "@")); !disk.Exists(env.Expand(first)) && disk.Exists(unmarked) {
		return unmarked
	}
	return env.Expand(path)
}

// Name returns a file's path from the workspace's root, with slashes and with links resolved; "" if it lies outside.
func (w *Workspace) Name(path string) string { return w.nameOf(w.Resolve(path)) }

func (w *Workspace) nameOf(resolved string) string {
	rel, ok := pathname.Inside(resolved, w.Root)
	if !ok {
		return ""
	}
	return filepath.ToSlash(rel)
}

// Hides reports whether the user's sandbox.hidden covers a path, or the place that it leads to.
func (w *Workspace) Hides(path string) bool {
	return w.hidden.byUser(w.absolute(path)) || w.hidden.byUser(w.Resolve(path))
}

// locate finds a path under the workspace, or under one of the other folders.
// The check here gives the message; os.Root, inside safefile, gives the guarantee.
func (w *Workspace) locate(path string, others ...string) (safefile.File, error) {
	resolved := w.Resolve(path)
	if w.Hides(path) {
		return safefile.File{}, fmt.Errorf("%s is hidden by the user's sandbox.hidden", path)
	}
	for _, other := range others {
		if folder := resolve(other); inside(resolved, folder) {
			return safefile.File{Path: resolved, Root: FolderOf(folder)}, nil
		}
	}
	switch {
	case w.hidden.isPrivate(resolved), !inside(resolved, w.Root) && inside(resolved, systemFolders...):
		return safefile.File{}, fmt.Errorf("%s is in a place for credentials, which the file tools leave alone", path)
	case !inside(resolved, w.Root):
		return safefile.File{}, fmt.Errorf("%s is %w %s, and only read may leave it", path, ErrOutside, w.Root)
	}
	return safefile.File{Path: resolved, Root: w.Root}, nil
}

// FolderOf returns path if it is a folder, or else the folder that holds it.
func FolderOf(path string) string {
	if disk.IsDir(path) {
		return path
	}
	return filepath.Dir(path)
}

// Read returns a file of the workspace, of the user's sandbox.readable, or of one
// of the other folders. For a folder it returns a listing.
func (w *Workspace) Read(path string, others ...string) ([]byte, error) {
	file, err := w.locate(path, slices.Concat(others, w.hidden.readable())...)
	if err != nil {
		return nil, err
	}
	return read(file, path)
}

// ReadOutside is Read for a path that [Workspace.Resolve] gave, and that the user has approved.
func (w *Workspace) ReadOutside(resolved string) ([]byte, error) {
	if _, err := w.locate(resolved); err != nil && !errors.Is(err, ErrOutside) {
		return nil, err
	}
	return read(safefile.File{Path: resolved, Root: FolderOf(resolved)}, resolved)
}

func read(file safefile.File, name string) ([]byte, error) {
	if disk.IsDir(file.Path) {
		return listing(file)
	}
	data, err := file.Read()
	if err == nil && data == nil {
		return nil, fmt.Errorf("%s does not exist", name)
	}
	return data, err
}

func listing(folder safefile.File) (data []byte, err error) {
	entries, err := folder.List()
	for _, entry := range entries {
		data = append(data, entry.Name()...)
		if entry.IsDir() {
			data = append(data, '/')
		}
		data = append(data, '\n')
	}
	return data, err
}
