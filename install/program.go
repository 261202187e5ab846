package install

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"smol/internal/config"
	"smol/internal/pathname"
	"smol/internal/safefile"
)

// maxProgram is far above the size of smol's binary, in bytes.
const maxProgram = 1 << 30

// StablePath returns a path at which hosts will go on finding the program that now
// runs from self. If copied is true, KeepCopy must put it there.
func StablePath(env config.Env, self string) (path string, copied bool) {
	if isTemporary(env, self) {
		return copyPath(env), true
	}
	// A package manager's link outlives the versioned folder that it points into.
	if link, _ := env.LookPath(serverName); sameFile(link, self) && !isTemporary(env, link) {
		return link, false
	}
	return self, false
}

// KeepCopy copies the program at self into smol's own folder.
func KeepCopy(ctx context.Context, env config.Env, self string) error {
	data, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	file := safefile.File{Path: copyPath(env), Perm: 0o700, Limit: maxProgram}
	return Setup{Env: env}.store().Edit(ctx, file, func([]byte) ([]byte, error) { return data, nil })
}

func copyPath(env config.Env) string {
	if runtime.GOOS == "windows" {
		return env.Data("bin", serverName+".exe")
	}
	return env.Data("bin", serverName)
}

// isTemporary reports whether path lies in the temporary folder or was built by go run.
func isTemporary(env config.Env, path string) bool {
	_, inTempFolder := pathname.Inside(path, cmp.Or(env.Vars["TMPDIR"], env.Vars["TEMP"], "/tmp"))
	return inTempFolder || goRunBuild.MatchString(filepath.ToSlash(path))
}

// goRunBuild matches where go run builds: a go-build folder, or an entry of Go's cache, wherever that is.
var goRunBuild = regexp.MustCompile(`/go-build|/[0-9a-f]{64}-d/[^/]+$`)

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
