package main

import (
	"flag"
	"fmt"
	"strings"
)

// hooksSuite times each hook from its spawn to its exit, in an empty project and in a full one.
func hooksSuite(flags *flag.FlagSet) func(*bench) error {
	runs := flags.Int("runs", 100, "runs of each hook")
	return func(b *bench) error {
		smol, err := b.program("smol")
		if err != nil {
			return err
		}
		table("Project", "Hook", "Median", "95th percentile", "Median CPU", "Reply bytes")
		for _, size := range []struct {
			name  string
			plans int
		}{{"empty", 0}, {"full memory, 20 plans", 20}, {"full memory, 200 plans", 200}} {
			home, project, err := b.workplace()
			if err == nil && size.plans > 0 {
				err = fillForHooks(smol, home, project, size.plans)
			}
			if err != nil {
				return err
			}
			for _, hook := range []struct{ name, host, event string }{
				{"session start", "claude", `"SessionStart","source":"startup"`},
				{"after compaction", "claude", `"SessionStart","source":"compact"`},
				{"prompt", "claude", `"UserPromptSubmit"`},
				{"opencode's agents", "opencode", `"Config"`},
			} {
				var wall, cpu times
				reply := 0
				for range *runs {
					cmd := command(home, project, smol, "context", "--hook", hook.host)
					cmd.Stdin = strings.NewReader(`{"session_id":"s","hook_event_name":` + hook.event + `}`)
					c, err := timeCommand(cmd)
					if err != nil {
						return err
					}
					wall = append(wall, c.wall)
					cpu = append(cpu, c.cpu)
					reply = max(reply, len(c.output))
				}
				if reply == 0 && *runs >= 8 {
					return fmt.Errorf("the hook for %s never replied", hook.name)
				}
				row(size.name, hook.name, wall.median(), wall.percentile(95), cpu.median(), reply)
			}
		}
		return nil
	}
}

// fillForHooks gives a git project nearly full memory files, a map, and plans of thirty tasks each.
func fillForHooks(smol, home, project string, plans int) error {
	setup := `git init -q && git -c user.name=b -c user.email=b@example.com commit -qm start --allow-empty && echo 'package shop' >shop.go`
	if _, err := timeCommand(command(home, project, "sh", "-c", setup)); err != nil {
		return err
	}
	server, err := spawn(command(home, project, smol, "serve"))
	if err != nil {
		return err
	}
	defer server.close()
	call := func(tool string, args arguments) {
		if err == nil {
			_, err = server.call(tool, args)
		}
	}
	for target, entries := range map[string]int{"user": 13, "memory": 21, "global": 21} {
		for i := range entries {
			fact := fmt.Sprintf("Fact %02d: %s", i, strings.Repeat("it holds. ", 9))
			call("memory", arguments{"action": "add", "target": target, "content": fact})
		}
	}
	tasks := strings.Repeat("- [ ] Round the total to whole cents\n  Files: shop.go\n", 30)
	for i := range plans {
		call("smol_plan", arguments{"topic": fmt.Sprint("plan ", i), "content": tasks})
	}
	call("smol_codemap", arguments{"action": "init"})
	return err
}
