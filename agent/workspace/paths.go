package workspace

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"smol/internal/project"
)

// credentials are the places in a home folder that hold keys, logins or other agents' pasts.
var credentials = strings.Fields(`
	.ssh .gnupg .aws .azure .kube .docker .oci .netrc .git-credentials .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf
	.vault-token .password-store .terraform.d/credentials.tfrc.json .cargo/credentials .cargo/credentials.toml
	.gem/credentials .m2/settings.xml .gradle/gradle.properties .cache/huggingface/token .bash_history .zsh_history
	.config/gh .config/glab-cli .config/gcloud .config/git/credentials .config/op .config/doctl .config/rclone
	.config/sops .config/containers/auth.json .config/github-copilot .local/share/keyrings .local/share/fish
	.mozilla .config/google-chrome .config/chromium .config/BraveSoftware
	.smol .claude .claude.json .codex .gemini .pi .config/opencode .local/share/opencode .local/share/crush
	Library/Keychains Library/Cookies Library/Safari`)

// browsers keep their logins under Library/Application Support on macOS.
var browsers = []string{"Google", "Chromium", "BraveSoftware", "Firefox", "Claude"}

// skills are the folders inside those places whose scripts a skill may ask to run.
var skills = []string{".claude/skills", ".codex/skills", ".gemini/skills", ".config/opencode/skills", ".pi/agent/skills"}

// caches are the folders in a home that builds write to. The rest of ~/.cache
// stays read-only: it holds programs that later run outside the sandbox.
var caches = strings.Fields(`
	.cache/golangci-lint .cache/staticcheck .cache/pip .cache/uv .cache/ccache .cache/sccache .cache/zig
	.cache/deno .cache/node-gyp .npm/_cacache .npm/_logs .cargo/registry .cargo/git .gradle/caches .gradle/daemon
	.gradle/native .m2/repository Library/Caches/pip`)

func (w *Workspace) inHome(names []string) (paths []string) {
	env := w.env
	env.Dir = env.Home
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, ".cache/"); ok && env.Vars["XDG_CACHE_HOME"] != "" {
			paths = append(paths, resolve(filepath.Join(env.Vars["XDG_CACHE_HOME"], rest)))
		}
		if rest, ok := strings.CutPrefix(name, ".config/"); ok && env.Vars["XDG_CONFIG_HOME"] != "" {
			paths = append(paths, resolve(filepath.Join(env.Vars["XDG_CONFIG_HOME"], rest)))
		}
		paths = append(paths, resolve(env.Expand(name)))
	}
	return paths
}

func (w *Workspace) hiddenPaths(more []string) []string {
	names := slices.Concat(credentials, more, []string{w.env.Data(), w.env.Data(".env")})
	for _, name := range browsers {
		names = append(names, "Library/Application Support/"+name)
	}
	// Keys are looked for in the .env files above the workspace too.
	for dir := w.Root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(filepath.Dir(dir), ".env")); err == nil && !info.IsDir() {
			names = append(names, filepath.Join(filepath.Dir(dir), ".env"))
		}
	}
	// Whoever works inside such a folder means to.
	return slices.DeleteFunc(w.inHome(names), func(path string) bool { return path == w.Root || slices.Contains(w.readable(), path) })
}

func (w *Workspace) isHidden(path string) bool {
	return slices.ContainsFunc(w.hidden(), func(hidden string) bool {
		return inside(strings.ToLower(path), strings.ToLower(hidden)) && !inside(w.Root, hidden)
	})
}

func (w *Workspace) cachePaths(more []string) []string {
	goCache := []string{".cache/go-build"}
	if moved := w.env.Vars["GOCACHE"]; filepath.IsAbs(moved) {
		goCache[0] = moved
	} else if runtime.GOOS == "darwin" {
		goCache[0] = "Library/Caches/go-build"
	}
	// Go builds nothing without its cache, and could not make it from inside.
	if _, ok := w.Program("go"); ok {
		_ = os.MkdirAll(w.inHome(goCache)[0], 0o700) // go says so itself if this fails
	}
	return w.inHome(slices.Concat(goCache, caches, more))
}

// gitPaths are the places that decide what git runs: each repository's own
// folder, its hooks wherever they are, and the files that its config includes.
// The folder is guarded whole, since a new file in it can redirect the rest.
func (w *Workspace) gitPaths() []string {
	own := filepath.Join(w.Root, ".git")
	paths := append([]string{own}, w.nested()...)
	if !exists(own) {
		return paths
	}
	paths = append(paths, filepath.Join(own, "hooks"), filepath.Join(own, "config"))
	hooks, _ := os.ReadDir(filepath.Join(own, "hooks")) // there may be none
	for _, hook := range hooks {
		if hook.Type() == os.ModeSymlink {
			paths = append(paths, filepath.Join(own, "hooks", hook.Name()))
		}
	}
	for _, path := range w.configured() {
		if !filepath.IsAbs(path) {
			path = filepath.Join(w.Root, path)
		}
		paths = append(paths, path)
	}
	for i := range paths {
		paths[i] = resolve(paths[i])
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return path == w.Root || !inside(path, w.Root) || path != own && inside(path, own)
	})
}

// configured is askGit, asked again only when the repository's config has changed.
func (w *Workspace) configured() []string {
	w.git.Lock()
	defer w.git.Unlock()
	config, _ := os.ReadFile(filepath.Join(w.Root, ".git", "config")) // a worktree has none
	if w.git.paths == nil || w.git.config != string(config) {
		w.git.config, w.git.paths = string(config), w.askGit()
	}
	return w.git.paths
}

// askGit returns git's hooks folder and its config files.
func (w *Workspace) askGit() (paths []string) {
	out, _ := project.Git(context.Background(), w.env, w.Root, "config", "--list", "--includes", "--show-origin", "-z")
	fields := strings.Split(string(out), "\x00")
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

// nestedRepositories finds the .git of submodules and clones down to three folders deep.
func (w *Workspace) nestedRepositories() (found []string) {
	level := []string{w.Root}
	for range 3 {
		var next []string
		for _, dir := range level {
			entries, _ := os.ReadDir(dir) // what we cannot list, a command cannot either
			for _, e := range entries {
				if e.IsDir() && e.Name() != ".git" && e.Name() != "node_modules" {
					next = append(next, filepath.Join(dir, e.Name()))
				}
			}
		}
		for _, dir := range next {
			if git := filepath.Join(dir, ".git"); exists(git) {
				found = append(found, git)
			}
		}
		level = next
	}
	return found
}
