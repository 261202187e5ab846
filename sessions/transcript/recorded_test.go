package transcript

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"smol/fixtures/recorded"
)

var update = flag.Bool("update", false, "write the stories of the recorded stores to testdata")

func eachRecordedStore(t *testing.T, test func(t *testing.T, name string, h *home)) {
	names, err := recorded.Names()
	if err != nil || len(names) == 0 {
		t.Fatal("no recorded stores: ", err)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { test(t, name, newHome(t, name)) })
	}
}

// golden writes out everything that a read gives. Calls are numbered in order, and long texts are cut.
func (c *collector) golden() string {
	var out strings.Builder
	fmt.Fprintf(&out, "== %s %s parent=%s project=%s title=%q skipped=%v\n", c.host, c.ID, c.Parent, c.Project, c.Title, c.Skipped)
	calls := map[uint32]string{0: ""}
	for _, m := range c.messages {
		if _, known := calls[m.Call]; !known {
			calls[m.Call] = fmt.Sprint(" #", len(calls))
		}
		if len(m.Text) > 400 {
			m.Text = fmt.Sprintf("%s…(%d bytes)…%s", m.Text[:60], len(m.Text), m.Text[len(m.Text)-60:])
		}
		fmt.Fprintf(&out, "%s %s%s: %q\n", time.UnixMilli(m.Time).UTC().Format(time.TimeOnly), label(m), calls[m.Call], m.Text)
		if len(m.Refs) > 0 {
			fmt.Fprintf(&out, "    -> %s\n", describeRefs(m.Refs))
		}
	}
	return out.String()
}

// stories parts a golden text into its transcripts, sorted: their order follows the system's names for folders.
func stories(golden string) []string {
	return slices.Sorted(strings.SplitSeq("\n"+strings.TrimSpace(golden), "\n== "))
}

func TestRecordedStoresTellTheirStory(t *testing.T) {
	eachRecordedStore(t, func(t *testing.T, name string, h *home) {
		var got strings.Builder
		for _, transcript := range h.read() {
			got.WriteString(transcript.golden())
		}
		path := "testdata/" + name + ".txt"
		if *update {
			h.check(os.WriteFile(path, []byte(got.String()), 0o600))
		}
		want, err := os.ReadFile(path)
		h.check(err)
		if !slices.Equal(stories(got.String()), stories(string(want))) {
			t.Errorf("the story differs from %s; run go test -update and review the change. It is now:\n%s", path, &got)
		}
	})
}

// A log is read after each of its lines and in the middle of each, and anything else is read twice.
func TestReadingInPiecesEqualsReadingAtOnce(t *testing.T) {
	eachRecordedStore(t, func(t *testing.T, _ string, h *home) {
		sources, _ := h.sources()
		for _, source := range sources {
			var whole, pieces collector
			h.check(whole.readOn(t, source))
			if source.OnlyGrows() && !strings.Contains(source.Name, "#") {
				data, err := os.ReadFile(source.Name)
				h.check(err)
				end := 0
				for line := range strings.Lines(string(data)) {
					end += len(line)
					for _, size := range []int{end - len(line)/2, end} {
						h.check(os.WriteFile(source.Name, data[:size], 0o600))
						h.check(pieces.readOn(t, source))
					}
				}
			} else {
				h.check(pieces.readOn(t, source))
				h.check(pieces.readOn(t, source))
			}
			if !reflect.DeepEqual(whole.messages, pieces.messages) || whole.golden() != pieces.golden() {
				t.Errorf("at once:\n%s\nin pieces:\n%s", whole.golden(), pieces.golden())
			}
		}
	})
}

func TestANewerReaderStartsOver(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("first"))
	got := h.only()
	h.write(claudeFile, claudeUser("first"), claudeUser("second"))
	sources, _ := h.sources()
	sources[0].Store.Version++
	got.messages[0].Text = "as the older reader had it"
	h.check(got.readOn(t, sources[0]))
	got.tells(t, "user: first", "user: second")
}
