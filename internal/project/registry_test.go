package project

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"smol/fixtures/system"
	"smol/internal/config"
	"smol/internal/disk"
)

func (w world) path(name string) string { return filepath.Join(w.env.Home, name) }

func (w world) project(name string) Project { return Project{w.path(name), w.env.Home} }

func (w world) registry() *Registry {
	r, err := LoadRegistry(w.env)
	if err != nil {
		w.Fatal(err)
	}
	return r
}

// remember returns a time at which the folders were as they are now.
func (w world) remember(names ...string) time.Time {
	for _, name := range names {
		if err := Remember(w.Context(), w.env, w.path(name)); err != nil {
			w.Fatal(err)
		}
	}
	return time.Now()
}

func TestWhichProjectKeepsTheMemory(t *testing.T) {
	const hosted = "git -C a remote add origin https://user:pw@example.com/team/a.git"
	const newHome = "mv .smol old; cp old .smol; "
	for name, c := range map[string]struct{ before, after, has, lacks string }{
		"renamed":           {"repo a", "mv a b", "b", ""},
		"moved far":         {"repo a", "mkdir x; mv a x/b; repo a", "x/b", "a"},
		"no repository":     {"mkdir a", "mv a b; mkdir a", "b", "a"},
		"before git init":   {"mkdir a", "repo a; mv a b", "b", ""},
		"git init anew":     {"repo a", "rm a/.git; repo a", "a", ""},
		"a worktree":        {"repo a", "git -C a worktree add -q ../w", "w", ""},
		"a starter's clone": {"repo s; git clone -q s a; git clone -q s b", "mv a c", "c", "b"},
		"changed places":    {"repo a; repo b", "mv a c; mv b a; mv c b", "b", "a"},
		"a copy":            {"repo a", "cp a b; rm a", "", "b"},
		"deleted":           {"repo s; git clone -q s a", "rm a; git clone -q s a", "", "a"},
		"emptied":           {"repo a; repo s", "rm a/.git; git clone -q s a", "", "a"},
		"a restored home":   {"repo a", "cp a x; cp .smol y; rm a; rm .smol; cp x a; cp y .smol", "a", ""},
		"a new machine":     {"repo a; " + hosted, newHome + "rm a; repo a; git -C a remote add origin git@example.com:team/a", "a", ""},
		"a new stranger":    {"repo a", newHome + "rm a; repo a", "", "a"},
		"moved and cloned":  {"repo a; " + hosted, "mkdir x; mv a x/b; repo a; " + hosted, "x/b", "a"},
		"moved and copied":  {"repo s; cp s a", "mkdir x; mv a x/b; cp s a", "x/b", "a"},
		"set aside":         {"repo a; " + hosted, "mv a old; repo a; " + hosted, "old", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, c.before)
			r := w.registry()
			r.SetMemory(w.project("a"), "mine")
			if err := r.Save(t.Context()); err != nil {
				t.Fatal(err)
			}
			old := readFileID(w.path("a"))
			w.run(c.after)
			if name == "moved and copied" && readFileID(w.path("a")).Born == old.Born {
				t.Skip("the copy got the birth time of the folder that had its name, as NTFS has it for some seconds")
			}
			if c.lacks != "" && w.registry().MemoryOf(w.project(c.lacks)) != "" {
				t.Errorf("%s has the memory", c.lacks)
			}
			w.remember(c.lacks)
			if c.has != "" && w.registry().MemoryOf(w.project(c.has)) != "mine" {
				t.Errorf("%s lacks the memory", c.has)
			}
		})
	}
}

func TestThePastFollowsItsProject(t *testing.T) {
	w := newWorld(t, "repo api; mkdir api/Src; repo api/lib; git -C api worktree add -q ../fix")
	opened := "api/Src"
	if system.CanLink() {
		system.Link(t, "api", w.path("link"))
		opened = "link/Src"
	}
	before := w.remember(opened, "api/lib")
	w.run("rm fix; mv api old; repo api")
	after := time.Now()
	for _, c := range []struct {
		recorded     string
		at           time.Time
		owner, today string
	}{
		{"api/Src", before, "old", "old/Src"},
		{"api/lib", before, "old", "old/lib"},
		{"fix/Src", before, "old", "old/Src"},
		{"api", after, "api", "api"},
	} {
		for _, asker := range []string{"old", "api"} {
			if got := w.registry().Scope(w.project(asker))(w.path(c.recorded), c.at); got != (asker == c.owner) {
				t.Errorf("%+v: in the scope of %s: %v", c, asker, got)
			}
		}
		if got, found := w.registry().Locate(w.path(c.recorded), c.at); got != w.path(c.today) || !found {
			t.Errorf("%+v: located at %s, %v", c, got, found)
		}
	}
	w.remember("old")
	names := w.registry().Names(w.path("fix/Src"), before)
	for _, want := range []string{"api/Src", "old/Src", opened, "fix/Src"} {
		if !slices.Contains(names, Key(w.path(want))) {
			t.Errorf("the names lack %s: %q", want, names)
		}
	}
}

