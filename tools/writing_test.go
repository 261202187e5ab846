package tools

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"pgregory.net/rapid"

	"smol/internal/config"
	"smol/internal/safefile"
	"smol/internal/text"
)

// desk is the tools over a scratch home, with a project whose path needs care.
type desk struct {
	*Tools
	t *testing.T
}

const deskProject = "мой shop/"

func newDesk(t *testing.T, files map[string]string) desk {
	home := t.TempDir()
	now := func() time.Time { return time.Date(2026, 5, 1, 23, 30, 0, 0, time.FixedZone("west", -8*3600)) }
	env := config.Env{Home: home, Dir: filepath.Join(home, deskProject), Now: now}
	if err := os.Mkdir(env.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return desk{New(env, ""), t}
}

// call takes the arguments as keys and values in turn.
func (d desk) call(tool string, pairs ...string) (reply string, failed bool) {
	args := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i]] = pairs[i+1]
	}
	data, _ := json.Marshal(args)
	for _, candidate := range d.List {
		if candidate.Name == tool {
			return candidate.Run(d.t.Context(), data)
		}
	}
	panic("no tool " + tool)
}

func (d desk) must(tool string, pairs ...string) string {
	d.t.Helper()
	reply, failed := d.call(tool, pairs...)
	if failed {
		d.t.Fatalf("%s %.200q: %s", tool, pairs, reply)
	}
	return reply
}

// files returns the mode and bytes of every file but smol's own history and registry.
func (d desk) files() map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(d.env.Home), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || name == ".smol/history" {
			return fs.SkipDir
		}
		if info, _ := e.Info(); !e.IsDir() && name != ".smol/projects.json" {
			data, _ := os.ReadFile(filepath.Join(d.env.Home, name))
			files[name] = info.Mode().String() + string(data)
		}
		return nil
	})
	if err != nil {
		d.t.Fatal(err)
	}
	return files
}

// savedAs are the ways in which editors save a clean text.
var savedAs = map[string]func(string) string{
	"clean":            func(s string) string { return s },
	"byte-order mark":  func(s string) string { return "\ufeff" + s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"blank lines":      func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n\n") },
	"trailing spaces":  func(s string) string { return strings.ReplaceAll(s, "\n", " \t\n") },
	"UTF-16": func(s string) string {
		var b []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(s, "\n", "\r\n"))) {
			b = append(b, byte(unit), byte(unit>>8))
		}
		return string(b)
	},
}

var editedFiles = []struct {
	tool, path, before, after string
	read, write               []string
}{
	{
		"memory", ".smol/memories/USER.md",
		"Is naïve.\n§\nPort 80.\n§\nLast.\n", "Is naïve.\n§\nPort 81.\n§\nLast.\n",
		[]string{"action", "read", "target", "user"}, []string{"action", "replace", "target", "user", "old_text", "Port", "content", "Port 81."},
	},
	{
		"memory", ".smol/memories/MEMORY.md",
		"Is naïve, port 80.\n§\nLast.\n", "Is naïve, port 81.\n§\nLast.\n",
		[]string{"action", "read", "target", "global"}, []string{"action", "replace", "target", "global", "old_text", "80", "new_text", "81"},
	},
	{
		"smol_plan", deskProject + ".smol/plans/2026-04-30-x.md",
		"1. [X] naïve\n* [ ] naïve too\n  How.\n- [ ] Last\n", "1. [X] naïve\n* [x] naïve too\n  How.\n- [ ] Last\n",
		[]string{"action", "next"}, []string{"action", "done"},
	},
	{
		"skill_manage", ".agents/skills/x/SKILL.md",
		"---\nname: x # kept\ndescription: Is naïve\nmetadata:\n  created-by: smol\n---\nPort 80.\n",
		"---\nname: x # kept\ndescription: Is naïve\nmetadata:\n  created-by: smol\n---\nPort 81.\n",
		[]string{"action", "list"}, []string{"action", "patch", "name", "x", "old_string", "80", "new_string", "81"},
	},
	{
		"smol_wiki", deskProject + ".smol/wiki/memory.md",
		"# memory\n- 2026-01-01: Is naïve\n* Last\n", "# memory\n- 2026-01-01: Is naïve\n* Last\n",
		[]string{"action", "read"}, []string{"entry", "is NAI\u0308VE!"},
	},
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, f := range editedFiles {
		want := newDesk(t, map[string]string{f.path: f.before}).must(f.tool, f.read...)
		for name, save := range savedAs {
			t.Run(f.tool+"/"+name, func(t *testing.T) {
				d := newDesk(t, map[string]string{f.path: save(f.before)})
				if got := d.must(f.tool, f.read...); got != want {
					t.Errorf("read gave\n%s\nwant\n%s", got, want)
				}
				d.must(f.tool, f.write...)
				if got, _ := os.ReadFile(filepath.Join(d.env.Home, f.path)); string(got) != save(f.after) {
					t.Errorf("the write left %q, want %q", got, save(f.after))
				}
			})
		}
	}
}

