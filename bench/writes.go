package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// writesSuite times each action of the four writing tools over stdio, at the
// usual size and at ten times it.
func writesSuite(flags *flag.FlagSet) func(*bench) error {
	runs := flags.Int("runs", 200, "calls of each action")
	return func(b *bench) error {
		peer := npmPeer("@modelcontextprotocol/server-memory/dist/index.js")
		var ours, theirs [2]map[string]times
		for i, scale := range []int{1, 10} {
			var err error
			ours[i], theirs[i], err = measureWrites(b, peer, scale, *runs)
			if err != nil {
				return err
			}
		}
		table("action", "usual", "server-memory", "against smol", "ten times", "server-memory", "against smol")
		for _, step := range ourWrites(0, 1) {
			cells := []any{step.name}
			for i := range ours {
				if mine, its := ours[i][step.name].median(), theirs[i][step.name]; its != nil {
					cells = append(cells, mine, its.median(), ratio(its.median(), mine))
				} else {
					cells = append(cells, mine, "", "")
				}
			}
			row(cells...)
		}
		fmt.Println("\nUsual is 25 memory entries, 20 skills, 100 wiki entries and 20 plans of 15 tasks.")
		fmt.Println("smol syncs each write to disk and keeps an undo record; server-memory does neither.")
		return nil
	}
}

// A callStep is one timed call. A round of steps leaves the data at its size.
type callStep struct {
	name, tool string
	args       arguments
}

func ourWrites(round, scale int) []callStep {
	fact := fmt.Sprint("The nightly job uses queue ", round)
	step := func(tool, action string, args arguments) callStep {
		args["action"] = action
		return callStep{tool + " " + action, tool, args}
	}
	return []callStep{
		step("memory", "add", arguments{"content": fact}),
		step("memory", "replace", arguments{"old_text": "nightly", "new_text": "weekly"}),
		step("memory", "read", arguments{"target": "memory"}),
		step("memory", "remove", arguments{"old_text": "weekly"}),
		step("smol_wiki", "add", arguments{"entry": fact}),
		step("smol_wiki", "read", arguments{}),
		{"smol_wiki read, filtered", "smol_wiki", arguments{"action": "read", "entry": "nightly"}},
		step("smol_wiki", "remove", arguments{"entry": "nightly"}),
		step("smol_plan", "save", arguments{"topic": "nightly job", "content": fact + "\n" + planText(15*scale)}),
		step("smol_plan", "list", arguments{}),
		step("smol_plan", "read", arguments{}),
		step("smol_plan", "next", arguments{"topic": "nightly job"}),
		step("smol_plan", "done", arguments{"topic": "nightly job"}),
		step("skill_manage", "create", arguments{"name": "nightly", "description": fact, "content": planText(15 * scale)}),
		step("skill_manage", "list", arguments{}),
		step("skill_manage", "view", arguments{"name": "nightly"}),
		step("skill_manage", "edit", arguments{"name": "nightly", "content": "First.\n" + planText(15*scale)}),
		step("skill_manage", "patch", arguments{"name": "nightly", "old_string": "First.", "new_string": "Second."}),
		step("skill_manage", "write_file",
			arguments{"name": "nightly", "file_path": "notes.md", "file_content": planText(15 * scale)}),
		step("skill_manage", "remove_file", arguments{"name": "nightly", "file_path": "notes.md"}),
		step("skill_manage", "delete", arguments{"name": "nightly"}),
	}
}

// peerWrites are server-memory's nearest calls, on a graph of one entity that
// holds the same facts as our memory or, for smol_wiki, as our wiki.
func peerWrites(round int, tool string) []callStep {
	fact := []string{fmt.Sprint("The nightly job uses queue ", round)}
	return []callStep{
		{tool + " add", "add_observations",
			arguments{"observations": []arguments{{"entityName": "shop", "contents": fact}}}},
		{tool + " read", "read_graph", arguments{}},
		{tool + " read, filtered", "search_nodes", arguments{"query": "nightly"}},
		{tool + " remove", "delete_observations",
			arguments{"deletions": []arguments{{"entityName": "shop", "observations": fact}}}},
	}
}

