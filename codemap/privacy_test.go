package codemap

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"smol/fixtures/system"
)

// everything returns all that the map says of its project, in replies and on pages.
func (w testProject) everything(queries ...string) string {
	w.t.Helper()
	m, ctx := w.open(), context.Background()
	report := w.update()
	overview, err := m.Outline(ctx, "", nil)
	w.must(err)
	said := fmt.Sprint(report, overview, w.mapFiles())
	for _, query := range queries {
		found, err := m.Find(ctx, query, "", nil)
		w.must(err)
		references, err := m.Refs(ctx, query, "", nil)
		w.must(err)
		shown, _ := m.Show(ctx, query, "", nil) // most queries are declared nowhere
		said += fmt.Sprint(found, references.Declarations, references.Uses, references.Mentions, shown)
	}
	return said
}

func TestAKnownKeyIsRedactedAlsoInWhatWasCached(t *testing.T) {
	const key = "plainlowercasevalue"
	w := newTestProject(t, "a.py", `"""Signs in as `+key+`."""`, "b.md", "# "+strings.Repeat("Long ", 38)+key+"\n")
	w.everything("signs")
	w.env.Vars["LAB_API_KEY"] = key
	if said := w.everything("signs", "long"); strings.Contains(said, key[:6]) || !strings.Contains(said, "Signs in as [redacted]") {
		t.Error(said)
	}
}

func TestHiddenPathsAreNeitherQuotedNorCopied(t *testing.T) {
	w := newTestProject(t, "a.go", "package a\n", "Taxes/2026/owed.py", `"""Walrus owes."""`, "notes/pay.md", "# Walrus\n",
		"real/b.go", "package b\nfunc Walrus() {}\n")
	system.Link(t, "real", w.path("link"))
	root := filepath.ToSlash(w.root)
	patterns := []string{root + "/taxes", root + "/*/*.md", root + "/link"}
	w.env.Vars["SMOL_HIDDEN"] = strings.Join(patterns, string(os.PathListSeparator))
	if said := w.everything("walrus", "Walrus"); strings.Contains(said, "Walrus") || strings.Contains(said, "owed") {
		t.Error(said)
	}
	if _, err := w.open().Outline(t.Context(), "notes/pay.md", nil); err == nil {
		t.Error("a hidden file has an outline")
	}
	if _, err := w.open().Show(t.Context(), "real/b.go:2", "", nil); err == nil {
		t.Error("a line of a hidden file is shown")
	}

	// What another host mapped is in the cache, and on a page that may have a summary.
	hidden := w.env.Vars["SMOL_HIDDEN"]
	w.env.Vars["SMOL_HIDDEN"] = ""
	equal(t, "found by another host", len(w.find("the walrus")), 3)
	w.env.Vars["SMOL_HIDDEN"] = hidden
	equal(t, "found from the cache", w.find("walrus"), []string(nil))
}
