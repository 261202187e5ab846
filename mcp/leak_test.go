package mcp

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"smol/fixtures/brave"
	"smol/internal/config"
)

func TestTenThousandCallsLeakNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	service := brave.Start(&brave.Service{PerSecond: 1_000_000})
	defer service.Close()
	env := config.Env{
		Home: t.TempDir(), Dir: t.TempDir(), Now: time.Now, HTTP: service.Client(),
		Vars: map[string]string{"BRAVE_API_KEY": brave.Key, "SMOL_BRAVE_URL": service.URL},
	}
	if err := os.CopyFS(env.Home, os.DirFS("../fixtures/stores/opencode")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(env.Dir, "cart.go"), []byte("package cart\n\nfunc Total() {}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	server := New(env, Options{})
	defer server.Close()
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	defer requests.Close()
	go func() { stdout.CloseWithError(server.ServeStdio(t.Context(), stdin, stdout)) }()

	reader, id := bufio.NewReader(replies), 0
	rounds := func(n int) {
		for range n {
			word := fmt.Sprint("fact", id)
			for _, call := range [][2]string{
				{"memory", `{"action":"add","content":"` + word + `"}`},
				{"memory", `{"action":"remove","old_text":"` + word + `"}`},
				{"skill_manage", `{"action":"list"}`},
				{"smol_wiki", `{"action":"read"}`},
				{"smol_plan", `{"topic":"x","content":"- [ ] ` + word + `"}`},
				{"smol_codemap", `{"action":"find","query":"Total ` + word + `"}`},
				{"session_search", `{"query":"checkout ` + word + `"}`},
				{"session_search", `{}`},
				{"web_search", fmt.Sprintf(`{"query":"question %d"}`, id%500)},
				{"memory", `{"wrong":1}`},
			} {
				id++
				fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, call[0], call[1])
				reply, err := reader.ReadString('\n')
				if err != nil || strings.Contains(reply, `"isError":true`) != strings.Contains(call[1], "wrong") {
					t.Fatalf("%s: %s %v", call, reply, err)
				}
			}
		}
	}
	rounds(100)
	before := holdings()
	rounds(1000)
	after := holdings()
	t.Logf("before %+v, after %+v", before, after)
	if after.goroutines > before.goroutines+5 || after.descriptors > before.descriptors+5 || after.heap > before.heap+512<<10 {
		t.Error("the server holds more after 10,000 calls than before")
	}
}

type held struct{ goroutines, descriptors, heap int }

func holdings() held {
	runtime.GC()
	runtime.GC() // the second one empties sync.Pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	open, _ := os.ReadDir("/dev/fd")
	return held{runtime.NumGoroutine(), len(open), int(stats.HeapAlloc)}
}
