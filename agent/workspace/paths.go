package workspace

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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
