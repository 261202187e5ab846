package sessions

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"smol/fixtures/recorded"
	"smol/internal/config"
	"smol/internal/sqlite"
	"smol/sessions/store"
)

const (
	maxPiece     = store.MaxMessageBytes
	samplePieces = store.SampleMessages
	month        = 30 * 24 * time.Hour
)

const day = 24 * time.Hour

var epoch = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// A home is a scratch home folder with its archive and a clock that tests can move.
type home struct {
	*Archive
	t   testing.TB
	dir string
	now time.Time
}

func newHome(t testing.TB) *home {
	h := &home{t: t, dir: filepath.Join(t.TempDir(), "a home?#"), now: epoch}
	if filepath.Separator != '/' {
		h.dir = strings.TrimSuffix(h.dir, "?#")
	}
	h.restart()
	t.Cleanup(func() { h.check(h.Close()) })
	return h
}

// restart stands for a new process.
func (h *home) restart() {
	vars := map[string]string{}
	if h.Archive != nil {
		h.check(h.Close())
		vars = h.env.Vars
	}
	h.Archive = New(config.Env{Home: h.dir, Dir: h.dir, Vars: vars, Now: func() time.Time { return h.now }})
}

func (h *home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

func (h *home) write(name string, lines ...string) {
	h.t.Helper()
	h.check(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.check(os.WriteFile(h.path(name), []byte(strings.Join(lines, "")), 0o600))
}

func (h *home) append(name string, lines ...string) {
	old, _ := os.ReadFile(h.path(name))
	h.write(name, string(old)+strings.Join(lines, ""))
}

func (h *home) remove(name string) { h.check(os.RemoveAll(h.path(name))) }

func (h *home) move(from, to string) {
	h.check(os.MkdirAll(filepath.Dir(h.path(to)), 0o700))
	h.check(os.Rename(h.path(from), h.path(to)))
}

// recorded copies stores that real hosts wrote into the home.
func (h *home) recorded(names ...string) {
	for _, name := range names {
		h.check(recorded.Copy(name, h.dir))
	}
}

const opencodeDB = ".local/share/opencode/opencode.db"

// change changes a host's database, as the host would.
func (h *home) change(database, statement string, args ...any) {
	h.t.Helper()
	db, _ := sql.Open("sqlite", sqlite.URI(h.path(database), ""))
	defer db.Close()
	_, err := db.Exec(statement, args...)
	h.check(err)
}

func (h *home) hits(q Query) []Hit {
	h.t.Helper()
	if q.Limit == 0 {
		q.Limit = 10
	}
	_, err := h.Index(h.t.Context(), nil) // A search would not wait for a slow machine.
	h.check(err)
	result, err := h.Search(h.t.Context(), q)
	h.check(err)
	return result.Hits
}

func ids(hits []Hit) (ids []string) {
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

// finds checks which sessions a query gives, in any order.
func (h *home) finds(query string, want ...string) {
	h.t.Helper()
	h.answers(Query{Text: query}, want...)
}

func (h *home) answers(q Query, want ...string) {
	h.t.Helper()
	if got := ids(h.hits(q)); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		h.t.Errorf("%+v gives %q, want %q", q, got, want)
	}
}

// story returns a session's messages, one a line.
func (h *home) story(id string) string {
	h.t.Helper()
	excerpt, err := h.Whole(h.t.Context(), id)
	h.check(err)
	var story strings.Builder
	for _, m := range excerpt.Messages {
		fmt.Fprintf(&story, "%s: %s\n", m.Label(), m.Text)
	}
	return story.String()
}

// holds reports whether a word is in the bytes of smol's files or, compressed, in any chunk.
func (h *home) holds(word string) bool {
	h.t.Helper()
	db, _ := sql.Open("sqlite", sqlite.URI(h.Path(), "mode=ro"))
	defer db.Close()
	var all, data []byte
	h.check(sqlite.EachRow(db, `SELECT data FROM chunks`, nil, []any{&data}, func() {
		plain, err := zstd.DecodeTo(nil, data)
		h.check(err)
		all = append(all, plain...)
	}))
	files, _ := os.ReadDir(h.env.Data())
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "sessions") {
			data, _ := os.ReadFile(h.env.Data(file.Name()))
			all = append(all, data...)
		}
	}
	return bytes.Contains(bytes.ToLower(all), bytes.ToLower([]byte(word)))
}

type object = map[string]any

func line(record object) string {
	data, _ := json.Marshal(record)
	return string(data) + "\n"
}

// These write Claude Code's records.

func claude(id string) string { return ".claude/projects/-w-shop/" + id + ".jsonl" }

func record(role string, content any) string {
	return line(object{"type": role, "cwd": "/w/shop", "timestamp": epoch, "message": object{"role": role, "content": content}})
}

func user(text string) string { return record("user", text) }
func assistant(text string) string {
	return record("assistant", []object{{"type": "text", "text": text}})
}
func thinking(text string) string {
	return record("assistant", []object{{"type": "thinking", "thinking": text}})
}

func call(name string, input object) string {
	return record("assistant", []object{{"type": "tool_use", "id": "toolu_" + name, "name": name, "input": input}})
}

func result(name, text string, failed bool) string {
	return record("user", []object{{"type": "tool_result", "tool_use_id": "toolu_" + name, "content": text, "is_error": failed}})
}

func shell(command, output string) string {
	return call("Bash", object{"command": command}) + result("Bash", output, strings.Contains(output, "FAIL"))
}

func in(project, records string) string { return strings.ReplaceAll(records, "/w/shop", project) }

func ago(days int, records string) string {
	return strings.ReplaceAll(records, epoch.Format(time.RFC3339), epoch.AddDate(0, 0, -days).Format(time.RFC3339))
}

// pi returns a session in pi's format with a prompt for each text.
func pi(id string, texts ...string) string {
	records := line(object{"type": "session", "version": 3, "id": id, "cwd": "/w/shop"})
	for _, text := range texts {
		records += line(object{"type": "message", "timestamp": epoch, "message": object{"role": "user", "content": text}})
	}
	return records
}
