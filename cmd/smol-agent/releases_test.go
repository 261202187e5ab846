package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"smol/fixtures/model"
)

// releasedDesk returns a desk with the agent's data of a release, and the ids of its sessions from first to last.
func releasedDesk(t *testing.T, version string) (d *desk, ids []string) {
	d = newDesk(t, func(model.Request) model.Reply { return model.Say("Yes.") })
	data := filepath.Join(d.home.Dir, ".smol", "agent")
	if err := os.CopyFS(data, os.DirFS("../../fixtures/releases/"+version+"/.smol/agent")); err != nil {
		t.Fatal(err)
	}

	// Sessions belong to a workspace, so the old ones join a new one in this workspace's folder.
	d.run(d.agent("-p", "Hello."), 0)
	oldFolder := filepath.Join(data, "sessions", "--home-dev-shop--")
	old, _ := filepath.Glob(filepath.Join(oldFolder, "*.jsonl"))
	here, _ := filepath.Glob(filepath.Join(data, "sessions", "*"+filepath.Base(d.home.Dir)+"-shop--"))
	if len(old) == 0 || len(here) != 1 {
		t.Fatalf("found %v and %v", old, here)
	}
	if err := os.CopyFS(here[0], os.DirFS(oldFolder)); err != nil {
		t.Fatal(err)
	}
	dir, _ := filepath.EvalSymlinks(d.dir)
	for _, path := range old {
		content, _ := os.ReadFile(path)
		name := filepath.Base(path)
		moved := strings.ReplaceAll(string(content), "/home/dev/shop", filepath.ToSlash(dir))
		if err := os.WriteFile(filepath.Join(here[0], name), []byte(moved), 0o600); err != nil {
			t.Fatal(err)
		}
		_, id, _ := strings.Cut(strings.TrimSuffix(name, ".jsonl"), "_")
		ids = append(ids, id)
	}
	return d, ids
}

func TestASessionAndALoginOfEachReleaseOpen(t *testing.T) {
	releases, err := os.ReadDir("../../fixtures/releases")
	if err != nil {
		t.Fatal(err)
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			d, ids := releasedDesk(t, release.Name())
			listed, _ := d.run(d.bare("-p", "/model"), 0)
			d.holds(listed, "groq/")

			d.run(d.agent("--session", ids[0], "-p", "Are you sure?"), 0)
			requests := d.model.Requests()
			sent := string(requests[len(requests)-1].Body)
			d.holds(sent, "Prefers tabs.", "Does Total truncate?", "func Total() int", "nothing is truncated.")
		})
	}
}

func TestATurnOfAnEarlierReleaseCanBeUndone(t *testing.T) {
	d, ids := releasedDesk(t, "0.2.0")
	d.put("shop/NOTES.txt", "Prices are cents.\n")
	d.run(d.agent("--session", ids[1], "-p", "/undo"), 0)
	notes, _ := os.ReadFile(filepath.Join(d.dir, "NOTES.txt"))
	d.holds(string(notes), "Prices are floats.")
}
