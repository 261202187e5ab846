package project

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAnOutdatedExpectationChangesNoListing(t *testing.T) {
	tr := newTree(t, "kept.go", "edited.go", "gone.go", "ignored.go", "excluded.go", "file/then/folder.go")
	tr.git(".", "init", "-q")
	tr.git(".", "add", "gone.go", "file")
	expected := tr.list(Filter{})
	for _, name := range []string{"gone.go", "file"} {
		if err := os.RemoveAll(filepath.Join(tr.root, name)); err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range map[string]string{"edited.go": "longer text", "new.go": "text", "file": "text", ".gitignore": "ignored.go"} {
		tr.write(name, content)
	}

	filter := Filter{Exclude: []string{"excluded.go"}}
	tr.want(filter, ".gitignore edited.go file kept.go new.go")
	want, _ := Files(t.Context(), tr.env, tr.root, filter)
	got, err := FilesExpecting(t.Context(), tr.env, tr.root, filter, slices.Values(expected))
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("listed %v, %v; want %v", got, err, want)
	}
}