func TestAnyEditIsUndoneToTheByte(t *testing.T) {
	phrase := rapid.SampledFrom([]string{"naïve", "Port", "Last", "80", "x", "- [ ] a\n- [ ] b", "#!/bin/sh", "C#", "C++", "one\r\ntwo"})
	calls := []struct {
		tool    string
		actions []string
		keys    []string
	}{
		{"memory", []string{"add", "replace", "remove"}, []string{"old_text", "new_text"}},
		{"smol_wiki", []string{"add", "remove"}, []string{"entry"}},
		{"smol_plan", []string{"save"}, []string{"topic", "content"}},
		{"smol_plan", []string{"done"}, nil},
		{"skill_manage", []string{"create", "edit", "delete", "patch"}, []string{"description", "content", "old_string", "new_string"}},
		{"skill_manage", []string{"write_file", "remove_file"}, []string{"file_path", "file_content"}},
	}
	rapid.Check(t, func(r *rapid.T) {
		files := map[string]string{".claude/settings.json": "{}"}
		for _, f := range editedFiles {
			switch form := rapid.SampledFrom([]string{"", "clean", "CRLF", "UTF-16", "Latin-1", "no final newline"}).Draw(r, f.path); form {
			case "":
			case "Latin-1":
				files[f.path] = strings.ReplaceAll(f.before, "ï", "\xef")
			default:
				files[f.path] = savedAs[form](f.before)
			}
		}
		d := newDesk(t, files)
		states := []map[string]string{d.files()}
		for range 5 {
			c := rapid.SampledFrom(calls).Draw(r, "call")
			args := []string{"action", rapid.SampledFrom(c.actions).Draw(r, "action")}
			args = append(args, map[string][]string{"memory": {"target", "user"}, "skill_manage": {"name", "x"}}[c.tool]...)
			for _, key := range c.keys {
				args = append(args, key, phrase.Draw(r, key))
			}
			reply, failed := d.call(c.tool, args...)
			if now := d.files(); !maps.Equal(now, states[len(states)-1]) {
				if failed {
					r.Fatalf("a call that failed changed files: %s", reply)
				}
				states = append(states, now)
			}
		}
		for i := len(states) - 2; i >= 0; i-- {
			if _, err := safefile.New(d.env.Data(), d.env.Now).Undo(t.Context(), 0); err != nil {
				r.Fatal(err)
			}
			if got := d.files(); !maps.Equal(got, states[i]) {
				r.Fatalf("undo left\n%q\nwant\n%q", got, states[i])
			}
		}
	})
}

func TestFiftyOver(t *testing.T) {
	full := strings.Repeat("é", 2000) + "\n§\n" + strings.Repeat("b", 187)
	d := newDesk(t, map[string]string{".smol/memories/MEMORY.md": full})
	before := d.files()
	reply, failed := d.call("memory", "action", "add", "target", "global", "content", strings.Repeat("c", 57))
	for _, want := range []string{"50 over", "2190/2200", "[2000] éé", "[187] bb"} {
		if !failed || !strings.Contains(reply, want) {
			t.Errorf("the reply lacks %q: %.300s", want, reply)
		}
	}
	if !maps.Equal(d.files(), before) {
		t.Error("something was written")
	}
}

