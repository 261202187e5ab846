package install

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/project"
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
	write := func() error {
		return Setup{Env: env}.store().Edit(ctx, file, func([]byte) ([]byte, error) { return data, nil })
	}
	removeOldCopies(file.Path)
	err = write()
	if err == nil || runtime.GOOS != "windows" {
		return err
	}
	// Windows replaces no program that runs, as a host's server does, but it does rename one.
	aside := file.Path + oldCopyMark + rand.Text()[:8]
	if os.Rename(file.Path, aside) != nil {
		return err
	}
	if err := write(); err != nil {
		return errors.Join(err, os.Rename(aside, file.Path))
	}
	return nil
}

// oldCopyMark follows the program's name in that of a copy which was in use when a newer one came.
const oldCopyMark = ".old-"

func removeOldCopies(program string) {
	folder := filepath.Dir(program)
	old, _ := fs.Glob(os.DirFS(folder), filepath.Base(program)+oldCopyMark+"*")
	for _, name := range old {
		_ = os.Remove(filepath.Join(folder, name)) // One that still runs stays until the next install.
	}
}

func copyPath(env config.Env) string {
	if runtime.GOOS == "windows" {
		return env.Data("bin", serverName+".exe")
	}
	return env.Data("bin", serverName)
}

// isTemporary reports whether path lies in the temporary folder or was built by go run.
func isTemporary(env config.Env, path string) bool {
	folders := []string{cmp.Or(env.Vars["TMPDIR"], env.Vars["TEMP"], "/tmp")}
	if runtime.GOOS == "darwin" {
		folders = append(folders, "/tmp") // which is never its TMPDIR
	}
	// Windows spells TEMP with short names such as ANNLEE~1, and macOS reaches both folders through a link.
	resolved := filepath.Join(disk.RealPath(filepath.Dir(path)), filepath.Base(path))
	holdsPath := func(folder string) bool { return project.Within(resolved, disk.RealPath(folder)) }
	return slices.ContainsFunc(folders, holdsPath) || goRunBuild().MatchString(filepath.ToSlash(path))
}

// goRunBuild matches where go run builds: a go-build folder, or an entry of Go's cache, wherever that is.
var goRunBuild = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/go-build|/[0-9a-f]{64}-d/[^/]+$`) })

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
