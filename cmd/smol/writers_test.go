package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestEightServersLoseNothing(t *testing.T) {
	const servers, each = 8, 10
	home, dir := t.TempDir(), t.TempDir()
	plan, _ := smolCommand(t, home, dir, "call", "smol_plan", "topic=all", "content="+strings.Repeat("- [ ] task\n", servers*each)).Output()
	if !strings.Contains(string(plan), "80 tasks") {
		t.Fatalf("saving the plan: %s", plan)
	}
	var wires []*wire
	for range servers {
		w := startWire(t, home, dir)
		w.ask(helloLine)
		wires = append(wires, w)
	}
	for i := range each {
		for s, w := range wires {
			w.send(
				callLine(3*i, "memory", fmt.Sprintf(`{"action":"add","content":"fact %d.%d"}`, s, i)),
				callLine(3*i+1, "smol_wiki", fmt.Sprintf(`{"entry":"fact %d.%d"}`, s, i)),
				callLine(3*i+2, "smol_plan", `{"action":"done"}`))
		}
	}
	for _, w := range wires {
		for range 3 * each {
			if reply := w.next(); reply.Get("result.isError").Bool() || !reply.Get("result").Exists() {
				t.Fatal(reply)
			}
		}
		w.end()
	}
	if records, _ := filepath.Glob(filepath.Join(home, ".smol", "history", "*.json")); len(records) != 1+3*servers*each {
		t.Errorf("the history holds %d of %d changes", len(records), 1+3*servers*each)
	}
	for tool, mark := range map[string]string{"memory": "fact ", "smol_wiki": "fact ", "smol_plan": "[x]"} {
		out, err := smolCommand(t, home, dir, "call", tool, "action=read").Output()
		if got := strings.Count(string(out), mark); err != nil || got != servers*each {
			t.Errorf("%s kept %d of %d writes (%v)", tool, got, servers*each, err)
		}
	}
}

func TestAKilledWriteLeavesTheOldFileOrTheNew(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	plans := filepath.Join(dir, ".smol", "plans")
	// Large plans keep a write under way for long enough to be hit.
	version := func(n int) string { return strings.Repeat(fmt.Sprintf("version %04d ", n), 20_000) }
	save := func(n int) string {
		return callLine(n, "smol_plan", fmt.Sprintf(`{"topic":"big","content":%q}`, version(n)))
	}
	for round := range 20 {
		w := startWire(t, home, dir)
		w.ask(helloLine)
		began := time.Now()
		if reply := w.ask(save(2 * round)); reply.Get("result.isError").Bool() {
			t.Fatal(reply)
		}
		took := time.Since(began)
		if files, _ := os.ReadDir(plans); len(files) != 1 {
			t.Fatalf("round %d: a write left %v in the project", round, files)
		}
		w.send(save(2*round + 1))
		time.Sleep(took * time.Duration(round) / 20)
		if err := w.cmd.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		_ = w.cmd.Wait()
		paths, _ := filepath.Glob(filepath.Join(plans, "*.md"))
		data, err := os.ReadFile(paths[0])
		if got := string(data); err != nil || got != version(2*round) && got != version(2*round+1) {
			t.Fatalf("round %d: the plan is neither version: %.40q, %d bytes (%v)", round, got, len(got), err)
		}
	}
}

func TestTextAppendedByHandSurvives(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	w := startWire(t, home, dir)
	w.ask(helloLine)
	w.ask(callLine(1, "memory",
		`{"target":"user","operations":[{"action":"add","content":"Port 80."},{"action":"add","content":"Uses vim."}]}`))
	path := filepath.Join(home, ".smol", "memories", "USER.md")
	const byHand = "\n\n## Mine  \n\n* one\n\t* two\n"
	if err := os.WriteFile(path, []byte("Port 80.\n§\nUses vim."+byHand), 0o600); err != nil {
		t.Fatal(err)
	}
	w.ask(callLine(2, "memory", `{"target":"user","action":"replace","old_text":"Port","content":"Port 81."}`))
	w.ask(callLine(3, "memory", `{"target":"user","action":"replace","old_text":"vim","new_text":"helix"}`))
	w.end()
	if got, _ := os.ReadFile(path); string(got) != "Port 81.\n§\nUses helix."+byHand {
		t.Errorf("USER.md is %q", got)
	}
}
