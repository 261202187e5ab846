package main

import (
	"cmp"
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
	want       string // what the reply holds if the call did its work
}

// action is the step that calls one action of a tool.
func action(tool, name string, args arguments) callStep {
	args["action"] = name
	return callStep{name: tool + " " + name, tool: tool, args: args}
}

// as names one of several ways to call an action.
func (s callStep) as(way string) callStep {
	s.name += ", " + way
	return s
}

func (s callStep) wanting(text string) callStep {
	s.want = text
	return s
}

func ourWrites(round, scale int) []callStep {
	fact := fmt.Sprint("The nightly job uses queue ", round)
	return []callStep{
		action("memory", "add", arguments{"content": fact}),
		action("memory", "replace", arguments{"old_text": "nightly", "new_text": "weekly"}),
		action("memory", "read", arguments{"target": "memory"}).wanting("supervisor"),
		action("memory", "remove", arguments{"old_text": "weekly"}),
		action("smol_wiki", "add", arguments{"entry": fact}),
		action("smol_wiki", "read", arguments{}).wanting("supervisor"),
		action("smol_wiki", "read", arguments{"entry": "nightly"}).as("filtered").wanting(fact),
		action("smol_wiki", "remove", arguments{"entry": "nightly"}),
		action("smol_plan", "save", arguments{"topic": "nightly job", "content": fact + "\n" + planText(15*scale)}),
		action("smol_plan", "list", arguments{}).wanting("nightly"),
		action("smol_plan", "read", arguments{"topic": "nightly job"}).wanting(fact),
		action("smol_plan", "next", arguments{"topic": "nightly job"}).wanting("Service"),
		action("smol_plan", "done", arguments{"topic": "nightly job"}).wanting("Ticked"),
		action("smol_plan", "close", arguments{"topic": "nightly job"}).wanting("Closed"),
		action("skill_manage", "create", arguments{"name": "nightly", "description": fact, "content": planText(15 * scale)}),
		action("skill_manage", "list", arguments{}).wanting("released"),
		action("skill_manage", "view", arguments{"name": "nightly"}).wanting(fact),
		action("skill_manage", "edit", arguments{"name": "nightly", "content": "First.\n" + planText(15*scale)}),
		action("skill_manage", "patch", arguments{"name": "nightly", "old_string": "First.", "new_string": "Second."}),
		action("skill_manage", "write_file",
			arguments{"name": "nightly", "file_path": "notes.md", "file_content": planText(15 * scale)}),
		action("skill_manage", "remove_file", arguments{"name": "nightly", "file_path": "notes.md"}),
		action("skill_manage", "delete", arguments{"name": "nightly"}),
	}
}

// peerWrites are server-memory's nearest calls, on a graph of one entity that
// holds the same facts as our memory or, for smol_wiki, as our wiki.
func peerWrites(round int, tool string) []callStep {
	fact := []string{fmt.Sprint("The nightly job uses queue ", round)}
	return []callStep{
		{name: tool + " add", tool: "add_observations",
			args: arguments{"observations": []arguments{{"entityName": "shop", "contents": fact}}}},
		{name: tool + " read", tool: "read_graph", args: arguments{}},
		{name: tool + " read, filtered", tool: "search_nodes", args: arguments{"query": "nightly"}},
		{name: tool + " remove", tool: "delete_observations",
			args: arguments{"deletions": []arguments{{"entityName": "shop", "observations": fact}}}},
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
		reply, err := server.call(step.tool, step.args)
		into[step.name] = append(into[step.name], time.Since(began))
		if err := cmp.Or(err, checkReply(step.name, reply, step.want)); err != nil {
			return err
		}
	}
	return nil
}

// checkReply keeps a call that found nothing from being timed.
func checkReply(name, reply, want string) error {
	if reply == "" || !strings.Contains(reply, want) {
		return fmt.Errorf("the reply to %s lacks %q: %.500q", name, want, reply)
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
