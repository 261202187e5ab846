package transcript

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"smol/fixtures/recorded"
)

// newHomeOfEveryHost holds one recorded store of each format.
func newHomeOfEveryHost(t testing.TB) *home {
	names, err := recorded.OnePerFormat()
	if err != nil {
		t.Fatal(err)
	}
	return newHome(t, names...)
}

func (h *home) files() map[string][]byte {
	files, all := map[string][]byte{}, os.DirFS(h.env.Home)
	h.check(fs.WalkDir(all, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = fs.ReadFile(all, path)
		}
		return err
	}))
	return files
}

// readAnyway reads whatever can be read, and returns the messages by host.
func (h *home) readAnyway() map[string][]Message {
	byHost := map[string][]Message{}
	sources, problems := h.sources()
	for _, problem := range problems {
		if strings.Contains(problem.Error(), "a fault in smol") {
			h.t.Error(problem)
		}
	}
	for _, source := range sources {
		var got collector
		_ = got.readOn(h.t, source) // A damaged transcript may give an error.
		byHost[got.host] = append(byHost[got.host], got.messages...)
	}
	return byHost
}

func TestReadingChangesNoFile(t *testing.T) {
	h := newHomeOfEveryHost(t)
	before := h.files()
	h.read()
	if !maps.EqualFunc(before, h.files(), bytes.Equal) {
		t.Error("the hosts' files changed")
	}
}

func TestDamagedStoresDoNotStopTheOthers(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut short": func(data []byte) []byte { return data[:len(data)/2] },
		"zeroed":    func(data []byte) []byte { return make([]byte, len(data)) },
		"nested":    func([]byte) []byte { return bytes.Repeat([]byte(`{"a":[`), 20_000) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHomeOfEveryHost(t)
			want := len(h.readAnyway()["pi"])
			for path, data := range h.files() {
				if !strings.HasPrefix(path, ".pi/") {
					h.write(path, string(damage(data)))
				}
			}
			if got := len(h.readAnyway()["pi"]); got != want || want == 0 {
				t.Errorf("the whole store gives %d messages, want %d", got, want)
			}
		})
	}
}

func TestARecordOverTheLimitIsCountedAndPassed(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("before"), `{"x":"`+strings.Repeat("x", MaxRecord)+"\"}\n", claudeUser("after"))
	got := h.only()
	got.tells(t, "user: before", "user: after")
	if got.Skipped[overLimit] != 1 {
		t.Errorf("skipped %v", got.Skipped)
	}
}

// jsonColumns says where the hosts' databases hold JSON.
var jsonColumns = map[string][]string{
	opencodeDB: {"message.data", "part.data", "session_message.data", "session_v2.revert"},
	crushDB:    {"messages.parts"},
	gooseDB:    {"messages.content_json", "messages.metadata_json"},

	".config/Cursor/User/globalStorage/state.vscdb": {"cursorDiskKV.value"},
	".cursor/chats/0f3a/agent-1/store.db":           {"blobs.data", "meta.value"},
	".local/share/zed/threads/threads.db":           {"threads.data"},
	".local/share/kiro-cli/data.sqlite3":            {"conversations_v2.value"},
	".hermes/state.db":                              {"messages.content", "messages.tool_calls"},
}

// FuzzReaders puts any bytes in place of one file or column of JSON of the recorded stores, of which
// there is one for every reader. No reader may panic or yield an empty message.
func FuzzReaders(f *testing.F) {
	h := newHomeOfEveryHost(f)
	files := h.files()
	var places []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for _, column := range jsonColumns[path] {
			f.Add(uint(len(places)), []byte(`[{"type":"text","text":"x","data":{"text":"x"}}]`))
			places = append(places, path+"#"+column)
		}
		isOneOfMany := strings.Contains(path, "/storage/") && !strings.Contains(path, "msg_2d539b37b001")
		if strings.Contains(path, ".json") && !isOneOfMany {
			f.Add(uint(len(places)), files[path][max(0, len(files[path])-8000):])
			places = append(places, path)
		}
	}
	f.Fuzz(func(t *testing.T, place uint, data []byte) {
		path, column, inDatabase := strings.Cut(places[place%uint(len(places))], "#")
		concerned := slices.DeleteFunc(slices.Clone(Hosts), func(host *Host) bool {
			isInFolder := host.Data != nil && strings.HasPrefix(h.path(path), host.Data.Path(h.env))
			return !isInFolder && !strings.Contains(strings.ToLower(path), host.Name) && host.extension == ""
		})
		if len(concerned) == 0 {
			t.Fatalf("no host reads %s", path)
		}
		h := &home{t, h.env, concerned}
		defer h.write(path, string(files[path]))
		if inDatabase {
			table, name, _ := strings.Cut(column, ".")
			h.execute(path, "UPDATE "+table+" SET "+name+" = ?", string(data))
		} else {
			h.write(path, string(data))
		}
		for host, messages := range h.readAnyway() {
			if slices.ContainsFunc(messages, func(m Message) bool { return strings.TrimSpace(m.Text) == "" }) {
				t.Errorf("%s gives an empty message", host)
			}
		}
	})
}
