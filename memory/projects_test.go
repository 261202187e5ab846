package memory

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"smol/internal/config"
	"smol/internal/project"
)

// A machine is a scratch home that holds a repository named starter.
type machine struct {
	t   *testing.T
	env config.Env
}

func newMachine(t *testing.T) machine {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := machine{t, config.Env{Home: home, Dir: home, Now: time.Now, Vars: map[string]string{"PATH": os.Getenv("PATH")}}}
	m.git("init", "-q", "starter")
	m.git("-C", "starter", "commit", "-q", "--allow-empty", "-m", "first")
	return m
}

func (m machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) git(args ...string) string {
	cmd := exec.CommandContext(m.t.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = m.env.Home
	cmd.Env = append(m.env.Environ("PATH"), "HOME="+m.env.Home)
	out, err := cmd.Output()
	m.must(err)
	return strings.TrimSpace(string(out))
}

func (m machine) write(name, content string) {
	path := m.env.Expand(name)
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	m.must(os.WriteFile(path, []byte(content), 0o600))
}

func (m machine) move(from, to string) {
	m.must(os.MkdirAll(filepath.Dir(m.env.Expand(to)), 0o700))
	m.must(os.Rename(m.env.Expand(from), m.env.Expand(to)))
}

func (m machine) open(dir string) Memory {
	p, err := project.NewFinder(m.env, dir).Resolve("")
	m.must(err)
	return Open(m.env, p)
}

// start reads a project's memory as a server does when it starts.
func (m machine) start(dir string) []string {
	entries, err := m.open(dir).Entries(m.t.Context(), Project)
	m.must(err)
	m.must(m.open(dir).Register(m.t.Context()))
	return entries
}

func (m machine) save(dir, entry string) {
	_, _, err := m.open(dir).Apply(m.t.Context(), Project, []Operation{{Action: "add", Content: entry}}, func(string) error { return nil })
	m.must(err)
	m.must(m.open(dir).Register(m.t.Context()))
}

// However repositories are moved, cloned, renamed and deleted, each has just the memory that it wrote.
func TestMemoryStaysWithItsRepository(t *testing.T) {
	m := newMachine(t)
	paths := []string{"work/a", "work/b", "work/c", "far/a", "far/b"}
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		for _, dir := range []string{"work", "far", ".smol"} {
			m.must(os.RemoveAll(m.env.Expand(dir)))
		}
		written := map[string][]string{} // by the path of each repository that exists
		exists := func(path string) bool { return written[path] != nil }
		check := func(path string) {
			if got := m.start(path); !slices.Equal(got, written[path]) {
				t.Fatalf("seed %d: %s has %q, and wrote %q", seed, path, got, written[path])
			}
		}
		for step := range 50 {
			path, other := pick(paths...), pick(paths...)
			switch action := pick("move", "move", "move", "delete", "delete", "save", "save", "open"); {
			case !exists(path) && exists(other) && action == "move":
				m.move(other, path)
				written[path] = written[other]
				delete(written, other)
			case !exists(path):
				source := "starter"
				if exists(other) {
					source = other
				}
				m.git("clone", "-q", source, path)
				if step%2 == 0 { // as if cloned from a server, under the name that git gives it
					m.git("-C", path, "remote", "set-url", "origin", "https://example.com/team/"+filepath.Base(path))
				}
				written[path] = []string{}
			case action == "move":
				m.move(path, "work/aside")
				if exists(other) && other != path {
					m.move(other, path)
				}
				m.move("work/aside", other)
				written[path], written[other] = written[other], written[path]
			case action == "delete":
				m.must(os.RemoveAll(m.env.Expand(path)))
				delete(written, path)
			case action == "save":
				written[path] = append(written[path], fmt.Sprint("fact ", step))
				m.save(path, fmt.Sprint("fact ", step))
			default:
				check(path)
			}
		}
		for _, path := range paths {
			if exists(path) {
				check(path)
			}
		}
	}
}

func TestMemoryOfTheFirstReleaseIsNotAdoptedOnAGuess(t *testing.T) {
	m := newMachine(t)
	m.git("clone", "-q", "starter", "acme/api")
	m.git("clone", "-q", "starter", "globex/api")
	m.write(".smol/memories/projects/api-1/MEMORY.md", "Acme pays late")
	m.write(".smol/memories/projects/index.json", fmt.Sprintf(
		`{"version": 1, "projects": [{"folder": "api-1", "dirs": [%q], "rootCommit": %q}]}`,
		m.env.Expand("acme/api/.git"), m.git("-C", "starter", "rev-parse", "HEAD")))
	m.move("acme/api", "old")
	if got := m.start("globex/api"); len(got) > 0 {
		t.Errorf("another clone has %q", got)
	}
	m.git("init", "-q", "acme/api")
	if got := m.start("acme/api"); len(got) > 0 || !m.open("acme/api").HasRelatedOrphan(t.Context()) {
		t.Errorf("a stranger at the old path has %q, or is not told", got)
	}
	m.must(os.RemoveAll(m.env.Expand("acme/api")))
	m.move("old", "acme/api")
	m.start("acme/api")
	m.move("acme/api", "moved")
	if got := m.start("moved"); !slices.Equal(got, []string{"Acme pays late"}) {
		t.Errorf("the owner has %q", got)
	}
}

func TestEntriesWhosePathsAreGone(t *testing.T) {
	m := newMachine(t)
	m.write("starter/src/cart/cart.go", "package cart")
	for _, entry := range []string{
		"Totals are in src/cart/total.go:12.", "See `tax.go`", "Run ./deploy first", "Keys are in ~/keys/shop.", "Fixtures go in (src/data)",
		"Totals are in cart/cart.go, or cart.go", "Use Node.js and/or Bun, e.g. for CI/CD", "GET /api/v1 is in github.com/a/b.go",
		"Name tests src/*_test.go", "Docs are at https://example.com/a.html", "The 1/2.5 ratio",
	} {
		m.save("starter", entry)
	}
	var got []string
	for _, stale := range m.open("starter").Stale(t.Context()) {
		got = append(got, stale.Path)
	}
	if want := []string{"src/cart/total.go", "tax.go", "./deploy", "~/keys/shop", "src/data"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
