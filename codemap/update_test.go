package codemap

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestUpdatesEqualAFreshInit(t *testing.T) {
	t.Setenv("PATH", "") // the listing has its own tests, and git would take most of the time
	folders := rapid.SampledFrom([]string{".", "a", "a/b", "a/b/c", "Plans", "_Plans", "wiki", "a/codemap.md"})
	names := rapid.SampledFrom([]string{"x.go", "y.py", "README.md", "z.json", "a b.ts", "`.txt", ".env"})
	contents := rapid.SampledFrom([]string{"", "// Package a adds.\npackage a\nfunc A() {}\n", "package a\nfunc B() {}\n", "def c(): pass\n", "# Files\n## Files\n", "\x00"})
	rapid.Check(t, func(rt *rapid.T) {
		w := newWorkshop(t)
		w.t, w.env.Now = rt, time.Now
		m, files, summaries := w.open(), map[string]string{}, map[string]string{}
		for step := range rapid.IntRange(1, 15).Draw(rt, "steps") {
			dir := folders.Draw(rt, "folder")
			switch file := path.Join(dir, names.Draw(rt, "name")); rapid.IntRange(0, 6).Draw(rt, "step") {
			case 0, 1, 2:
				files[file] = contents.Draw(rt, "content")
				w.write(file, files[file])
			case 3:
				for file := range files {
					if within(file, dir) {
						w.must(os.Remove(w.path(file)))
						delete(files, file)
					}
				}
			case 4:
				if old, err := os.ReadFile(w.path(PagePath(dir))); err == nil && summaries[dir] == "" && step%2 == 0 {
					summaries[dir] = fmt.Sprintf("Summary %d.\n\n## Files\n- mine\n\n", step)
					w.write(PagePath(dir), summaries[dir]+string(old))
				}
			case 5:
				m = w.open()
				fallthrough
			case 6:
				_, err := m.Update(context.Background(), nil)
				w.must(err)
			}
		}
		_, err := m.Update(context.Background(), nil)
		w.must(err)
		if again := w.update(); again.Written != nil {
			rt.Fatalf("a second update wrote %v", again.Written)
		}

		fresh := newWorkshop(t)
		for file, content := range files {
			fresh.write(file, content)
		}
		fresh.update()
		got, want := generatedParts(w), generatedParts(fresh)
		for dir, summary := range summaries {
			if !strings.HasPrefix(w.read(PagePath(dir)), summary) {
				rt.Fatalf("%s lost its summary", dir)
			}
			if _, has := want[PagePath(dir)]; !has {
				delete(got, PagePath(dir))
			}
		}
		if !maps.Equal(got, want) {
			rt.Fatalf("after updates\n%q\nfresh\n%q", got, want)
		}
	})
}

// generatedParts leaves out the time, and the summaries with their records.
func generatedParts(w workshop) map[string]string {
	files := w.shelf()
	for name, content := range files {
		if path.Base(name) == stateName {
			var state struct{ Files map[string]string }
			w.must(json.Unmarshal([]byte(content), &state))
			files[name] = fmt.Sprint(state.Files)
			continue
		}
		_, section, _ := strings.Cut(content, notice)
		files[name] = strings.Join(slices.DeleteFunc(strings.Split(section, "\n"), func(line string) bool { return strings.HasPrefix(line, recordStart) }), "\n")
	}
	return files
}

