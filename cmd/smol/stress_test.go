package main

import (
	"database/sql"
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
)

var stress = flag.Duration("stress", 3*time.Second, "how long the sixteen servers work")

// Sixteen servers share a home. Each writes memory and wiki entries, and searches
// a transcript that grows meanwhile. Half of them are killed again and again.
func TestSixteenServersUnderFire(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	if err := os.CopyFS(home, os.DirFS("../../fixtures/stores/claude")); err != nil {
		t.Fatal(err)
	}
	put(t, filepath.Join(home, ".smol", "config.json"), `{"memory": {"limit": 500000}}`)
	crew := make([]*worker, 16)
	var all sync.WaitGroup
	for i := range crew {
		w := &worker{t: t, id: i, home: home, dir: dir, random: rand.New(rand.NewPCG(1, uint64(i)))}
		crew[i] = w
		all.Go(func() {
			for end := time.Now().Add(*stress); (time.Now().Before(end) || len(w.wiki) == 0) && !t.Failed(); {
				w.shift(i%2 == 0)
			}
		})
	}
	all.Wait()

	if out, err := smolCommand(t, home, dir, "sessions", "index").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	after := startWire(t, home, dir)
	read := func(uri string) string {
		return after.ask(`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"` + uri + `"}}`).Get("result.contents.0.text").Str
	}
	memory, wiki := read("smol://memory"), read("smol://wiki")
	writes, kills := 0, 0
	for _, w := range crew {
		for stored, acknowledged := range map[string][]string{memory: w.memory, wiki: w.wiki} {
			for _, word := range acknowledged {
				if n := strings.Count(stored, word); n != 1 {
					t.Errorf("%s was acknowledged, and is stored %d times", word, n)
				}
			}
			writes += len(acknowledged)
		}
		kills += w.kills
		for _, word := range w.said {
			if hits := read("smol://sessions?query=" + word); gjson.Get(hits, "#").Int() != 1 {
				t.Errorf("%s was said once, and gives %s", word, hits)
			}
		}
	}
	after.end()
	t.Logf("%d acknowledged writes, %d kills", writes, kills)

	db, err := sql.Open("sqlite", filepath.Join(home, ".smol", "sessions.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var verdict string
	if err := db.QueryRow("PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
		t.Errorf("the archive's integrity check: %s, %v", verdict, err)
	}
}

// A worker drives one server after another, and notes what was acknowledged.
type worker struct {
	t                  *testing.T
	id                 int
	home, dir          string
	random             *rand.Rand
	said, memory, wiki []string
	kills              int
}

// shift runs one server for some rounds, or until it is killed.
func (w *worker) shift(kill bool) {
	server := startWire(w.t, w.home, w.dir)
	server.ask(`{"jsonrpc":"2.0","id":0,"method":"tools/list"}`)
	call := func(tool, arguments string) bool {
		_, _ = io.WriteString(server.in, callLine(1, tool, arguments)+"\n") // a killed server shows in the reply
		line, err := server.out.ReadString('\n')
		if err != nil && !kill || err == nil && (gjson.Get(line, "result.isError").Bool() || !gjson.Get(line, "result").Exists()) {
			w.t.Errorf("%s %s: %s %v", tool, arguments, line, err)
		}
		return err == nil
	}
	for round := range 10 {
		if kill && round == 1 {
			time.AfterFunc(time.Duration(w.random.IntN(50_000))*time.Microsecond, func() { _ = server.cmd.Process.Kill() })
		}
		word := fmt.Sprintf("w%02dn%06dx", w.id, len(w.said))
		w.say(word)
		if !call("memory", `{"action":"add","content":"`+word+`"}`) {
			break
		}
		w.memory = append(w.memory, word)
		if !call("smol_wiki", `{"entry":"`+word+`"}`) {
			break
		}
		w.wiki = append(w.wiki, word)
		if !call("session_search", `{"query":"`+word+`"}`) {
			break
		}
	}
	server.in.Close()
	if server.cmd.Wait() != nil {
		w.kills++
	}
}

// say appends a prompt to the worker's transcript, as a host would.
func (w *worker) say(word string) {
	session := fmt.Sprintf("00000000-0000-4000-a000-%012d", w.id)
	path := filepath.Join(w.home, ".claude", "projects", "-home-dev-shop", session+".jsonl")
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		w.t.Error(err)
		return
	}
	defer file.Close()
	fmt.Fprintf(file, `{"type":"user","uuid":%q,"sessionId":%q,"cwd":"/home/dev/shop","timestamp":%q,`+
		`"message":{"role":"user","content":%q}}`+"\n",
		word, session, time.Now().Format(time.RFC3339Nano), word)
	w.said = append(w.said, word)
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