func TestWritesAreDatedLocally(t *testing.T) {
	d := newDesk(t, map[string]string{deskProject + ".smol/wiki/memory.md": "# memory\r\n- old"})
	d.must("smol_wiki", "entry", "new")
	d.must("smol_plan", "topic", strings.Repeat("𠮷", 80), "content", "as\r\ngiven ")
	files := d.files()
	for path, want := range map[string]string{
		".smol/wiki/memory.md": "# memory\r\n- old\r\n- 2026-05-01: new\r\n",
		".smol/plans/2026-05-01-" + strings.Repeat("𠮷", 55) + ".md": "as\r\ngiven ",
	} {
		if got := files[deskProject+path]; !strings.HasSuffix(got, want) {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestLimitsAreRefused(t *testing.T) {
	d := newDesk(t, nil)
	d.must("skill_manage", "action", "create", "name", "x", "description", strings.Repeat("é", 1024), "content", strings.Repeat("é", 100_000))
	d.must("skill_manage", "action", "write_file", "name", "x", "file_path", "a", "file_content", strings.Repeat("a", 1<<20))
	before := d.files()
	for want, call := range map[string][]string{
		"limit of 1024":   {"skill_manage", "action", "edit", "name", "x", "description", strings.Repeat("é", 1025)},
		"limit of 100000": {"skill_manage", "action", "patch", "name", "x", "old_string", "\n\né", "new_string", "\n\néé"},
		"at most 64":      {"skill_manage", "action", "create", "name", strings.Repeat("a", 65), "description", "d", "content", "c"},
		"limit of 1 MiB": {"skill_manage", "action", "patch", "name", "x", "file_path", "a",
			"old_string", "a", "new_string", strings.Repeat("b", 1<<20), "replace_all", "true"},
		"NUL character":    {"skill_manage", "action", "edit", "name", "x", "content", "split at \x00"},
		"limit of 80":      {"smol_plan", "topic", strings.Repeat("a", 81), "content", "c"},
		"limit of 1000000": {"smol_plan", "topic", "a", "content", strings.Repeat("c", 1_000_001)},
		"limit of 500": {"memory", "operations", "[" + strings.Repeat(`{"action":"add","content":"a"},`, 500) +
			`{"action":"add","content":"a"}]`},
	} {
		if reply, failed := d.call(call[0], call[1:]...); !failed || !strings.Contains(reply, want) {
			t.Errorf("want an error with %q, got %.200s", want, reply)
		}
	}
	if !maps.Equal(d.files(), before) {
		t.Error("something was written")
	}
}

func TestALongReadCanBeFollowedToItsEnd(t *testing.T) {
	var lines strings.Builder
	for i := range 900 {
		fmt.Fprintf(&lines, "- [ ] line %d of the text\n", i)
	}
	for i, args := range [][]string{{"action", "read"}, nil, {"action", "read"}, {"action", "view", "name", "x"}, {"action", "read"}} {
		if args == nil {
			continue
		}
		f := editedFiles[i]
		d, seen := newDesk(t, map[string]string{f.path: lines.String()}), 0
		for offset, more := "0", true; more; {
			var reply string
			reply, offset, more = strings.Cut(d.must(f.tool, append(args, "offset", offset)...), "offset=")
			seen, offset = seen+strings.Count(reply, "of the text"), strings.TrimSuffix(offset, "]")
		}
		if seen != 900 {
			t.Errorf("%s gave %d of 900 lines", f.tool, seen)
		}
	}
}

func TestSnapshotIsCutAtWholeEntries(t *testing.T) {
	entry := func(i, size int) string { return fmt.Sprintf("<%d %s>", i, strings.Repeat("é", size)) }
	d := newDesk(t, map[string]string{
		".smol/memories/USER.md":   entry(1, 50) + "\n§\n" + entry(2, 900) + "\n§\n" + entry(3, 5),
		".smol/memories/MEMORY.md": entry(4, 200) + "\n§\n" + entry(5, 70),
	})
	whole := d.Snapshot(0)
	for limit := 100; limit <= text.Len(whole); limit++ {
		got := d.Snapshot(limit)
		shown := strings.Count(got, "<")
		note := text.Count(5-shown, "entry") + " did not fit: call memory with action=read]"
		if text.Len(got) > limit || !strings.HasPrefix(got, "# smol memory\n") || strings.Count(got, ">") != shown ||
			got != whole && !strings.HasSuffix(got, note) {
			t.Fatalf("with a limit of %d:\n%s", limit, got)
		}
	}
	if got := d.Snapshot(600); !strings.Contains(got, "<3") || !strings.Contains(got, "<5") {
		t.Errorf("one long entry crowded out the rest:\n%s", got)
	}
}

func TestResourcesOfTheWritingTools(t *testing.T) {
	d := newDesk(t, nil)
	d.must("memory", "action", "add", "content", "Fact")
	d.must("smol_wiki", "entry", "Tip")
	d.must("smol_plan", "topic", "Ship it", "content", "# Ship it\n- [x] a\n- [ ] b")
	d.must("skill_manage", "action", "create", "name", "x", "description", "Does x", "content", "Steps")
	want := map[string]string{
		"smol://snapshot":      `"# smol memory\nNothing is saved yet."`,
		"smol://memory":        `"used":4,"limit":2200,"entries":["Fact"]`,
		"smol://wiki":          `"entries":["2026-05-01: Tip"]},{"kind":"preferences"`,
		"smol://plans":         `"done":1,"total":2,"tasks":[{"number":1,"text":"a","done":true},{"number":2,"text":"b","done":false}]`,
		"smol://skills":        `[{"name":"x","description":"Does x"`,
		"smol://skills/{name}": `---\n\nSteps\n`,
	}
	for _, tool := range d.List {
		for _, r := range tool.Resources {
			if part, ok := want[r.URI]; ok {
				body, err := r.Read(t.Context(), url.Values{"name": {"x"}})
				if got, _ := json.Marshal(body); err != nil || !strings.Contains(string(got), part) {
					t.Errorf("%s is %s (%v), want it to hold %s", r.URI, got, err, part)
				}
				delete(want, r.URI)
			}
		}
	}
	if len(want) > 0 {
		t.Errorf("not offered: %v", want)
	}
}