func TestAMissingProjectCanBeAttached(t *testing.T) {
	w := newWorld(t, "repo a")
	r := w.registry()
	r.SetMemory(w.project("a"), "mine")
	if err := r.Save(t.Context()); err != nil {
		t.Fatal(err)
	}
	before := time.Now()
	w.run("cp a b; rm a")
	r = w.registry()
	if _, found := r.Locate(w.path("a"), before); found {
		t.Error("a deleted project was found")
	}
	if got := r.Related(w.project("b")); !slices.Equal(got, []Missing{{"mine", w.path("a"), true}}) {
		t.Errorf("related: %v", got)
	}
	r.Attach(w.project("b"), "mine", "")
	if !r.Scope(w.project("b"))(w.path("a"), before) {
		t.Error("the past did not come along")
	}
}

func TestLoadingAroundAProjectGivesTheSameAnswers(t *testing.T) {
	w := newWorld(t, "repo s; git clone -q s a; git clone -q s b; repo c")
	r := w.registry()
	for _, name := range []string{"a", "b", "c"} {
		r.SetMemory(w.project(name), "of "+name)
	}
	if err := r.Save(t.Context()); err != nil {
		t.Fatal(err)
	}
	home := readFileID(w.env.Home)
	w.run("rm a")
	if readFileID(w.env.Home) != home {
		t.Skip("a folder's birth time moves with its content here, as under Wine, so every project seems changed")
	}
	b := w.project("b")
	around, err := LoadRegistryAround(w.env, b)
	if err != nil || len(around.records) != 2 || around.MemoryOf(b) != "of b" {
		t.Fatalf("loaded %d projects, %v", len(around.records), err)
	}
	if got, want := around.Related(b), w.registry().Related(b); len(want) != 1 || !slices.Equal(got, want) {
		t.Errorf("related: %v, want %v", got, want)
	}
}

func TestSpellingsOfOneFolder(t *testing.T) {
	for goos, spellings := range map[string][]string{
		"windows": {`C:\x\Y`, `c:\X\y\`, `C:/x/y`, `\\?\C:\x\y`, `/c/x/y`},
		"darwin":  {"/Users/me/Café", "/users/me/cafe\u0301/"},
		"linux":   {`C:\x\Y`, `\\?\c:\x\y`},
	} {
		for _, spelling := range spellings {
			if got, want := keyOn(goos, spelling), keyOn(goos, spellings[0]); got != want {
				t.Errorf("on %s, %s gives %s, want %s", goos, spelling, got, want)
			}
		}
	}
	if keyOn("linux", "/a/B") == keyOn("linux", "/a/b") || Within("/a/bc", "/a/b") || !Within("/a/b/c", "/a/b/") {
		t.Error("two folders were taken for one, or one for two")
	}
}

// BenchmarkRegistry has 1,000 projects, and asks about 5,000 recorded folders.
func BenchmarkRegistry(b *testing.B) {
	env := config.Env{Home: disk.RealPath(b.TempDir()), Now: time.Now}
	var folders []string
	for i := range 1000 {
		folders = append(folders, filepath.Join(env.Home, "code", "project-"+strconv.Itoa(i)))
		if err := os.MkdirAll(folders[i], 0o700); err != nil {
			b.Fatal(err)
		}
	}
	remember := func(b *testing.B) {
		if err := Remember(b.Context(), env, folders...); err != nil {
			b.Fatal(err)
		}
	}
	remember(b)
	p := Project{folders[500], env.Home}
	b.Run("remember all", func(b *testing.B) {
		for b.Loop() {
			remember(b)
		}
	})
	r, _ := LoadRegistry(env)
	r.SetMemory(p, "mine")
	if err := r.Save(b.Context()); err != nil {
		b.Fatal(err)
	}
	b.Run("memory", func(b *testing.B) {
		for b.Loop() {
			r, _ := LoadRegistryAround(env, p)
			r.MemoryOf(p)
		}
	})
	b.Run("scope", func(b *testing.B) {
		for b.Loop() {
			r, _ := LoadRegistry(env)
			holds, now := r.Scope(p), time.Now()
			for i := range 5000 {
				holds(folders[i%len(folders)]+"/src", now)
			}
		}
	})
}

func TestAnEmptyGitFolderAboveJoinsNoProjects(t *testing.T) {
	w := newWorld(t, "mkdir work/a/.smol; mkdir work/b/.smol")
	r := w.registry()
	r.SetMemory(w.project("work/a"), "mine")
	if err := r.Save(t.Context()); err != nil {
		t.Fatal(err)
	}
	w.run("mkdir work/.git")
	if got := w.registry().MemoryOf(w.project("work/a")); got != "mine" {
		t.Errorf("a has the memory %q", got)
	}
	if got := w.registry().MemoryOf(w.project("work/b")); got != "" {
		t.Errorf("b has the memory %q", got)
	}
}
