package tools

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"smol/memory"
)

func TestChangesToSeparateEntriesAreUndoneInAnyOrder(t *testing.T) {
	files := []struct {
		tool, path, text string
		read             []string
		changes          [][]string
		marks            []string // each is in the file either just before or just after its change
	}{
		{
			"memory", ".smol/memories/USER.md", "Is naïve.\n§\nPort 80.\n§\nKept.\n§\nOn two\nlines.\n",
			[]string{"action", "read", "target", "user"},
			[][]string{
				{"action", "remove", "target", "user", "old_text", "Is na"},
				{"action", "replace", "target", "user", "old_text", "80", "new_text", "81"},
				{"action", "remove", "target", "user", "old_text", "On two"},
				{"action", "add", "target", "user", "content", "First\nnew"},
				{"action", "add", "target", "user", "content", "Second"},
			},
			[]string{"naïve", "Port 81", "On two", "First", "Second"},
		},
		{
			"smol_wiki", deskProject + ".smol/wiki/memory.md", "# memory\n- Is naïve\n  and long\n- Kept\n## Tests\n- Slow\n",
			[]string{"action", "read"},
			[][]string{{"action", "remove", "entry", "Is na"}, {"action", "remove", "entry", "Slow"}, {"entry", "First"}, {"entry", "Second"}},
			[]string{"and long", "Slow", "First", "Second"},
		},
		{
			"smol_plan", deskProject + ".smol/plans/2026-04-30-x.md", "- [ ] naïve\n  How.\n- [ ] b\n- [ ] c\n",
			[]string{"action", "read"},
			[][]string{{"action", "done", "task", "1"}, {"action", "done", "task", "2"}, {"action", "done", "task", "3"}},
			[]string{"[x] naïve", "[x] b", "[x] c"},
		},
	}
	rapid.Check(t, func(r *rapid.T) {
		f := rapid.SampledFrom(files).Draw(r, "file")
		form := rapid.SampledFrom([]string{"clean", "CRLF", "UTF-16", "no final newline", "trailing spaces"}).Draw(r, "form")
		d := newDesk(t, map[string]string{f.path: savedAs[form](f.text)})
		first := d.must(f.tool, f.read...)
		order := rapid.Permutation([]int{0, 1, 2, 3, 4}[:len(f.changes)])
		made := order.Draw(r, "made")
		for _, i := range made {
			d.must(f.tool, f.changes[i]...)
		}
		now := d.must(f.tool, f.read...)
		for _, undone := range order.Draw(r, "undone") {
			if _, err := memory.Undo(t.Context(), d.env, 1+slices.Index(made, undone)); err != nil {
				r.Fatal(err)
			}
			before := now
			now = d.must(f.tool, f.read...)
			for i, mark := range f.marks {
				if changed := strings.Contains(before, mark) != strings.Contains(now, mark); changed != (i == undone) {
					r.Fatalf("undoing %q turned\n%s\ninto\n%s", f.changes[undone], before, now)
				}
			}
		}
		lines := func(s string) string { return fmt.Sprint(slices.Sorted(strings.SplitSeq(s, "\n"))) }
		if lines(now) != lines(first) {
			r.Fatalf("undoing all left\n%s\nwant the lines of\n%s", now, first)
		}
	})
}
