package tools

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"smol/codemap"
	"smol/internal/text"
)

func TestCodemapRepliesKeepTheirBudget(t *testing.T) {
	paths := rapid.SliceOfN(rapid.StringMatching(`([ab]{1,20}/){0,2}[a-z春]{1,12}\.go`), 1, 80)
	rapid.Check(t, func(t *rapid.T) {
		limit, all := rapid.IntRange(1, maxBudget/4).Draw(t, "budget")*TokenSize, paths.Draw(t, "paths")
		found := codemap.Found{Total: len(all)}
		for _, p := range all {
			found.Files = append(found.Files, codemap.File{Path: p, Symbols: []codemap.Symbol{{Signature: "func F()"}}})
		}
		reply := FoundText(found, limit)
		named := strings.Count(reply, ".go")
		if limit > 250 && named < len(all) && !strings.Contains(reply, fmt.Sprintf("[%d more", len(all)-named)) {
			t.Errorf("%d of %d files are named, and the rest are not counted:\n%s", named, len(all), reply)
		}
		found.Symbol, found.Declarations = "F", found.Files
		found.Mentions = []codemap.Mention{{Path: all[0], Line: 1}}
		report := codemap.Report{Diff: codemap.Diff{Added: all, ChangedFolders: all}, Stale: all, Written: all}
		for _, reply := range []string{reply, FoundText(found, limit), UpdateText(report, limit)} {
			if reply == "" || text.Len(reply) > limit {
				t.Errorf("%d characters with a limit of %d:\n%s", text.Len(reply), limit, reply)
			}
		}
	})
}

func TestACutListOfUsesGoesOnWithoutAGap(t *testing.T) {
	use := rapid.Custom(func(t *rapid.T) codemap.Use {
		return codemap.Use{
			Path: rapid.StringMatching(`[ab春]{1,3}\.go`).Draw(t, "path"), In: rapid.StringMatching(`[FG]?`).Draw(t, "in"),
			Sure: rapid.Bool().Draw(t, "sure"), Test: rapid.Bool().Draw(t, "test"), Code: "f()",
		}
	})
	const firstLine = 70000 // so that no count looks like a line
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(60, 400).Draw(t, "budget") * TokenSize
		references := codemap.References{Name: "f", Under: ".", Uses: rapid.SliceOfN(use, 1, 300).Draw(t, "uses")}
		for i := range references.Uses {
			references.Uses[i].Line = firstLine + i
		}
		all := ""
		for offset, more := 0, true; more; {
			reply := ReferencesText(references, offset, limit)
			if text.Len(reply) > limit || !strings.Contains(reply, text.Count(len(references.Uses), "use")) {
				t.Fatalf("with a limit of %d:\n%s", limit, reply)
			}
			all += reply
			var next string
			_, next, more = strings.Cut(reply, "offset=")
			offset, _ = strconv.Atoi(strings.TrimSuffix(next, "]"))
		}
		for _, use := range references.Uses {
			if strings.Count(all, strconv.Itoa(use.Line)) != 1 {
				t.Fatalf("line %d is not listed once in\n%s", use.Line, all)
			}
		}
	})
}
