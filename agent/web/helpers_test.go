package web_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type args = map[string]any

// A home is a scratch home folder with the repository ~/shop in it.
type home struct {
	*testing.T
	dir string
}

func newHome(t *testing.T) home {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	h := home{t, dir}
	h.must(err)
	h.repository("shop")
	return h
}

func (h home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) path(name string) string { return filepath.Join(h.dir, filepath.FromSlash(name)) }

func (h home) repository(name string) {
	h.write(name+"/README.md", "# "+name+"\n")
	git := exec.Command("git", "init", "-q", h.path(name))
	git.Env = []string{"HOME=" + h.dir, "PATH=" + os.Getenv("PATH")}
	h.must(git.Run())
}

func (h home) write(name, content string) {
	h.Helper()
	h.must(errors.Join(os.MkdirAll(filepath.Dir(h.path(name)), 0o700), os.WriteFile(h.path(name), []byte(content), 0o644)))
}

func (h home) holds(name, want string) {
	h.Helper()
	if got, err := os.ReadFile(h.path(name)); string(got) != want {
		h.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (h home) refuses(err error, why string) {
	h.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		h.Errorf("got the error %v, want one with %q", err, why)
	}
}
