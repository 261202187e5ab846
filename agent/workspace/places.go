package workspace

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/host"
)

// credentials are the places in a home folder that hold keys or logins. The table of hosts adds the coding agents' own.
var credentials = append(strings.Fields(`
	.ssh .gnupg .aws .azure .kube .docker .oci .netrc .git-credentials .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf
	.vault-token .password-store .terraform.d/credentials.tfrc.json .cargo/credentials .cargo/credentials.toml
	.gem/credentials .m2/settings.xml .gradle/gradle.properties .cache/huggingface/token .bash_history .zsh_history
	.config/gh .config/glab-cli .config/gcloud .config/git/credentials .config/op .config/doctl .config/rclone
	.config/sops .config/containers/auth.json .local/share/keyrings .local/share/fish
	.mozilla .config/google-chrome .config/chromium .config/BraveSoftware
	Library/Keychains Library/Cookies Library/Safari
	_netrc AppData/Roaming/gnupg AppData/Roaming/gcloud AppData/Roaming/rclone AppData/Roaming/postgresql
	AppData/Roaming/Microsoft/Credentials AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine AppData/Roaming/Mozilla
	AppData/Local/Google/Chrome AppData/Local/Microsoft/Edge AppData/Local/BraveSoftware`),
	"AppData/Roaming/GitHub CLI", "Library/Application Support/Microsoft Edge",
	"Library/Application Support/Google", "Library/Application Support/Chromium",
	"Library/Application Support/BraveSoftware", "Library/Application Support/Firefox",
)

// credentialVariables each move one of those places.
var credentialVariables = strings.Fields(`
	GNUPGHOME AWS_SHARED_CREDENTIALS_FILE AZURE_CONFIG_DIR KUBECONFIG DOCKER_CONFIG NETRC PGPASSFILE
	PASSWORD_STORE_DIR GH_CONFIG_DIR CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS HISTFILE`)

// caches are the folders in a home that builds write to. The rest of ~/.cache
// stays read-only: it holds programs that later run outside the sandbox.
var caches = strings.Fields(`
	.cache/golangci-lint .cache/staticcheck .cache/pip .cache/uv .cache/ccache .cache/sccache .cache/zig
	.cache/deno .cache/node-gyp .npm/_cacache .npm/_logs .cargo/registry .cargo/git .gradle/caches .gradle/daemon
	.gradle/native .m2/repository Library/Caches/pip`)

// xdgVariables move whole folders of a home.
var xdgVariables = map[string]string{".cache/": "XDG_CACHE_HOME", ".config/": "XDG_CONFIG_HOME", ".local/share/": "XDG_DATA_HOME"}

// inHome returns the real paths of names that count from the home folder: where a variable has moved each, and its usual place.
func inHome(env config.Env, names []string) (paths []string) {
	env.Dir = env.Home
	for _, name := range names {
		for folder, variable := range xdgVariables {
			if rest, ok := strings.CutPrefix(name, folder); ok && env.Vars[variable] != "" {
				paths = append(paths, resolve(filepath.Join(env.Vars[variable], rest)))
			}
		}
		paths = append(paths, resolve(env.Expand(name)))
	}
	return paths
}

// privatePaths are the places that are hidden whatever the user's settings say.
func privatePaths(env config.Env, root string) []string {
	// smol's .env is named beside its folder because it may be a link to elsewhere.
	names := slices.Concat(credentials, host.PrivatePaths(env), []string{env.Data(), env.Data(".env")})
	for _, variable := range credentialVariables {
		names = append(names, filepath.SplitList(env.Vars[variable])...)
	}
	// Keys are looked for in the .env files above the workspace too.
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if above := filepath.Join(filepath.Dir(dir), ".env"); disk.Exists(above) && !disk.IsDir(above) {
			names = append(names, above)
		}
	}
	// A variable may name the home folder itself or /dev/null, and hiding those would break every command.
	home := resolve(env.Home)
	return slices.DeleteFunc(inHome(env, names), func(path string) bool { return inside(home, path) || path == os.DevNull })
}

// skillPaths are the folders inside those places whose scripts a skill may ask to run.
func skillPaths(env config.Env) (paths []string) {
	for _, h := range host.All {
		paths = append(paths, h.UserSkills(env)...)
	}
	return paths
}

func (w *Workspace) cachePaths(more []string) []string {
	goCache := ".cache/go-build"
	if moved := w.env.Vars["GOCACHE"]; filepath.IsAbs(moved) {
		goCache = moved
	} else if runtime.GOOS == "darwin" {
		goCache = "Library/Caches/go-build"
	}
	paths := inHome(w.env, slices.Concat([]string{goCache}, caches, more))
	// Go builds nothing without its cache, and could not make it from inside the sandbox.
	if _, ok := w.Program("go"); ok {
		_ = os.MkdirAll(paths[0], 0o700) // If this fails, go reports it.
	}
	return paths
}
