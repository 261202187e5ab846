package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/project"
	"smol/internal/textfile"
)

// A gitGuard knows what git would run in the workspace. The sandbox keeps that read-only in the
// repositories that a command finds. One that appears while it runs is checked afterwards.
type gitGuard struct {
	env         config.Env
	root        string
	writable    func() []string // where else a sandboxed command can write
	quarantined func(Quarantine)

	mu      sync.Mutex
	folders map[string]folder // nil before the first scan
	known   []*repository
	writers int // the sandboxed commands that are running, and may write
}

type repository struct {
	git      string      // the path of its .git
	identity os.FileInfo // by which it is known after a move
	target   string      // where its .git leads, if that is a file or a link
	// exposed says that it appeared while a sandboxed command ran, for which it is therefore not read-only.
	exposed bool

	config     string   // its config's text when configured was read
	configured []string // its hooks folder and its config files; nil until git is asked
}

// watch notes the start of a command. The function that it returns notes the end, and returns what the model should know.
func (g *gitGuard) watch(access Access) (ended func() string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var notes string
	if access == Writable || g.writers > 0 {
		g.scan(g.writers > 0)
		notes = g.quarantineExposed()
	}
	if access == Writable {
		g.writers++
	}
	return func() string {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.writers > 0 {
			g.scan(access != Unconfined) // A command that the user approved may bring any repository.
			notes += g.quarantineExposed()
		}
		if access == Writable {
			g.writers--
		}
		for _, r := range g.known {
			r.exposed = r.exposed && g.writers > 0
		}
		return notes
	}
}

// scan finds the repositories afresh, and marks the new ones as exposed or not.
func (g *gitGuard) scan(exposed bool) {
	var all []*repository
	for _, git := range g.find() {
		identity, err := os.Lstat(git)
		if err != nil {
			continue
		}
		r := &repository{git: git, identity: identity, exposed: exposed && inside(git, g.root)}
		if !identity.IsDir() {
			r.target = gitDir(git)
		}
		// A relative pointer that has moved may lead somewhere else, and then counts as new.
		isSame := func(k *repository) bool { return os.SameFile(k.identity, identity) && k.target == r.target }
		if i := slices.IndexFunc(g.known, isSame); i >= 0 {
			r.exposed = g.known[i].exposed
			if g.known[i].git == git {
				r = g.known[i]
			}
		}
		all = append(all, r)
	}
	g.known = all
}

// paths are the places that decide what git runs: each repository's own
// folder, its hooks wherever they are, and the files that its config includes.
// The folder is guarded whole, since a new file in it can redirect the rest.
func (g *gitGuard) paths() (all []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.folders == nil {
		g.scan(false)
	}
	for _, r := range g.known {
		all = append(all, g.pathsOf(r)...)
	}
	return slices.DeleteFunc(all, func(path string) bool { return path == g.root || !inside(path, g.root) })
}

func (g *gitGuard) pathsOf(r *repository) []string {
	workTree, dir := filepath.Dir(r.git), gitDir(r.git)
	paths := []string{resolve(r.git)}
	if dir != r.git && disk.IsDir(dir) {
		paths = append(paths, dir)
	}

	hooks, configFile := filepath.Join(dir, "hooks"), filepath.Join(dir, "config")
	if config, _ := textfile.Read(configFile, maxGitFile); r.configured == nil || r.config != config {
		r.config, r.configured = config, g.askGit(workTree)
	}
	leads := append([]string{hooks, configFile}, r.configured...) // Each may be a link out of dir.
	entries, _ := os.ReadDir(hooks)                               // A repository need not have hooks.
	for _, hook := range entries {
		if hook.Type() == os.ModeSymlink {
			leads = append(leads, filepath.Join(hooks, hook.Name()))
		}
	}
	for _, lead := range leads {
		if path := resolve(from(workTree, lead)); !inside(path, dir, r.git) && path != workTree {
			paths = append(paths, path)
		}
	}
	return paths
}

// askGit returns a repository's hooks folder and its config files.
func (g *gitGuard) askGit(workTree string) []string {
	out, _ := project.Git(context.Background(), g.env, workTree, "config", "--list", "--includes", "--show-origin", "-z")
	paths := []string{}
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 2; fields = fields[2:] {
		if origin, isFile := strings.CutPrefix(fields[0], "file:"); isFile && !slices.Contains(paths, origin) {
			paths = append(paths, origin)
		}
		if hooks, ok := strings.CutPrefix(fields[1], "core.hookspath\n"); ok {
			paths = append(paths, g.hooksFolder(hooks))
		}
	}
	return paths
}

// hooksFolder reads the value of core.hooksPath.
func (g *gitGuard) hooksFolder(value string) string {
	switch {
	case value == "~" || strings.HasPrefix(value, "~/"):
		return g.env.Expand(value)
	case strings.HasPrefix(value, "~"), strings.HasPrefix(value, "%(prefix)"):
		return "" // Another user's home and git's own install are not in the workspace.
	}
	return strings.TrimSuffix(value, "/_") // husky keeps the real hooks one level up.
}

// maxGitFile is the size of the largest config file that is read, in bytes.
const maxGitFile = 1 << 20

// gitDir is the folder that a .git stands for, which may be a link or a file that names it.
func gitDir(git string) string {
	if target, ok := project.GitPointer(git); ok {
		return resolve(target)
	}
	return resolve(git)
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
