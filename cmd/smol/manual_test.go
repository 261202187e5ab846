package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"smol/fixtures/brave"
)

// manual returns the text of each page, by path.
func manual(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(top, docs...) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(data)
	}
	return pages
}

// Each smol command in the manual's shell blocks runs, as written, in a home of its own that has what the examples name.
func TestTheManualsCommandsWork(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell")
	}
	service := brave.Start(&brave.Service{PerSecond: 1000, Results: func(string) []brave.Result { return nil }})
	t.Cleanup(service.Close)
	lines := map[string]bool{}
	for _, page := range manual(t) {
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
			for line := range strings.Lines(strings.ReplaceAll(block[1], "go run ./cmd/smol ", "smol ")) {
				// A server on a fixed port would never end; package mcp tests it on a free one.
				if strings.HasPrefix(line, "smol ") && !strings.Contains(line, "--http") {
					lines[line] = true
				}
			}
		}
	}
	if len(lines) < 30 {
		t.Fatalf("found only %d commands", len(lines))
	}
	for line := range lines {
		command, _, _ := strings.Cut(line, "#")
		t.Run(strings.TrimSpace(command), func(t *testing.T) {
			t.Parallel()
			home, dir := exampleHome(t)
			cmd := shell(t, home, dir, line)
			cmd.Env = append(cmd.Env, service.Env()...)
			if out, err := cmd.CombinedOutput(); err != nil || len(out) == 0 {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}

func exampleHome(t *testing.T) (home, dir string) {
	home = t.TempDir()
	dir = filepath.Join(home, "shop")
	if err := seedHome(home); err != nil {
		t.Fatal(err)
	}
	put(t, filepath.Join(dir, "src", "server.go"), "package src\n\ntype Server struct{}\n\nfunc (Server) Close() {}\n")
	put(t, filepath.Join(home, "clients", "acme", "notes.txt"), "")
	w := startWire(t, home, dir)
	for i := range 12 {
		w.expect("memory", fmt.Sprintf(`{"action":"add","content":"Service %d has port %d."}`, i, 69+i), "Added")
	}
	w.end()
	return home, dir
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			found := link[2] == ""
			for line := range strings.Lines(pages[target]) {
				heading := strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), ""))
				found = found || strings.HasPrefix(line, "#") && strings.ReplaceAll(heading, " ", "-") == link[2]
			}
			if err != nil || !found {
				t.Errorf("%s links to %s", path, link[0])
			}
		}
	}
}
