// Package project decides which folder is the project, recognises it again
// after a move, and lists its files. It writes nothing into a project.
//
// A [Finder] goes from a folder to the [Project] around it. The [Registry]
// goes from a Project, or from a path that was recorded long ago, to the one
// repository or folder that it means today. It goes by how the file system
// knows a folder, never by commits, and takes any doubt for another project.
package project

import (
	"errors"
	"fmt"
	"path/filepath"

	"smol/internal/config"
	"smol/internal/disk"
)

var (
	// ErrNone reports that smol runs outside any project.
	ErrNone = errors.New("no project")
	// ErrOutside reports a call that names a folder which its server may not enter.
	ErrOutside = errors.New("outside this server's project")
)

// Project is a folder of work.
type Project struct {
	Root string // absolute, with links resolved
	home string // where searches upward stop
}

// Finder knows the project that a server was started for.
type Finder struct {
	env    config.Env
	home   string
	own    Project
	err    error // why own is not set
	pinned bool  // own came from a flag or a marker, so calls may not leave it
}

// NewFinder takes the project from flag; or else the nearest folder at or above
// the working folder that holds .git or .smol; or else the working folder.
func NewFinder(env config.Env, flag string) *Finder {
	f := &Finder{env: env, home: disk.RealPath(env.Home)}
	dir, err := f.folder(flag)
	switch {
	case err != nil:
		f.err = fmt.Errorf("%w: %w", ErrNone, err)
	case flag != "":
		f.own = Project{dir, f.home}
		f.pinned = true
	default:
		f.own, f.pinned = f.nearest(dir)
	}
	return f
}

// Resolve returns the project that a call means by arg, which is usually empty.
// Outside a project the error is ErrNone.
func (f *Finder) Resolve(arg string) (Project, error) {
	if arg == "" {
		return f.own, f.err
	}
	dir, err := f.folder(arg)
	if err != nil {
		return Project{}, err
	}
	named, marked := f.nearest(dir)
	switch {
	case !f.pinned:
		return named, nil
	case f.own.Contains(dir):
		if marked && f.own.Contains(named.Root) {
			return named, nil
		}
		return f.own, nil
	case named.isWorktreeOf(f.own):
		return named, nil
	}
	return Project{}, fmt.Errorf("%s is %w, %s, and is none of its worktrees", dir, ErrOutside, f.own.Root)
}

// folder returns the real path of a folder that may be a project.
func (f *Finder) folder(path string) (string, error) {
	dir := disk.RealPath(f.env.Expand(path))
	if !disk.IsDir(dir) {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	if Key(dir) == Key(f.home) || dir == filepath.Dir(dir) {
		return "", fmt.Errorf("%s is never a project", dir)
	}
	return dir, nil
}

// nearest returns the marked folder at or above dir, or else dir itself.
func (f *Finder) nearest(dir string) (p Project, marked bool) {
	data := disk.RealPath(f.env.Data())
	root, marked := upward(dir, f.home, func(dir string) bool {
		smol := filepath.Join(dir, ".smol")
		return hasGit(dir) || Key(smol) != Key(data) && disk.Exists(smol)
	})
	return Project{root, f.home}, marked
}

// Contains reports whether the real, absolute path is the project's root or lies below it.
func (p Project) Contains(path string) bool {
	return Within(path, p.Root)
}

// upward returns the first folder from start up that matches, or else start.
// It stops before home and before the top of the file system.
func upward(start, home string, match func(dir string) bool) (string, bool) {
	for dir := start; Key(dir) != Key(home) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if match(dir) {
			return dir, true
		}
	}
	return start, false
}