// measureWrites alternates rounds between the servers, so that they meet the same disk.
func measureWrites(b *bench, peer string, scale, runs int) (ours, theirs map[string]times, err error) {
	smol, err := b.program("smol")
	if err != nil {
		return nil, nil, err
	}
	home, dir, err := b.workplace()
	if err != nil {
		return nil, nil, err
	}
	if err := seedWrites(home, dir, scale); err != nil {
		return nil, nil, err
	}
	server, err := spawn(command(home, dir, smol, "serve"))
	if err != nil {
		return nil, nil, err
	}
	defer server.close()
	if err := seedMemory(server, scale); err != nil {
		return nil, nil, err
	}
	peers := map[string]*stdioServer{}
	for tool, facts := range map[string]int{"memory": 25 * scale, "smol_wiki": 100 * scale} {
		if peer == "" {
			break
		}
		cmd := command(home, dir, "node", peer)
		cmd.Env = append(cmd.Env, "MEMORY_FILE_PATH="+filepath.Join(home, tool+".jsonl"))
		peers[tool], err = spawn(cmd)
		if err != nil {
			return nil, nil, err
		}
		defer peers[tool].close()
		entity := arguments{"name": "shop", "entityType": "project", "observations": someFacts(facts)}
		if _, err := peers[tool].call("create_entities", arguments{"entities": []arguments{entity}}); err != nil {
			return nil, nil, err
		}
	}
	ours, theirs = map[string]times{}, map[string]times{}
	for round := 0; round < runs && err == nil; round++ {
		err = timeSteps(server, ourWrites(round, scale), ours)
		for tool, p := range peers {
			err = errors.Join(err, timeSteps(p, peerWrites(round, tool), theirs))
		}
	}
	return ours, theirs, err
}

func timeSteps(server caller, steps []callStep, into map[string]times) error {
	for _, step := range steps {
		began := time.Now()
		if _, err := server.call(step.tool, step.args); err != nil {
			return err
		}
		into[step.name] = append(into[step.name], time.Since(began))
	}
	return nil
}

func seedWrites(home, dir string, scale int) error {
	wiki := "# memory\n- 2026-01-01: " + strings.Join(someFacts(100*scale), "\n- 2026-01-01: ") + "\n"
	files := map[string]string{
		filepath.Join(home, ".smol/config.json"):   fmt.Sprintf(`{"memory":{"limit":%d}}`, 2200*scale),
		filepath.Join(dir, ".smol/wiki/memory.md"): wiki,
	}
	for i := range 20 * scale {
		day := time.Date(2025, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		files[filepath.Join(dir, ".smol/plans", day+"-feature.md")] = planText(15)
		name := fmt.Sprint("skill-", i)
		frontMatter := "---\nname: " + name + "\ndescription: Use when a service is released\n---\n"
		files[filepath.Join(home, ".agents/skills", name, "SKILL.md")] = frontMatter + planText(15)
	}
	for path, content := range files {
		if err := createFile(path, content); err != nil {
			return err
		}
	}
	return nil
}

func seedMemory(server caller, scale int) error {
	var operations []arguments
	for _, fact := range someFacts(25 * scale) {
		operations = append(operations, arguments{"action": "add", "content": fact})
	}
	_, err := server.call("memory", arguments{"operations": operations})
	return err
}

func someFacts(n int) []string {
	facts := make([]string, n)
	for i := range facts {
		facts[i] = fmt.Sprintf("Service %d listens on port %d and is restarted by its supervisor on failure.", i, 8000+i)
	}
	return facts
}

func planText(tasks int) string {
	return "- [ ] " + strings.Join(someFacts(tasks), "\n  Test it first, then commit.\n- [ ] ") + "\n"
}
