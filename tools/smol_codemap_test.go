package tools

import (
	"fmt"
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
		if named := strings.Count(reply, ".go"); limit > 250 && named < len(all) && !strings.Contains(reply, fmt.Sprintf("[%d more", len(all)-named)) {
			t.Errorf("%d of %d files are named, and the rest are not counted:\n%s", named, len(all), reply)
		}
		found.Symbol, found.Declarations, found.Mentions = "F", found.Files, []codemap.Mention{{Path: all[0], Line: 1}}
		report := codemap.Report{Diff: codemap.Diff{Added: all, ChangedFolders: all}, Stale: all, Written: all}
		for _, reply := range []string{reply, FoundText(found, limit), UpdateText(report, limit)} {
			if reply == "" || text.Len(reply) > limit {
				t.Errorf("%d characters with a limit of %d:\n%s", text.Len(reply), limit, reply)
			}
		}
	})
}
