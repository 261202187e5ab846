//go:build hosts

package agent_test

import (
	"os"
	"path/filepath"
	"testing"

	"smol/agent"
	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

// A third party's program runs only where there is no network.
func init() {
	if os.Getenv("BE_AN_EXTENSION") != "" {
		return
	}
	if err := isolate.Network(); err != nil {
		panic(err)
	}
}

func TestServerMemoryWorksAsAnExtension(t *testing.T) {
	entity := args{"name": "checkout", "entityType": "service", "observations": []string{"rounds half up"}}
	r := newRig(t, model.Steps(
		model.Use("graph_create_entities", args{"entities": []args{entity}}),
		model.Use("graph_search_nodes", args{"query": "checkout"}),
		model.Say("Done."),
	))
	program := filepath.Join(os.Getenv("SMOL_TEST_NODE_MODULES"), "@modelcontextprotocol/server-memory/dist/index.js")
	graph := args{"command": "node", "args": []string{program}, "env": args{"MEMORY_FILE_PATH": "${workspace}/graph.jsonl"}}
	r.configure(args{"mcpServers": args{"graph": graph}})
	f := r.open()
	f.send("Go.")
	if err := f.Answer(f.until(agent.Asking).Approval.ID, agent.Once, ""); err != nil {
		t.Fatal(err)
	}
	f.until(agent.Done) // the search is marked read-only, and does not ask
	contains(t, r.last().Last().Text, "rounds half up")
	contains(t, r.read("graph.jsonl"), "checkout")
}
