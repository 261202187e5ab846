package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"smol/fixtures/system"
	"smol/internal/config"
	"smol/internal/disk"
)

// homeWithWorktree holds the repository shop, its worktree fix, a folder that
// only claims to be one, and folders of other kinds.
func homeWithWorktree(t *testing.T) config.Env {
	env := config.Env{Home: disk.RealPath(t.TempDir()), Vars: map[string]string{"PATH": os.Getenv("PATH")}}
	for _, dir := range strings.Fields(".git .smol shop/api/v1 shop/web/.smol shop/lib/.git notes/2027 forged tmp/.git tmp/a") {
		if err := os.MkdirAll(filepath.Join(env.Home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, args := range [][]string{
		{"init"},
		{"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "first"},
		{"worktree", "add", "../fix"},
	} {
		if _, err := Git(t.Context(), env, filepath.Join(env.Home, "shop"), args...); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(env.Home, "forged", ".git"), []byte("gitdir: ../shop/.git/worktrees/fix\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return env
}

func TestResolve(t *testing.T) {
	env := homeWithWorktree(t)
	const none, refused = "none", "refused"
	for _, c := range []struct{ dir, flag, arg, want string }{
		{dir: "shop/api/v1", want: "shop"},
		{dir: "shop/web", want: "shop/web"},
		{dir: "notes/2027", want: "notes/2027"},
		{dir: "tmp/a", want: "tmp/a"}, // An empty .git marks nothing.
		{dir: "shop/lib", want: "shop"},
		{dir: "shop", flag: "api", want: "shop/api"},
		{dir: "shop", flag: "api", arg: "api/v1", want: "shop/api"},
		{dir: ".", want: none},
		{dir: "shop", flag: "/", want: none},
		{dir: "shop", flag: "${workspaceFolder}", want: none},
		{dir: ".", arg: "~/shop/api", want: "shop"},
		{dir: "notes", arg: "~/shop", want: "shop"},
		{dir: "notes", arg: "~", want: refused},
		{dir: "shop", arg: "web", want: "shop/web"},
		{dir: "shop", arg: "../fix", want: "fix"},
		{dir: "fix", arg: "../shop", want: "shop"},
		{dir: "shop", arg: "../notes", want: refused},
		{dir: "shop", arg: "../forged", want: refused},
		{dir: "shop", flag: "api", arg: ".", want: refused},
	} {
		env.Dir = filepath.Join(env.Home, c.dir)
		p, err := NewFinder(env, c.flag).Resolve(c.arg)
		got, _ := filepath.Rel(env.Home, p.Root)
		if errors.Is(err, ErrNone) {
			got = none
		} else if err != nil {
			got = refused
		}
		if filepath.ToSlash(got) != c.want {
			t.Errorf("%+v gives %s, %v", c, got, err)
		}
	}
}

func TestALinkOutOfTheProjectIsRefused(t *testing.T) {
	env := homeWithWorktree(t)
	env.Dir = filepath.Join(env.Home, "shop")
	system.Link(t, "../notes", filepath.Join(env.Dir, "out"))
	if p, err := NewFinder(env, "").Resolve("out"); err == nil || errors.Is(err, ErrNone) {
		t.Errorf("it gives %q, %v", p.Root, err)
	}
}

func TestWorktreesShareACommonDir(t *testing.T) {
	env := homeWithWorktree(t)
	for dir, want := range map[string]string{"shop": "shop/.git", "fix": "shop/.git", "shop/web": "shop/.git", "notes": "notes"} {
		env.Dir = filepath.Join(env.Home, dir)
		p, err := NewFinder(env, "").Resolve("")
		if err != nil || p.CommonDir() != filepath.Join(env.Home, want) {
			t.Errorf("%s gives %s, %v; want %s", dir, p.CommonDir(), err, want)
		}
	}
}

func TestBelowKeepsTheSpellingOfTheRest(t *testing.T) {
	for _, c := range [][3]string{
		{`C:\Shop\src\Cart.go`, `c:/shop`, "src/Cart.go"}, {`C:\Shop\a.go`, `\\?\C:\Shop`, "a.go"},
		{"/shop/a.go", "/shop", "a.go"}, {"/shopping/a.go", "/shop", ""}, {"/a.go", "", ""},
	} {
		if got, ok := Below(c[0], c[1]); got != c[2] || ok != (got != "") {
			t.Errorf("%q gives %q", c, got)
		}
	}
}