func TestWhatPeopleWriteSurvives(t *testing.T) {
	const section = filesHeading + "\n" + notice + "\n- `old.go`\n"
	for name, c := range map[string]struct {
		page string
		keep []string
	}{
		"no Files section":      {"Takes payments.", []string{"Takes payments."}},
		"Windows":               {"\uFEFF# Pay\r\n\r\nNa\xEFve.\r\n\r\n" + strings.ReplaceAll(section, "\n", "\r\n"), []string{"\uFEFF# Pay\r\n\r\nNa\xEFve.\r\n\r\n## Files\r\n"}},
		"carriage returns":      {"Pay.\r## Files\r- old.go\r", []string{"Pay.\n", "## Files"}},
		"UTF-16":                {"\xFF\xFEP\x00a\x00y\x00\n\x00", []string{"Pay\n"}},
		"only a comment":        {"<!-- ask Finance -->\n" + section, []string{"ask Finance"}},
		"a longer title":        {"# codemap: pay, the till\n" + section, []string{"the till"}},
		"below the list":        {section + "Mind the rounding.\n\n## Notes\n- `x`: y\n\n## Files\n- z\n", []string{"Mind the rounding.\n", "## Notes\n- `x`: y\n\n## Files\n- z\n"}},
		"an annotated list":     {"## Files\n- old.go\n- `a.go` charges the card\n", []string{"- `a.go` charges the card\n"}},
		"a code block below it": {section + "\n```\nmake\n\n- x\n```\n", []string{"```\nmake\n\n- x\n```\n"}},
		"a merge conflict":      {"<<<<<<< HEAD\nOurs.\n" + section + "=======\nTheirs.\n" + section + ">>>>>>> topic\n", []string{"Ours.", "Theirs."}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t, "pay/a.go", "package pay\n", PagePath("pay"), c.page)
			for _, step := range []func(){
				func() {},
				func() { w.write("pay/b.go", "package pay\n") },
				func() { w.must(os.Remove(w.path(".smol/codemap.json"))) },
				func() { w.must(os.RemoveAll(w.path("pay"))) },
			} {
				step()
				w.update()
				for _, kept := range c.keep {
					if got := w.read(PagePath("pay")); strings.Count(got, kept) != 1 {
						t.Fatalf("want %q once in\n%s", kept, got)
					}
				}
				equal(t, "written by a second update", w.update().Written, []string(nil))
			}
		})
	}
}

func TestASummaryGoesStaleWithItsCode(t *testing.T) {
	w := newWorkshop(t, "pay/a.go", "package pay\n", "ship/a.go", "package ship\n")
	page := PagePath("pay")
	summarise := func(summary string, at time.Duration) {
		w.write(page, summary+"\n"+w.read(page))
		w.must(os.Chtimes(w.path(page), time.Time{}, time.Now().Add(at)))
	}
	stale := func(when string, want ...string) {
		t.Helper()
		r, err := w.open().Changes(t.Context(), nil)
		w.must(err)
		equal(t, "changes "+when, r.Stale, append([]string{}, want...))
		equal(t, "update "+when, w.update().Stale, r.Stale)
		equal(t, "another update "+when, w.update().Stale, r.Stale)
	}
	w.update()
	summarise("One.", -time.Minute)
	w.write("pay/a.go", "package pay // 2\n")
	stale("after an edit that followed the summary", page)
	w.write("pay/a.go", "package pay\n")
	stale("after the edit was undone")
	w.write("pay/a.go", "package pay // 3\n")
	summarise("Two.", time.Minute)
	stale("after a summary that followed the edit")
	w.write("ship/a.go", "package ship // 2\n")
	w.write("pay/rates.json", "{}")
	stale("after edits to other things")
	w.write(page, strings.ReplaceAll(w.read(page), "\n", "\r\n"))
	w.must(os.RemoveAll(w.path("pay")))
	stale("after the folder went", page)
}

