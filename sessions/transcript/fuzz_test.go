package transcript

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"smol/fixtures/recorded"
	"smol/internal/sqlite"
)

var fuzzedStore = flag.String("store", "", "the one store that FuzzReaders changes, by its name in fixtures/stores, or aider")

// A place is a file of a store, or one cell of a database.
type place struct {
	home    *home
	path    string
	update  string // the statement that sets the cell
	content []byte
}

// places returns those of a recorded store, in a home where only the hosts that read it are looked at.
func places(t testing.TB, store string) (all []place) {
	h := newHome(t)
	if store == "aider" {
		h.write(aiderHistory, aiderRuns)
	} else {
		h.check(recorded.Copy(store, h.env.Home))
	}
	sources, _ := h.sources()
	h.hosts = slices.DeleteFunc(slices.Clone(Hosts), func(host *Host) bool {
		return !slices.ContainsFunc(sources, func(s Source) bool { return s.Store.Host == host })
	})
	files := h.files()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if bytes.HasPrefix(files[path], []byte("SQLite format")) {
			all = append(all, h.cells(path)...)
		} else {
			all = append(all, place{home: h, path: path, content: files[path]})
		}
	}
	return all
}

// cells returns the cells of a database that hold an object, a list or bytes.
func (h *home) cells(path string) (cells []place) {
	const columns = `SELECT t.name, c.name FROM pragma_table_list AS t, pragma_table_info(t.name) AS c
		WHERE t.type = 'table' AND NOT t.wr AND t.name NOT LIKE 'sqlite%' ORDER BY 1, 2`
	h.check(inDatabase(h.path(path), func(db *database) error {
		var table, column string
		return sqlite.EachRow(db, columns, nil, []any{&table, &column}, func() {
			var row int
			var content []byte
			query := fmt.Sprintf(`SELECT rowid, %q FROM %q WHERE %[1]q GLOB '[[{]*' OR typeof(%[1]q) = 'blob' OR %[1]q IS NOT NULL AND %[3]t`,
				column, table, column == "content")
			h.check(sqlite.EachRow(db, query, nil, []any{&row, &content}, func() {
				cells = append(cells, place{h, path, fmt.Sprintf(`UPDATE %q SET %q = ? WHERE rowid = %d`, table, column, row), content})
			}))
		})
	}))
	return cells
}

func (p place) put(t *testing.T, content []byte) (accepted bool) {
	if p.update != "" { // The table may have a constraint.
		return recorded.Execute(p.home.path(p.path), p.update, string(content)) == nil
	}
	if err := os.WriteFile(p.home.path(p.path), content, 0o600); err != nil {
		t.Fatal(err)
	}
	return true
}

// A field is where a place holds the value of a JSON key. The first one is the whole content.
type field struct {
	key        string
	start, end int
}

var keyPattern = regexp.MustCompile(`"([\w$]+)": ?`)

func (p place) fields() []field {
	fields := []field{{"", 0, len(p.content)}}
	for _, at := range keyPattern.FindAllSubmatchIndex(p.content, -1) {
		var value json.RawMessage
		if json.NewDecoder(bytes.NewReader(p.content[at[1]:])).Decode(&value) == nil {
			fields = append(fields, field{string(p.content[at[2]:at[3]]), at[1], at[1] + len(value)})
		}
	}
	return fields
}

// with returns the content with another value in a field. A value that is not JSON becomes a string.
func (p place) with(f field, value []byte) []byte {
	if f.key != "" && !json.Valid(value) {
		value, _ = json.Marshal(string(value))
	}
	return slices.Concat(p.content[:f.start], value, p.content[f.end:])
}

// checkReading puts content in the place. No reader may panic or yield an empty message, and a read
// that goes on from an earlier one must equal a whole read. Of a log, the earlier read sees cut bytes.
func (p place) checkReading(t *testing.T, content []byte, cut int) {
	defer p.put(t, p.content)
	if !p.put(t, content) {
		return
	}
	h := &home{t, p.home.env, p.home.hosts}
	sources, problems := h.sources()
	if strings.Contains(fmt.Sprint(problems), "a fault in smol") {
		t.Fatal(problems)
	}
	for _, source := range sources {
		var whole, pieces collector
		if whole.readOn(t, source) != nil {
			continue
		}
		if slices.ContainsFunc(whole.messages, func(m Message) bool { return strings.TrimSpace(m.Text) == "" }) {
			t.Errorf("%s gives an empty message", source.Name)
		}
		isCut := source.Name == h.path(p.path) && source.OnlyGrows()
		if isCut {
			p.put(t, content[:cut])
		}
		if pieces.readOn(t, source) != nil {
			pieces = collector{}
		}
		if isCut {
			p.put(t, content)
		}
		h.check(pieces.readOn(t, source))
		if len(whole.messages)+len(pieces.messages) > 0 && !reflect.DeepEqual(whole.messages, pieces.messages) {
			t.Errorf("with %s changed, at once:\n%s\nin pieces:\n%s", p.path, whole.golden(), pieces.golden())
		}
	}
}

// FuzzReaders puts any value in one field of the recorded stores. To give each reader its share, run it for each store:
//
//	go test -fuzz Readers -fuzztime 10s -store codex
func FuzzReaders(f *testing.F) {
	stores, _ := recorded.Names()
	var all []place
	for _, store := range append(stores, "aider") {
		if *fuzzedStore == "" || *fuzzedStore == store {
			all = append(all, places(f, store)...)
		}
	}
	fields, seeded := make([][]field, len(all)), map[string]bool{}
	for i, p := range all {
		fields[i] = p.fields()
		for n, field := range fields[i] {
			value := p.content[field.start:field.end]
			var text string
			if json.Unmarshal(value, &text) == nil {
				value = []byte(text)
			}
			// An ordinary run has a seed for each kind of file, and a run for one store has many.
			kind := p.path
			if *fuzzedStore != "" {
				kind = fmt.Sprint(field.key, len(value)/32)
			}
			if !seeded[kind] && len(value) < 2000 {
				seeded[kind] = true
				f.Add(uint(i), uint(n), uint(field.end), value)
			}
		}
	}
	f.Fuzz(func(t *testing.T, i, n, cut uint, value []byte) {
		i %= uint(len(all))
		content := all[i].with(fields[i][n%uint(len(fields[i]))], value)
		all[i].checkReading(t, content, int(cut%uint(len(content)+1)))
	})
}
