package memory

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"smol/internal/textfile"
)

// Whatever a file holds, an operation changes one entry and no byte of another.
func TestOtherEntriesKeepTheirBytes(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", "\xef", "§", "\n§\n", "\r\n§\r\n", "\n", "\r", " ", "\t", "# h", "\u00a0"})
	raw := func(e entries) (raws []string) {
		for _, en := range e.Parts {
			raws = append(raws, e.Text[en.Start:en.End])
		}
		return raws
	}
	rapid.Check(t, func(t *rapid.T) {
		e := Memory{redact: strings.Clone}.parse(textfile.File{Text: strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "file"), "")})
		op, want := Operation{Action: "add", Content: "new"}, append(raw(e), "new")
		if len(e.Parts) > 0 && rapid.Bool().Draw(t, "existing") {
			op.OldText = rapid.SampledFrom(e.texts()).Draw(t, "entry")
			i := slices.Index(e.texts(), op.OldText)
			op.Action, want = "remove", slices.Delete(raw(e), i, i+1)
			if rapid.Bool().Draw(t, "replace") {
				op.Action, want = "replace", slices.Insert(want, i, "new")
			}
		}
		if _, err := e.apply(op, func(string) error { return nil }); err != nil {
			t.Fatal(err)
		}
		if got := raw(e); !slices.Equal(got, want) {
			t.Fatalf("after %+v the entries are %q, want %q", op, got, want)
		}
	})
}
