package transcript

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"smol/fixtures/recorded"
	"smol/internal/config"
)

func newHomeOfEveryHost(t testing.TB) *home {
	h := newHome(t)
	h.check(recorded.CopyEveryHost(h.env.Home))
	return h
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

func TestARecordOverTheLimitIsCountedAndPassed(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("before"), `{"x":"`+strings.Repeat("x", MaxRecord)+"\"}\n", claudeUser("after"))
	got := h.only()
	got.tells(t, "user: before", "user: after")
	if got.Skipped[overLimit] != 1 {
		t.Errorf("skipped %v", got.Skipped)
	}
}

func TestARecordThatFollowsACrashsZerosIsRead(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("before"), "\x00\x00\x00", claudeUser("after"))
	h.only().tells(t, "user: before", "user: after")
}

func TestEndlessJunkEndsTheRead(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("before"), strings.Repeat("\n", 2*maxJunk/junkLineCost), claudeUser("out of reach"))
	if got := h.only(); got.story() != "user: before\n" || got.Skipped["rest of a damaged file"] != 1 {
		t.Errorf("skipped %v in:\n%s", got.Skipped, got.story())
	}
}

func TestUnpackingIsBoundedByThePackedSize(t *testing.T) {
	packer, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	bomb := bytes.Repeat(packer.EncodeAll(make([]byte, 1<<20), nil), 1000)
	var size int64
	err := unpack(bytes.NewReader(bomb), maxDocument, func(unpacked io.Reader) (err error) {
		size, err = io.Copy(io.Discard, unpacked)
		return err
	})
	if size >= maxDocument || !strings.Contains(fmt.Sprint(err), "unpacks to over") {
		t.Errorf("%d bytes unpack to %d: %v", len(bomb), size, err)
	}
}

func TestALinkBackUpIsNotFollowed(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("once"))
	if err := os.Symlink("..", filepath.Join(filepath.Dir(h.path(claudeFile)), "up")); err != nil {
		t.Skip(err)
	}
	h.only().tells(t, "user: once")
}

func TestAPanicInFindingOrListingAStoreIsThatHostsProblem(t *testing.T) {
	h := newHome(t, "pi")
	h.hosts = append([]*Host{
		{Host: Hosts[0].Host, format: &format{stores: func(string, config.Env) []*Store { panic("in finding") }}},
		{Host: Hosts[0].Host, format: &format{stores: oneStore(func(*Store) { panic("in listing") })}},
	}, Hosts...)
	sources, problems := h.sources()
	if len(sources) != 1 || fmt.Sprint(problems) != "[a fault in smol: in finding a fault in smol: in listing]" {
		t.Errorf("%d sources; problems: %v", len(sources), problems)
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
