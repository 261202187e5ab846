package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"smol/fixtures/model"
)

func TestASessionAndALoginOfTheFirstReleaseOpen(t *testing.T) {
	d := newDesk(t, func(model.Request) model.Reply { return model.Say("Yes.") })
	const release = "../../fixtures/releases/0.1.0/.smol/agent"
	if err := os.CopyFS(filepath.Join(d.home.Dir, ".smol", "agent"), os.DirFS(release)); err != nil {
		t.Fatal(err)
	}
	listed, _ := d.run(d.bare("-p", "/model"), 0)
	d.holds(listed, "groq/")

	// Sessions belong to a workspace, so the old one joins a new one in this workspace's folder.
	d.run(d.agent("-p", "Hello."), 0)
	sessions := filepath.Join(d.home.Dir, ".smol", "agent", "sessions")
	old, _ := filepath.Glob(filepath.Join(sessions, "--home-dev-shop--", "*.jsonl"))
	here, _ := filepath.Glob(filepath.Join(sessions, "*"+filepath.Base(d.home.Dir)+"-shop--"))
	if len(old) != 1 || len(here) != 1 {
		t.Fatalf("found %v and %v", old, here)
	}
	data, _ := os.ReadFile(old[0])
	name := filepath.Base(old[0])
	dir, _ := filepath.EvalSymlinks(d.dir)
	moved := strings.ReplaceAll(string(data), "/home/dev/shop", filepath.ToSlash(dir))
	if err := os.WriteFile(filepath.Join(here[0], name), []byte(moved), 0o600); err != nil {
		t.Fatal(err)
	}
	_, id, _ := strings.Cut(strings.TrimSuffix(name, ".jsonl"), "_")
	d.run(d.agent("--session", id, "-p", "Are you sure?"), 0)
	requests := d.model.Requests()
	d.holds(string(requests[len(requests)-1].Body), "Prefers tabs.", "Does Total truncate?", "func Total() int", "nothing is truncated.")
}
