package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// released copies what a release wrote. The project's repository is made
// again with the same root commit, so this is also a project that has moved.
func released(t *testing.T, version string) (home, dir string) {
	home = t.TempDir()
	dir = filepath.Join(home, "shop")
	if err := os.CopyFS(home, os.DirFS("../../fixtures/releases/"+version)); err != nil {
		t.Fatal(err)
	}
	git := shell(t, home, dir, "git init -q && git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m first")
	git.Env = append(git.Env, "GIT_AUTHOR_DATE=2027-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2027-01-01T00:00:00Z")
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return home, dir
}

// everyRelease has commands, each with what it must print, for the data that all releases stored alike.
var everyRelease = [][]string{
	{"call memory action=read", "Prefers tabs.", "Servers run Debian.", "Prices are whole cents.", "23/3000"},
	{"call smol_wiki action=read", "2027-01-02: Floats lose cents."},
	{"call smol_plan action=next topic='C++ port'", "Port the tests", "1/2"},
	{"call skill_manage action=patch name=cut-release old_string=push new_string=publish", "cut-release"},
	{"log 7", "+Tag, then push."},
	{"log 6", "+- [x] Port Total"},
	{"codemap changes", "cart/cart.go"},
	{"codemap update && while read -r line; do echo \"$line\"; done <.smol/cart/codemap.md", "Adds up an order."},
	{"sessions list --limit 10", "5. ", "Does Total truncate?"},
	{"sessions search got 1099", "464749cf", "ses_d2ad2a345ffe4kVQZQAeJZY3Tv"},
	{"sessions show 464749cf", "Subagent report: cart.go truncates."},
	{"install cursor", "installed"},
}

// oneRelease has the commands for what is particular to a release. They run first.
var oneRelease = map[string][][]string{
	"0.1.0": nil,
	"0.2.0": {
		// Its project is known by folders that a copy does not have.
		{"attach /home/dev/shop", "1 entry from /home/dev/shop, with its sessions"},
		{"call smol_plan action=read topic='Retry uploads'", "closed", "Three tries are enough.", "The proxy retries now."},
		{"sessions blame NOTES.txt", "Correct the notes.", "1 edit, the last #4"},
		{"sessions restore ses_d2ad13b2bffeb5TYOXhlEtE4um", "Restored 1 session."},
	},
}

func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	releases, err := os.ReadDir("../../fixtures/releases")
	if err != nil || len(releases) != len(oneRelease) {
		t.Fatalf("the releases are %v (%v), and each needs a row in oneRelease", releases, err)
	}
	for version, own := range oneRelease {
		t.Run(version, func(t *testing.T) {
			home, dir := released(t, version)
			for _, c := range slices.Concat(own, everyRelease) {
				out, err := shell(t, home, dir, "smol "+c[0]).CombinedOutput()
				for _, want := range c[1:] {
					if err != nil || !strings.Contains(string(out), want) {
						t.Errorf("smol %s lacks %q (%v):\n%s", c[0], want, err, out)
					}
				}
			}
			if err := os.CopyFS(home, os.DirFS("../../fixtures/stores/claude")); err != nil {
				t.Fatal(err)
			}
			if out, err := shell(t, home, dir, "smol sessions show 90288f43").CombinedOutput(); err == nil {
				t.Errorf("a forgotten session came back:\n%s", out)
			}
		})
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	for file, command := range map[string]string{
		"memories/projects/index.json": "call memory action=add content=More.",
		"history/7.json":               "undo",
		"installed.json":               "install cursor",
		"installed-projects.json":      "install zed --project .",
		"sessions.db":                  "sessions index",
	} {
		home, dir := released(t, "0.1.0")
		path := filepath.Join(home, ".smol", file)
		data, _ := os.ReadFile(path)
		newer := []byte(strings.NewReplacer(`"version":1`, `"version":99`, `"version": 1`, `"version": 99`).Replace(string(data)))
		if file == "sessions.db" {
			newer = data
			newer[63] = 99 // user_version, in SQLite's header
		}
		put(t, path, string(newer))
		out, err := shell(t, home, dir, "smol "+command).CombinedOutput()
		if now, _ := os.ReadFile(path); err == nil || !strings.Contains(strings.ToLower(string(out)), "upgrade") || !bytes.Equal(now, newer) {
			t.Errorf("with a newer %s: %v, %s", file, err, out)
		}
	}
}
