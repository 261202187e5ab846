package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"smol/internal/text"
)

// writeHistory makes a home with sessions of about 200 KB that each hold the words needle and sessionN.
func writeHistory(t *testing.T, sessions int) (home string) {
	home = t.TempDir()
	dir := filepath.Join(home, ".claude", "projects", "p")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for s := range sessions {
		var records strings.Builder
		for m := range 40 {
			fmt.Fprintf(&records, `{"type":"user","cwd":"/%s","timestamp":"2026-03-04T09:00:00Z","message":{"content":"`,
				strings.Repeat("deep/", 30))
			for w := range 700 {
				fmt.Fprintf(&records, "w%d ", (s*7919+m*701+w)%50_000)
			}
			fmt.Fprintf(&records, "error needle session%d%s\"}}\n", s, strings.Repeat(" and so on", 40))
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%036d.jsonl", s)), []byte(records.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func smolOutput(t *testing.T, home string, args ...string) string {
	out, err := smolCommand(t, home, home, args...).CombinedOutput()
	if err != nil {
		t.Errorf("smol %q: %v\n%s", args, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func TestFourProcessesShareANewArchive(t *testing.T) {
	t.Parallel()
	home := writeHistory(t, 2)
	var searches sync.WaitGroup
	for range 4 {
		searches.Go(func() {
			reply := smolOutput(t, home, "call", "session_search", "query=needle")
			if !strings.Contains(reply, "\n2. ") && !strings.Contains(reply, "Still indexing") {
				t.Errorf("reply:\n%s", reply)
			}
		})
	}
	searches.Wait()
}

func TestRecalledRepliesKeepToTheirBudgets(t *testing.T) {
	t.Parallel()
	home := writeHistory(t, 6)
	smolOutput(t, home, "sessions", "index")
	var reply string
	for query, want := range map[string]struct{ hits, characters int }{"error needle": {5, 4400}, "error needle absent": {2, 1200}} {
		reply = smolOutput(t, home, "call", "session_search", "query="+query)
		hits := regexp.MustCompile(`(?m)^\d\. .*\n(   #.*\n)*?.*error needle`).FindAllString(reply, -1)
		if len(hits) != want.hits || text.Len(reply) > want.characters {
			t.Errorf("%s gives %d characters:\n%s", query, text.Len(reply), reply)
		}
	}
	reply = smolOutput(t, home, "call", "session_search", fmt.Sprintf("session_id=%036d", 3), "around_message_id=20", "window=99")
	if strings.Count(reply, " user: ") != 40 || strings.Count(reply, "needle") != 1 || !strings.HasSuffix(reply, "comes whole.") {
		t.Errorf("%d characters:\n%s", text.Len(reply), reply)
	}
}

// A server that has listed its tools begins to index. Here it is ended again and again, kindly or not.
func TestAnInterruptedFirstIndexCarriesOn(t *testing.T) {
	t.Parallel()
	home, undisturbed := writeHistory(t, 40), writeHistory(t, 40)
	for round := range 6 {
		server := smolCommand(t, home, home, "serve")
		in, _ := server.StdinPipe()
		out, _ := server.StdoutPipe()
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`+"\n"+
			`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`+"\n")
		for replies, n := bufio.NewReader(out), 0; n < 2; n++ {
			if _, err := replies.ReadString('\n'); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(time.Duration(round*round) * 30 * time.Millisecond)
		if round%2 == 1 {
			_ = server.Process.Kill()
		}
		_ = in.Close()
		if err := server.Wait(); err != nil && round%2 == 0 {
			t.Errorf("round %d: %v", round, err)
		}
	}
	for _, args := range [][]string{{"list", "-n", "50"}, {"search", "needle session7"}, {"show", fmt.Sprintf("%036d", 39)}} {
		args = append([]string{"sessions"}, args...)
		got, want := smolOutput(t, home, args...), smolOutput(t, undisturbed, args...)
		if got != want || !strings.Contains(got, "0039") && !strings.Contains(got, "0007") {
			t.Errorf("smol %q:\n%.2000s\nwant:\n%.2000s", args, got, want)
		}
	}
}
