package transcript

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

type collector struct{ texts []string }

func (c *collector) Restart()      { c.texts = nil }
func (c *collector) Add(m Message) { c.texts = append(c.texts, strings.Clone(m.Text)) }
func (*collector) Settle(Cursor)   {}

// FuzzReaders gives any bytes to each host's reader. None may fail or yield an empty message.
func FuzzReaders(f *testing.F) {
	stores := os.DirFS("../../fixtures/stores")
	if err := fs.WalkDir(stores, ".", func(path string, _ fs.DirEntry, err error) error {
		if data, _ := fs.ReadFile(stores, path); strings.HasSuffix(path, ".jsonl") || strings.Contains(path, "/part/") {
			f.Add(data[:min(len(data), 4000)])
			f.Add(data[max(0, len(data)-2000):])
		}
		return err
	}); err != nil {
		f.Fatal(err)
	}
	home := f.TempDir()
	write := func(t testing.TB, path string, data []byte) {
		path = filepath.Join(home, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const storage = ".local/share/opencode/storage/"
	write(f, storage+"session/p/s.json", []byte("{}"))
	write(f, storage+"message/s/m.json", []byte(`{"role":"user"}`))
	files := []string{
		".claude/projects/p/s.jsonl", ".codex/sessions/s.jsonl", ".codex/sessions/s.jsonl.zst", ".gemini/tmp/p/chats/s.jsonl",
		".pi/agent/sessions/p/s.jsonl", storage + "part/m/p.json",
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, path := range files {
			write(t, path, data)
		}
		read := 0
		for _, host := range Hosts {
			for _, store := range host.Stores(host.Folder(home, nil, nil), nil, nil) {
				sources, _ := store.List()
				for _, source := range sources {
					var got collector
					if err := source.Read(t.Context(), &Cursor{}, &got); err != nil {
						t.Errorf("%s: %v", source.Name, err)
					}
					for _, text := range got.texts {
						if strings.TrimSpace(text) == "" {
							t.Errorf("%s gives an empty message", source.Name)
						}
					}
					read++
				}
			}
		}
		if read != len(files) {
			t.Errorf("read %d of %d files", read, len(files))
		}
	})
}

func TestDescribeCall(t *testing.T) {
	got := describeCall("Edit", gjson.Parse(`{"file_path":"a.go","edits":[{"new":"x\ny"}],"paths":["b","c"],"all":true}`))
	if want := "Edit a.go\nnew: x\ny\npaths: b c\nall: true"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSavedOutputStaysInItsFolder(t *testing.T) {
	dir := t.TempDir()
	secret := filepath.Join(dir, "secret")
	if err := os.WriteFile(secret, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	results := filepath.Join(dir, "results")
	if err := os.Mkdir(results, 0o700); err != nil {
		t.Fatal(err)
	}
	_ = os.Symlink(secret, filepath.Join(results, "link")) // Windows may not allow it.
	for _, path := range []string{secret, "../secret", "link", "..", ""} {
		if got := savedOutput(results, path, "preview"); got != "preview" {
			t.Errorf("%q gives %q", path, got)
		}
	}
}
