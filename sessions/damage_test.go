package sessions

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"smol/fixtures/recorded"
	"smol/internal/sqlite"
	"smol/sessions/transcript"
)

// A damage puts something in the place of a file, which held old. If it has a cause, a problem must name that.
type damage struct {
	apply func(t *testing.T, path string, old []byte) error
	// The causes are by kind of file.
	inDatabase, inJSON string
}

func content(change func(old []byte) []byte) func(*testing.T, string, []byte) error {
	return func(_ *testing.T, path string, old []byte) error { return os.WriteFile(path, change(old), 0o600) }
}

func replacedBy(text string) func(*testing.T, string, []byte) error {
	return content(func([]byte) []byte { return []byte(text) })
}

var damages = map[string]damage{
	"cut short": {content(func(old []byte) []byte { return old[:len(old)/2] }), "damaged", ""},
	"zeroed":    {content(func(old []byte) []byte { return make([]byte, len(old)) }), "not a SQLite database", "JSON"},
	"zeroed in the middle": {content(func(old []byte) []byte {
		clear(old[len(old)/3 : len(old)*2/3])
		return old
	}), "", ""},
	"random": {content(func([]byte) []byte {
		noise := make([]byte, 5000)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		return noise
	}), "not a SQLite database", "JSON"},
	"empty":         {replacedBy(""), "the file is empty", ""},
	"another shape": {replacedBy(`{"type":7,"message":[],"messages":"x","history":{"a":null}}` + "\n"), "not a SQLite database", ""},
	"deeply nested": {replacedBy(strings.Repeat(`{"a":[`, 20_000) + strings.Repeat(`]}`, 20_000) + "\n"), "not a SQLite database", ""},
	"other tables": {func(_ *testing.T, path string, _ []byte) error {
		return recorded.Execute(path, `CREATE TABLE other (x)`)
	}, "", "JSON"},
	"a folder": {func(_ *testing.T, path string, _ []byte) error {
		return os.Mkdir(path, 0o700)
	}, "not an ordinary file", "not an ordinary file"},
	"a link to itself": {func(t *testing.T, path string, _ []byte) error {
		if runtime.GOOS == "windows" {
			t.Skip("links need a privilege")
		}
		return os.Symlink(path, path)
	}, "symbolic links", "symbolic links"},
}

// transcriptFiles returns the files that hold a host's transcripts.
func (h *home) transcriptFiles(host *transcript.Host) (paths []string) {
	for _, store := range host.Stores(h.env) {
		sources, err := store.List()
		h.check(err)
		store.Close()
		for _, source := range sources {
			path := source.Name
			if strings.HasPrefix(path, store.Path+"#") {
				path = store.Path
			}
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// shownMessages indexes, and returns how many messages each host shows.
func (h *home) shownMessages() (map[string]int, []Problem) {
	_, err := h.Index(h.t.Context(), nil)
	h.check(err)
	status, err := h.Status(h.t.Context())
	h.check(err)
	counts := map[string]int{}
	for _, host := range status.Hosts {
		counts[host.Host] = host.Messages
	}
	return counts, status.Problems
}

// Each host's transcripts are damaged in turn, and stay so. The next host's then arrive, and must be taken in all the same.
func TestADamagedStoreStopsNoOtherAndLosesNothing(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.check(recorded.CopyEveryHost(h.dir))
			files := map[*transcript.Host][]string{}
			for _, host := range transcript.Hosts {
				files[host] = h.transcriptFiles(host)
				for _, path := range files[host] {
					h.check(os.Rename(path, path+".later"))
				}
			}
			for _, host := range transcript.Hosts {
				for _, path := range files[host] {
					h.check(os.Rename(path+".later", path))
				}
				before, _ := h.shownMessages()
				if before[host.Name] == 0 {
					t.Fatalf("%s has no sessions: it lacks a store in the fixtures, or another host stopped it", host.Name)
				}
				h.damageAndCheck(damage, host.Name, files[host], before)
			}
		})
	}
}

func (h *home) damageAndCheck(d damage, host string, paths []string, before map[string]int) {
	cause := ""
	for _, path := range paths {
		old, err := os.ReadFile(path)
		h.check(err)
		h.check(os.Remove(path))
		h.check(d.apply(h.t.(*testing.T), path, old))
		if bytes.HasPrefix(old, []byte("SQLite")) {
			cause = d.inDatabase
		} else if cause == "" && filepath.Ext(path) != ".md" {
			cause = d.inJSON
		}
	}
	after, problems := h.shownMessages()
	for name, count := range before {
		if after[name] < count {
			h.t.Errorf("with %s damaged, %s shows %d messages of %d", host, name, after[name], count)
		}
	}
	isNamed := func(p Problem) bool {
		return p.Host == host && slices.Contains(paths, p.Path) && strings.Contains(p.Cause, cause)
	}
	if cause != "" && !slices.ContainsFunc(problems, isNamed) || strings.Contains(fmt.Sprint(problems), "fault in smol") {
		h.t.Errorf("no file of %s is said to be %q: %v", host, cause, problems)
	}
}

func TestALockedDatabaseIsReadOnceItIsFree(t *testing.T) {
	h := newHome(t)
	h.recorded("opencode2", "pi")
	writer, err := sql.Open("sqlite", sqlite.URI(h.path(opencodeDB), "_pragma=journal_mode(wal)&_pragma=locking_mode(exclusive)"))
	h.check(err)
	defer writer.Close()
	_, err = writer.Exec(`CREATE TABLE written (x)`)
	h.check(err)
	shown, problems := h.shownMessages()
	if shown["pi"] == 0 || !strings.Contains(fmt.Sprint(problems), "opencode.db: another program has locked") {
		t.Errorf("pi shows %d messages; problems: %v", shown["pi"], problems)
	}
	h.check(writer.Close())
	if shown, problems := h.shownMessages(); shown["opencode"] == 0 || problems != nil {
		t.Errorf("opencode shows %d messages; problems: %v", shown["opencode"], problems)
	}
}

func TestDamagedTranscriptsAreCountedAndNotReadAgainUntilTheyChange(t *testing.T) {
	h := newHome(t)
	for _, id := range []string{"a", "b", "c"} {
		h.write(claude(id), "\x00\x00")
	}
	for _, want := range []int{3, 0} {
		tried := 0
		report, err := h.Index(t.Context(), func(_, total int) { tried = total })
		h.check(err)
		if tried != want || len(report.Problems) != 1 || !strings.Contains(report.Problems[0].String(), " and 2 more: it has no line") {
			t.Errorf("tried %d, want %d; problems: %v", tried, want, report.Problems)
		}
	}
	h.append(claude("b"), "\n", user("quokka"))
	h.finds("quokka", "b")
}

// A database's last message is read again whenever it changes, since it may still be growing.
func TestALastMessageThatBecomesUnreadableStays(t *testing.T) {
	h := newHome(t)
	h.recorded("crush")
	before, _ := h.shownMessages()
	h.change("shop/.crush/crush.db", `UPDATE messages SET parts = '[{"type":"new"}]' WHERE rowid = (SELECT max(rowid) FROM messages)`)
	if after, _ := h.shownMessages(); after["crush"] < before["crush"] {
		t.Errorf("%d messages are left of %d", after["crush"], before["crush"])
	}
}
