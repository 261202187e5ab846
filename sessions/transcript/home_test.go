package transcript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"smol/fixtures/recorded"
	"smol/internal/config"
)

// A home is a scratch home folder that holds hosts' stores.
type home struct {
	t     testing.TB
	env   config.Env
	hosts []*Host // whose stores are looked at
}

func newHome(t testing.TB, stores ...string) *home {
	h := &home{t, config.Env{Home: t.TempDir(), Vars: map[string]string{}}, Hosts}
	for _, name := range stores {
		h.check(recorded.Copy(name, h.env.Home))
	}
	return h
}

func (h *home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *home) path(name string) string { return filepath.Join(h.env.Home, name) }

func (h *home) write(name string, lines ...string) {
	h.t.Helper()
	h.check(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.check(os.WriteFile(h.path(name), []byte(strings.Join(lines, "")), 0o600))
}

func (h *home) execute(database, statements string, args ...any) {
	h.t.Helper()
	h.check(recorded.Execute(h.path(database), statements, args...))
}

// sources lists every host's transcripts, by name, and the reasons why a list may be incomplete.
func (h *home) sources() (sources []Source, problems []error) {
	var stores []*Store
	for _, host := range h.hosts {
		stores = append(stores, host.Stores(h.env)...)
	}
	for i, listing := range ListAll(stores) {
		h.t.Cleanup(stores[i].Close)
		sources = append(sources, listing.Sources...)
		if listing.Err != nil {
			problems = append(problems, listing.Err)
		}
	}
	slices.SortFunc(sources, func(a, b Source) int { return strings.Compare(a.Name, b.Name) })
	return sources, problems
}

// read returns what every transcript holds.
func (h *home) read() (all []*collector) {
	h.t.Helper()
	sources, problems := h.sources()
	for _, problem := range problems {
		h.t.Error(problem)
	}
	for _, source := range sources {
		got := &collector{}
		h.check(got.readOn(h.t, source))
		all = append(all, got)
	}
	return all
}

// only returns the home's one transcript.
func (h *home) only() *collector {
	h.t.Helper()
	all := h.read()
	if len(all) != 1 {
		h.t.Fatalf("there are %d transcripts", len(all))
	}
	return all[0]
}

// A collector keeps a transcript over several reads, as the archive does.
type collector struct {
	Cursor
	host     string
	messages []Message

	bookmark []byte
	settled  int // how many of the messages lie before the bookmark
}

func (c *collector) Restart()      { c.messages = nil }
func (c *collector) Add(m Message) { c.messages = append(c.messages, m) }

func (c *collector) Settle(cursor Cursor) {
	c.bookmark, _ = json.Marshal(cursor)
	c.settled = len(c.messages)
}

// readOn reads what follows the last read.
func (c *collector) readOn(t testing.TB, source Source) error {
	c.Cursor, c.host = Cursor{}, source.Store.Host.Name
	c.messages = c.messages[:c.settled]
	_ = json.Unmarshal(c.bookmark, &c.Cursor) // There is none at first.
	return source.Read(t.Context(), &c.Cursor, c)
}

// story returns the messages, one a line, without their references.
func (c *collector) story() string {
	var story strings.Builder
	for _, m := range c.messages {
		fmt.Fprintf(&story, "%s: %s\n", label(m), m.Text)
	}
	return story.String()
}

func label(m Message) string {
	switch {
	case m.Failed:
		return "failed " + m.Kind.String()
	case m.Kind == Recall:
		return "recall"
	}
	return m.Kind.String()
}

func (c *collector) tells(t *testing.T, lines ...string) {
	t.Helper()
	if got, want := c.story(), strings.Join(append(lines, ""), "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func describeRefs(refs []Ref) string {
	var all []string
	for _, ref := range refs {
		text := fmt.Sprintf("%s %s", ref.Kind, ref.Value)
		if ref.Added != "" {
			text += fmt.Sprintf(" +%q", ref.Added)
		}
		if ref.Removed != "" {
			text += fmt.Sprintf(" -%q", ref.Removed)
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

type object = map[string]any

func line(record object) string {
	data, _ := json.Marshal(record)
	return string(data) + "\n"
}