func TestLinksLeadNowhere(t *testing.T) {
	for _, link := range []struct{ at, to string }{
		{".smol", "."}, {".smol/src", "."}, {".smol/src/deep", "."}, {".smol/codemap.md", "codemap.md"},
		{".smol/src/deep/codemap.md", "codemap.md"}, {".smol/codemap.json", "codemap.json"}, {".smol/" + scopeName, "codemap.json"},
	} {
		outside := newWorkshop(t, ".smol/codemap.md", "walrus", ".smol/codemap.json", `{"files":{"walrus":""}}`)
		before := outside.shelf()
		w := newWorkshop(t, "src/deep/a.go", "package a\n")
		w.must(os.MkdirAll(w.path(path.Dir(link.at)), 0o755))
		if err := os.Symlink(outside.path(".smol/"+link.to), w.path(link.at)); err != nil {
			t.Skip(err)
		}
		w.must(os.Symlink(outside.path(".smol/codemap.md"), w.path("notes.md")))
		if _, err := w.open().Update(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "link") {
			t.Errorf("with a link at %s: %v", link.at, err)
		}
		equal(t, "the files outside", outside.shelf(), before)
		equal(t, "the head", Head(w.root, 100), "")
		found, _ := w.open().Find(t.Context(), "walrus", "", nil)
		equal(t, "matches", found.Total, 0)
	}
}

func TestHead(t *testing.T) {
	w := newWorkshop(t, "a.go", "package a\n")
	equal(t, "without a map", Head(w.root, 100), "")
	w.write(PagePath("."), "# Shop\n\n## Responsibility\nSells tea.\n\n## Key patterns\n<!-- none -->\n")
	w.update()
	equal(t, "whole", Head(w.root, 100), "# Shop\n## Responsibility\nSells tea.\n## Files\n- `a.go`\n")
	equal(t, "cut", Head(w.root, 40), "# Shop\n## Responsibility\nSells tea.\n")
}

func TestASummaryFollowsAChangeOfCase(t *testing.T) {
	w := newWorkshop(t, "pay/a.go", "package pay\n", PagePath("Pay"), "Takes payments.\n")
	w.update()
	equal(t, "the page", w.read(PagePath("pay"))[:15], "Takes payments.")
	equal(t, "files in .smol", len(w.shelf()), 3)
}

func TestACopyOfOurListIsNoSummary(t *testing.T) {
	w := newWorkshop(t, "a.go", "package a\nfunc A() {}\n", PagePath("."), "Sells tea.\n## Files\n- `a.go` (A)\n")
	w.update()
	equal(t, "copies of the list", strings.Count(w.read(PagePath(".")), "a.go"), 1)
}

func TestNotesInTheListSurvive(t *testing.T) {
	const listed = "- `a.go`: Package pay charges. (Charge)\n"
	for _, c := range []struct{ dir, old, note string }{
		{"pay", listed, listed + "- `Charge()` must be idempotent\n"},
		{"pay", listed, listed + "- `Charge`: ask Finance\n"},
		{"pay", listed, listed + "- deprecated\n"},
		{"pay", listed, listed + "## Folders\n- `old/`: unused\n"},
		{"pay", listed, "- `a.go`: Package pay charges. (Charge) but never twice\n"},
		{"pay", listed, "- `a.go`: The till. (Charge)\n"},
		{".", "- `pay/`: Package pay charges.\n", "- `pay/`: owned by Finance\n"},
	} {
		w := newWorkshop(t, "pay/a.go", "// Package pay charges.\npackage pay\nfunc Charge() {}\n")
		w.update()
		w.write(PagePath(c.dir), strings.Replace(w.read(PagePath(c.dir)), c.old, c.note, 1))
		w.update()
		page := w.read(PagePath(c.dir))
		equal(t, "our line and the note in\n"+page, []int{strings.Count(page, c.old), strings.Count(page, strings.TrimPrefix(c.note, c.old))}, []int{1, 1})
		equal(t, "written by a second update", w.update().Written, []string(nil))
	}
}

func TestAnotherVersionsListIsNoSummary(t *testing.T) {
	w := newWorkshop(t, "a.go", "package a\n// A adds.\nfunc A() {}\nfunc B() {}\n")
	w.update()
	page := w.read(PagePath("."))
	w.write(PagePath("."), strings.Replace(page, " (A, B)", ": A adds. \\[redacted] (B, a)", 1))
	w.update()
	equal(t, "the page", w.read(PagePath(".")), page)
}
