package project

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"smol/fixtures/system"
	"smol/internal/config"
)

// tree is a folder to list.
type tree struct {
	*testing.T
	root string
	env  config.Env
}

func newTree(t *testing.T, names ...string) tree {
	env := config.Env{Home: t.TempDir(), Now: time.Now, Vars: map[string]string{"PATH": os.Getenv("PATH")}}
	tr := tree{t, t.TempDir(), env}
	for _, name := range names {
		tr.write(name, "text")
	}
	return tr
}

func (tr tree) write(name, content string) {
	tr.Helper()
	file := filepath.Join(tr.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)); err != nil {
		tr.Fatal(err)
	}
}

func (tr tree) git(dir string, args ...string) {
	tr.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir, cmd.Env = filepath.Join(tr.root, dir), append(tr.env.Environ("PATH"), "HOME="+tr.env.Home)
	if out, err := cmd.CombinedOutput(); err != nil {
		tr.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (tr tree) list(filter Filter) (paths []string) {
	tr.Helper()
	files, err := Files(tr.Context(), tr.env, tr.root, filter)
	if err != nil {
		tr.Fatal(err)
	}
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

func (tr tree) want(filter Filter, paths string) {
	tr.Helper()
	if got := strings.Join(tr.list(filter), " "); got != paths {
		tr.Errorf("with %+v listed\n%s\nwant\n%s", filter, got, paths)
	}
}

func TestFilesFollowsGit(t *testing.T) {
	tr := newTree(t, "a.go", "gone.go", "forced.tmp", "x.tmp", "keep.tmp", "résumé.go",
		"sub.module/s.go", "sub.module/s.log", "nested/n.go", "nested/n.tmp")
	tr.write("sub.module/.gitignore", "*.log\n")
	for _, dir := range []string{".", "sub.module", "nested"} {
		tr.git(dir, "init", "-q")
	}
	tr.write(".git/info/exclude", "*.tmp\n!keep.tmp\n")
	tr.git("sub.module", "add", ".")
	tr.git("sub.module", "commit", "-qm", "Start")
	tr.git(".", "add", "-f", "gone.go", "forced.tmp", "sub.module")
	if err := os.Remove(filepath.Join(tr.root, "gone.go")); err != nil {
		t.Fatal(err)
	}
	tr.want(Filter{}, "a.go forced.tmp keep.tmp nested/n.go nested/n.tmp résumé.go sub.module/.gitignore sub.module/s.go")
	tr.want(Filter{Include: []string{"*.go"}, Exclude: []string{"nested/", "/a.go"}}, "résumé.go sub.module/s.go")
	tr.want(Filter{Include: []string{"nested"}}, "nested/n.go nested/n.tmp")

	t.Setenv("PATH", "")
	tr.want(Filter{}, "a.go keep.tmp nested/n.go nested/n.tmp résumé.go sub.module/.gitignore sub.module/s.go")
}

func TestFilesNeverCrossesALink(t *testing.T) {
	tr, outside := newTree(t, "docs/a.txt"), newTree(t, "a.txt")
	tr.git(".", "init", "-q")
	tr.git(".", "add", ".")
	docs := filepath.Join(tr.root, "docs")
	if err := os.RemoveAll(docs); err != nil {
		t.Fatal(err)
	}
	system.Link(t, outside.root, docs)
	tr.want(Filter{}, "docs")
}

func TestFilesWithoutARepository(t *testing.T) {
	tr := newTree(t, "a.go", "a.log", "node_modules/m/i.js", "build/o.js", "src/build/b.go", "vendor/v.go")
	tr.write(".gitignore", "\uFEFF*.log\r\n!vendor/\r\n")
	tr.want(Filter{}, ".gitignore a.go src/build/b.go vendor/v.go")
}

func TestFilesInAFolderThatItsRepositoryIgnores(t *testing.T) {
	tr := newTree(t, "scratch/a.go")
	tr.write(".gitignore", "*\n")
	tr.git(".", "init", "-q")
	tr.root = filepath.Join(tr.root, "scratch")
	tr.want(Filter{}, "a.go")
}

func TestFilesRefusesTooMany(t *testing.T) {
	tr := newTree(t, "a", "b", "c/d")
	for range 2 {
		if _, err := listFiles(t.Context(), tr.env, tr.root, Filter{}, 2, nil); !errors.Is(err, ErrTooManyFiles) {
			t.Errorf("three files with room for two: %v", err)
		}
		if files, err := listFiles(t.Context(), tr.env, tr.root, Filter{Exclude: []string{"c"}}, 2, nil); len(files) != 2 {
			t.Errorf("narrowed to two files: %v, %v", files, err)
		}
		tr.git(".", "init", "-q")
	}
}

func TestWalkAgreesWithGit(t *testing.T) {
	tr := newTree(t, "a.go", "b.txt", "{x}", "#c", "!d", "e ", "a/a.go", "a/b/a.go", "a/b/c/b.txt", "b/a", "b/c/a/x.go")
	tr.git(".", "init", "-q")
	segment := rapid.SampledFrom([]string{"a", "b", "c", "*", "**", "*.go", "?.txt", "[ab]", "[!a]*", "{x}", `\#c`, `\!d`, `e\ `, "a*"})
	rule := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "!", "/", "!/", "#"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(segment, 1, 3).Draw(t, "segments"), "/") +
			rapid.SampledFrom([]string{"", "", "/", " "}).Draw(t, "end")
	})
	path := os.Getenv("PATH")
	rapid.Check(t, func(rt *rapid.T) {
		for _, file := range []string{".gitignore", "a/.gitignore", ".git/info/exclude"} {
			tr.write(file, strings.Join(rapid.SliceOfN(rule, 0, 3).Draw(rt, file), "\n"))
		}
		t.Setenv("PATH", path)
		want := tr.list(Filter{})
		t.Setenv("PATH", "")
		if got := tr.list(Filter{}); !slices.Equal(got, want) {
			rt.Fatalf("walked %q, git lists %q", got, want)
		}
	})
}
