package codemap

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"smol/codemap/index"
	"smol/fixtures/system"
	"smol/internal/config"
	"smol/internal/project"
)

// A testProject is a project with a home of its own.
type testProject struct {
	t interface {
		Helper()
		Fatal(...any)
	}
	root string
	env  config.Env
}

// newTestProject takes pairs of a path and its content. Its clock is a minute ahead, so that the cache trusts new files.
func newTestProject(t *testing.T, files ...string) testProject {
	root, err := filepath.EvalSymlinks(t.TempDir())
	w := testProject{t, root, config.Env{
		Home: t.TempDir(), Vars: map[string]string{"PATH": os.Getenv("PATH")},
		Now: func() time.Time { return time.Now().Add(time.Minute) },
	}}
	w.must(err)
	for pair := range slices.Chunk(files, 2) {
		w.write(pair[0], pair[1])
	}
	return w
}

func (w testProject) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w testProject) path(name string) string { return filepath.Join(w.root, name) }

func (w testProject) write(name, content string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	w.must(os.WriteFile(w.path(name), []byte(content), 0o644))
}

func (w testProject) read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	return string(data)
}

func (w testProject) git(args ...string) {
	w.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir, cmd.Env = w.root, append(w.env.Environ("PATH"), "HOME="+w.env.Home)
	w.must(cmd.Run())
}

// open stands for a new process.
func (w testProject) open() *Map { return New(w.env, w.root, project.Filter{}) }

func (w testProject) update() Report {
	w.t.Helper()
	r, err := w.open().Update(context.Background(), nil)
	w.must(err)
	return r
}

func (w testProject) find(query string) (paths []string) {
	w.t.Helper()
	found, err := w.open().Find(context.Background(), query, "", nil)
	w.must(err)
	for _, f := range slices.Concat(found.Declarations, found.Files) {
		paths = append(paths, f.Path)
	}
	return paths
}

// mapFiles returns every file in .smol with its content.
func (w testProject) mapFiles() map[string]string {
	files := map[string]string{}
	w.must(fs.WalkDir(os.DirFS(w.root), index.Folder, func(p string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			files[p] = w.read(p)
		}
		return err
	}))
	return files
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestOddFilesAreCountedByReason(t *testing.T) {
	w := newTestProject(t, "résumé.go", "package a\n", "mark.go", "package a // \uFFFD\n", "logo.png", "\x89PNG\x00",
		"app.js", strings.Repeat("a=1;", 1000), "notes.md", strings.Repeat("One long paragraph. ", 200), "data.csv", "",
		".env", "A=1", "deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\n", "locked.go", "package a\n")
	w.must(os.Truncate(w.path("data.csv"), 600<<20))
	want := Skipped{index.Binary: 1, index.Minified: 1, index.Huge: 1, index.Secret: 2}
	files := 4
	if system.CanLink() {
		system.Link(t, "loop", w.path("loop"))
		want[index.Link] = 1
	}
	if runtime.GOOS != "windows" { // which has no such pipes or names
		w.must(exec.Command("mkfifo", w.path("pipe")).Run())
		w.write("line\nbreak.go", "package a\n")
		want[index.Special], want[index.OddName] = 1, 1
	}
	w.must(os.Chmod(w.path("locked.go"), 0))
	if _, err := os.ReadFile(w.path("locked.go")); err != nil { // root and Windows read it all the same
		want[index.Unreadable], files = 1, 3
	}
	for range 2 { // the second time from the cache
		r := w.update()
		equal(t, "skipped", r.Skipped, want)
		equal(t, "files", r.Files, files)
	}
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	w := newTestProject(t, "a.go", "package a\n")
	written := time.Now()
	w.env.Now = func() time.Time { return written } // so the edits follow at once, however slow the machine is
	for i := range 5 {
		w.update()
		before, err := os.Stat(w.path("a.go"))
		w.must(err)
		w.write("a.go", fmt.Sprintf("package %c\n", 'b'+i))
		w.must(os.Chtimes(w.path("a.go"), before.ModTime(), before.ModTime()))
		equal(t, "modified", w.update().Modified, []string{"a.go"})
	}
}

func TestADamagedCacheOnlyCostsTime(t *testing.T) {
	w := newTestProject(t, "a.txt", strings.Repeat("walrus\n", 100_000), "b.txt", "seal")
	for _, damage := range []func([]byte) []byte{
		func(b []byte) []byte { return b },
		func(b []byte) []byte { return b[:len(b)/2] },
		func(b []byte) []byte { b[3] ^= 1; return b },
		func([]byte) []byte { return nil },
	} {
		equal(t, "found", w.find("walrus"), []string{"a.txt"})
		for _, name := range []string{"files", "terms", "history"} {
			cache := w.open().index.CachePath(name)
			data, err := os.ReadFile(cache)
			w.must(errors.Join(err, os.WriteFile(cache, damage(data), 0o600)))
		}
	}
	w.find("walrus")
	w.write("a.txt", "narwhal")
	equal(t, "found after an edit", w.find("walrus"), []string(nil))
}

func TestACancelledRunKeepsItsWork(t *testing.T) {
	w := newTestProject(t)
	const files = 3000
	for i := range files {
		w.write(fmt.Sprintf("f%d.txt", i), "")
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := w.open().Update(ctx, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("cancelled, but got %v", err)
	}
	left := 0
	r, err := w.open().Update(t.Context(), func(_, total int) { left = total })
	w.must(err)
	if r.Files != files || left >= files {
		t.Errorf("mapped %d files and read %d again", r.Files, left)
	}
}

func TestUpdatesAtOnce(t *testing.T) {
	w := newTestProject(t, "a/a.go", "package a\n", "b/b.go", "package b\n", ".smol/a/codemap.md", "Mine.\n")
	shared := w.open()
	var wg sync.WaitGroup
	for _, m := range []*Map{shared, shared, w.open(), w.open()} {
		wg.Go(func() {
			_, errFind := m.Find(t.Context(), "package", "", nil)
			if _, err := m.Update(t.Context(), nil); errors.Join(err, errFind) != nil {
				t.Error(err, errFind)
			}
		})
	}
	wg.Wait()
	equal(t, "files", slices.Sorted(maps.Keys(w.mapFiles())),
		[]string{".smol/a/codemap.md", ".smol/b/codemap.md", ".smol/codemap.json", ".smol/codemap.md"})
	equal(t, "summaries", strings.Count(w.read(".smol/a/codemap.md"), "Mine."), 1)
}
