package main

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"smol/fixtures/recorded"
)

var killSeed = flag.Uint64("seed", 1, "chooses the moments at which servers are killed")

// manySessions adds copies of the fixture's long session, so that a migration takes many steps.
const manySessions = `
	CREATE TEMP TABLE numbers AS WITH RECURSIVE n(i) AS (SELECT 10 UNION SELECT i + 1 FROM n WHERE i < 69) SELECT i FROM n;
	INSERT INTO threads SELECT i, 'copy' || i, store, stamp, state, hidden_at, modified, leftover, host, 'copy-' || i, parent,
		project, title, asking, opening, i, started, updated + i * 1000, pieces, compacted, version FROM threads, numbers WHERE number = 1;
	INSERT INTO chunks SELECT key + ((i - 1) << 20), data FROM chunks, numbers WHERE key >> 20 = 1`

// Servers are killed at random, three at a time, first while they migrate an archive of format 1 and
// then while its index is made again. The outcome must be that of a run that nobody disturbed.
func TestKillsDuringAMigrationAndARebuildLoseNothing(t *testing.T) {
	for name, stores := range map[string][]string{"with transcripts to read": {"claude", "opencode"}, "the archive alone": nil} {
		t.Run(name, func(t *testing.T) {
			home, dir := t.TempDir(), t.TempDir()
			for _, store := range stores {
				must(t, recorded.Copy(store, home))
			}
			putFormat1(t, home)
			began := time.Now()
			want := describeArchive(t, home, dir)
			k := killer{t: t, home: home, dir: dir, random: rand.New(rand.NewPCG(*killSeed, 0))}
			if !strings.Contains(want, "copy-69") {
				t.Fatalf("the undisturbed run gives:\n%.2000s", want)
			}
			k.within = time.Since(began) / 3
			putFormat1(t, home)
			for _, last := range [][]string{{"serve"}, {"sessions", "index", "--rebuild"}} {
				for range 6 {
					k.startAndKill([]string{"serve"}, []string{"serve"}, last)
				}
				if got := describeArchive(t, home, dir); got != want {
					t.Fatalf("after kills of %s, with seed %d: %s", last, *killSeed, firstDifference(got, want))
				}
			}
		})
	}
}

func putFormat1(t *testing.T, home string) {
	data := filepath.Join(home, ".smol")
	must(t, os.RemoveAll(data))
	must(t, os.CopyFS(data, os.DirFS("../../fixtures/archives/1-mixed")))
	must(t, recorded.Execute(filepath.Join(data, "sessions.db"), manySessions))
}

type killer struct {
	t         *testing.T
	home, dir string
	random    *rand.Rand
	within    time.Duration // of its start, a program is killed
}

// startAndKill runs commands side by side, asks those that are servers for a search, and kills each.
func (k killer) startAndKill(commands ...[]string) {
	var all sync.WaitGroup
	for _, args := range commands {
		w := attachWire(k.t, smolCommand(k.t, k.home, k.dir, args...))
		_, _ = io.WriteString(w.in, callLine(1, "session_search", `{"query":"truncating"}`)+"\n") // Only a server reads it.
		life := time.Duration(k.random.Float64() * float64(k.within))
		all.Go(func() {
			time.Sleep(life)
			_ = w.cmd.Process.Kill() // It may have finished.
			_ = w.cmd.Wait()
		})
	}
	all.Wait()
}

// describeArchive finishes any indexing, and returns every session with its messages, and what some searches give.
func describeArchive(t *testing.T, home, dir string) string {
	out, err := smolCommand(t, home, dir, "sessions", "index").CombinedOutput()
	if err != nil || strings.Contains(string(out), "Not indexed") {
		t.Fatalf("%v: %s", err, out)
	}
	w := startWire(t, home, dir)
	defer w.end()
	read := func(uri string) string {
		reply := w.ask(`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"smol://sessions` + uri + `"}}`)
		if reply.Get("error").Exists() {
			t.Fatalf("%s gives %s", uri, reply)
		}
		return reply.Get("result.contents.0.text").Str + "\n"
	}
	var all strings.Builder
	for _, query := range []string{"truncating", "parse_line_item", "worker%20599", "numbat", "checkout%20test"} {
		all.WriteString(read("?query=" + query + "&scope=all&limit=100"))
	}
	list := read("?scope=all&limit=100")
	all.WriteString(list)
	for _, id := range gjson.Get(list, "#.id").Array() {
		all.WriteString(read("/messages?id=" + id.Str + "&limit=500"))
	}
	return all.String()
}

func firstDifference(got, want string) string {
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	from := max(0, at-200)
	return fmt.Sprintf("got\n%.400s\nwant\n%.400s", got[from:], want[from:])
}
