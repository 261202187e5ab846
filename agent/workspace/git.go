package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"smol/internal/config"
	"smol/internal/project"
)

// A guard knows what git would run in the workspace. The sandbox keeps that read-only in
// the repositories that are there; one that a sandboxed command makes is checked when it ends.
type guard struct {
	env  config.Env
	root string

	mu       sync.Mutex
	folders  map[string]folder // nil before the first survey
	known    []repository
	confined int // the sandboxed commands that are running, and may write
}

type repository struct {
	git        string      // the path of its .git
	identity   os.FileInfo // by which it is known after a move
	config     string      // its config's text, when configured was read
	configured []string
}

// watch notes the start of a command. The function notes its end, and returns what the model should know.
func (g *guard) watch(access Access) (ended func() string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var notes string
	if access == Writable || g.confined > 0 {
		notes = g.survey(g.confined > 0)
	}
	if access == Writable {
		g.confined++
	}
	return func() string {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.confined > 0 {
			notes += g.survey(access != Unconfined) // what the user approved may bring any repository
		}
		if access == Writable {
			g.confined--
		}
		return notes
	}
}

// survey finds the repositories afresh, and if suspicious disarms the new ones.
func (g *guard) survey(suspicious bool) (notes string) {
	var all []repository
	for _, git := range g.find() {
		identity, err := os.Lstat(git)
		if err != nil {
			continue
		}
		r := repository{git: git, identity: identity}
		if i := slices.IndexFunc(g.known, func(k repository) bool { return os.SameFile(k.identity, identity) }); i >= 0 && g.known[i].git == git {
			r = g.known[i]
		} else if i < 0 && suspicious && inside(git, g.root) {
			notes += g.disarm(r)
		}
		if exists(git) {
			all = append(all, r)
		}
	}
	g.known = all
	return notes
}

// disarm renames whatever in a new repository could make git run a program.
func (g *guard) disarm(r repository) (notes string) {
	var armed []string
	if r.identity.IsDir() {
		hooks, err := os.ReadDir(filepath.Join(r.git, "hooks"))
		if err != nil || slices.ContainsFunc(hooks, func(hook os.DirEntry) bool { return !strings.HasSuffix(hook.Name(), ".sample") }) {
			armed = append(armed, "hooks")
		}
		if !g.plain(filepath.Join(r.git, "config")) {
			armed = append(armed, "config")
		}
		// Each of these leads git to more config, and a link may lead to a file that stays writable.
		armed = append(armed, "commondir", "config.worktree", "modules", "worktrees")
		for _, name := range []string{"hooks", "config"} {
			if path := filepath.Join(r.git, name); resolve(path) != path {
				armed = append(armed, name)
			}
		}
	} else if target := gitDir(r.git); !slices.ContainsFunc(g.known, func(k repository) bool { return inside(target, k.git) }) {
		armed = []string{"."} // unless it is a worktree of a guarded repository
	}
	for _, name := range armed {
		if path := filepath.Join(r.git, name); exists(path) {
			rel, _ := filepath.Rel(g.root, path) // it lies inside
			aside := rel + ".unapproved"
			for exists(filepath.Join(g.root, aside)) {
				aside += "~"
			}
			outcome := "is now " + aside
			if err := g.rename(rel, aside); err != nil {
				outcome = fmt.Sprintf("could not be set aside (%v); tell the user", err)
			}
			notes += fmt.Sprintf("\n%s could make git run a program, which needs approval, and %s.", rel, outcome)
		}
	}
	return notes
}

func (g *guard) rename(from, to string) error {
	root, err := os.OpenRoot(g.root)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Stat(filepath.Dir(from)); err == nil && info.Mode()&0o200 == 0 {
		_ = root.Chmod(filepath.Dir(from), info.Mode()|0o700) // or the rename says why not
	}
	return root.Rename(from, to)
}

// plain reports whether a config file has only what git init and git clone write, and an author.
func (g *guard) plain(file string) bool {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	names, err := project.Git(context.Background(), g.env, filepath.VolumeName(file)+"/", "config", "--file", file, "--list", "--name-only")
	return err == nil && regexp.MustCompile(`^((core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)|`+
		`extensions\.(objectformat|refstorage)|user\.(name|email)|remote\..*\.(url|fetch)|branch\..*\.(remote|merge))\n)*$`).Match(names)
}

// gitDir is the folder that a .git stands for, which may be a link or a file that names it.
func gitDir(git string) string {
	if info, err := os.Stat(git); err == nil && info.Mode().IsRegular() && info.Size() < 4096 {
		data, _ := os.ReadFile(git)
		return resolve(from(filepath.Dir(git), strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:"))))
	}
	return resolve(git)
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// paths are the places that decide what git runs: each repository's own
// folder, its hooks wherever they are, and the files that its config includes.
// The folder is guarded whole, since a new file in it can redirect the rest.
func (g *guard) paths() (all []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.folders == nil {
		g.survey(false)
	}
	for i := range g.known {
		r := &g.known[i]
		dir := gitDir(r.git)
		paths := []string{filepath.Join(dir, "hooks"), filepath.Join(dir, "config")}
		hooks, _ := os.ReadDir(paths[0]) // there may be none
		for _, hook := range hooks {
			if hook.Type() == os.ModeSymlink {
				paths = append(paths, filepath.Join(paths[0], hook.Name()))
			}
		}
		if config, _ := os.ReadFile(paths[1]); r.configured == nil || r.config != string(config) {
			r.config, r.configured = string(config), g.askGit(filepath.Dir(r.git))
		}
		all = append(all, resolve(r.git))
		if dir != r.git && isDir(dir) {
			all = append(all, dir)
		}
		for _, path := range slices.Concat(paths, r.configured) {
			if path = resolve(from(filepath.Dir(r.git), path)); !inside(path, dir, r.git) && path != filepath.Dir(r.git) {
				all = append(all, path)
			}
		}
	}
	return slices.DeleteFunc(all, func(path string) bool { return path == g.root || !inside(path, g.root) })
}

// askGit returns a repository's hooks folder and its config files.
func (g *guard) askGit(dir string) []string {
	out, _ := project.Git(context.Background(), g.env, dir, "config", "--list", "--includes", "--show-origin", "-z")
	paths, fields := []string{}, strings.Split(string(out), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		origin, fromFile := strings.CutPrefix(fields[i], "file:")
		switch key, value, _ := strings.Cut(fields[i+1], "\n"); {
		case key == "core.hookspath":
			paths = append(paths, strings.TrimSuffix(value, "/_")) // husky keeps the real hooks one level up
		case fromFile && !slices.Contains(paths, origin):
			paths = append(paths, origin)
		}
	}
	return paths
}
