// Package workspace is the agent's reach into the machine: the files of one
// folder, and commands in an OS sandbox around it. No path or link leads out
// of the folder, credentials stay unreadable, and git's own files are marked
// so that they change only with the user's consent.
package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/safefile"
)

// Policy is what the user adds to the sandbox's rules.
type Policy struct {
	Writable []string `json:"writable"`
	Readable []string `json:"readable"` // though hidden, or in /tmp
	Hidden   []string `json:"hidden"`
}

// Workspace is a folder of work. Close it to stop its commands.
type Workspace struct {
	Root    string // absolute, with links resolved
	Project bool   // false in the home folder and above it

	env      config.Env
	files    safefile.Store
	hidden   func() []string
	readable func() []string
	writable func() []string
	sandbox  func() (sandbox, error)
	warming  sync.WaitGroup
	git      guard

	mu      sync.Mutex
	jobs    []*Job
	scratch string // the sandbox's temporary folder
	network *Job   // holds the loopback that commands share with background jobs
	peer    string // the id of the process inside it
}

// Open returns the project around env.Dir, or else that folder.
func Open(env config.Env, policy Policy) (*Workspace, error) {
	if info, err := os.Stat(env.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", env.Dir)
	}
	w := &Workspace{Root: resolve(env.Dir), env: env, files: safefile.New(env.Data(), env.Now)}
	if p, err := project.NewFinder(env, "").Resolve(""); err == nil {
		w.Root, w.Project = p.Root, !inside(resolve(env.Home), p.Root)
	} else if !errors.Is(err, project.ErrNone) {
		return nil, err
	}
	w.readable = sync.OnceValue(func() []string { return w.inHome(slices.Concat(skills, policy.Readable)) })
	w.hidden = sync.OnceValue(func() []string { return w.hiddenPaths(policy.Hidden) })
	w.writable = sync.OnceValue(func() []string { return w.cachePaths(policy.Writable) })
	w.git.env, w.git.root = env, w.Root
	w.sandbox = sync.OnceValues(w.findSandbox)
	return w, nil
}

// Warm does in the background what the first command or change would wait for.
func (w *Workspace) Warm() {
	w.warming.Go(func() { _ = w.Sandbox() }) // the first command hears of it
	if w.Project {
		w.warming.Go(func() { w.git.paths() })
	}
}

// Close stops every command and removes the temporary files.
func (w *Workspace) Close() {
	w.warming.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, job := range append(w.jobs, w.network) {
		if job != nil {
			job.Stop()
		}
	}
	_ = os.RemoveAll(w.scratch) // what a command made undeletable is left to the system
}

// Program finds a program on the user's PATH, but never one that the workspace brings.
func (w *Workspace) Program(name string) (string, bool) {
	return w.env.LookPath(name, func(dir string) bool { return w.Project && inside(resolve(dir), w.Root) })
}

// resolve follows the links in as much of path as exists. A path that cannot be followed stays as it is, and fails where it is used.
func resolve(path string) string {
	if resolved, err := safefile.Resolve(path); err == nil {
		return resolved
	}
	return path
}

// inside reports whether path is one of the folders, or lies in one.
func inside(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rel, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(rel)
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
