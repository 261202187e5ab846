// Package workspace is the agent's reach into the machine: the files of one
// folder, and commands in an OS sandbox around it. No path or link leads a
// write out of the folder, what is hidden stays unreadable, and whatever decides
// what git runs changes only with the user's consent.
package workspace

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/pathname"
	"smol/internal/project"
	"smol/internal/safefile"
)

// Policy is what the user adds to the sandbox's rules.
type Policy struct {
	Writable []string `json:"writable"`
	Readable []string `json:"readable"` // paths to show although they are private, or lie in /tmp
	Hidden   []string `json:"hidden"`   // paths and globs
}

// Workspace is a folder of work. Close it to stop its commands.
type Workspace struct {
	Root    string // absolute, with links resolved
	Project bool   // false in the home folder and above it

	env      config.Env
	files    safefile.Store
	hidden   *hiddenPaths
	writable func() []string
	git      *gitGuard
	sandbox  func() (sandbox, error)
	warming  sync.WaitGroup

	jobs    jobs
	network sharedNetwork
}

// Open returns the project around env.Dir, or else that folder.
func Open(env config.Env, policy Policy) (*Workspace, error) {
	if !disk.IsDir(env.Dir) {
		return nil, fmt.Errorf("%s is not a folder", env.Dir)
	}
	w := &Workspace{Root: resolve(env.Dir), env: env, files: safefile.New(env.Data(), env.Now)}
	p, err := project.NewFinder(env, "").Resolve("")
	if err == nil {
		w.Root, w.Project = p.Root, !inside(resolve(env.Home), p.Root)
	} else if !errors.Is(err, project.ErrNone) {
		return nil, err
	}
	if w.hidden, err = newHiddenPaths(env, w.Root, policy); err != nil {
		return nil, err
	}
	w.writable = sync.OnceValue(func() []string { return w.cachePaths(policy.Writable) })
	w.git = &gitGuard{env: env, root: w.Root, writable: w.writable}
	w.sandbox = sync.OnceValues(w.findSandbox)
	w.jobs.tempDir = env.Vars["TMPDIR"]
	if runtime.GOOS == "darwin" {
		w.jobs.tempDir = "/tmp" // A socket's path has at most 103 bytes there, and the usual TMPDIR would take most of them.
	}
	return w, nil
}

// Warm does in the background what the first command or change would wait for.
func (w *Workspace) Warm() {
	w.warming.Go(func() { _ = w.Sandbox() }) // The first command reports a failure.
	if w.Project {
		w.warming.Go(func() { w.git.paths() })
	}
}

// Close stops every command and removes the temporary files.
func (w *Workspace) Close() {
	w.warming.Wait()
	w.network.close()
	w.jobs.close()
}

// Program finds a program on the user's PATH, but never one that the workspace brings.
func (w *Workspace) Program(name string) (string, bool) { return w.env.LookPath(name, w.brings) }

func (w *Workspace) brings(dir string) bool { return w.Project && inside(resolve(dir), w.Root) }

// resolve follows the links in as much of path as exists. A path that cannot
// be followed stays as it is, and fails where it is used.
func resolve(path string) string {
	if resolved, err := safefile.Resolve(path); err == nil {
		return resolved
	}
	return path
}

// inside reports whether path is one of the folders, or lies in one.
func inside(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, ok := pathname.Inside(path, folder)
		return ok
	})
}
