package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

// A contender is an agent that runs the task, with the arguments that its tools take.
type contender struct {
	name    string
	pathArg string
	edit    func(path, old, with string) map[string]any
	setup   func(home *isolate.Home, url string) (start func(dir string) *exec.Cmd, err error)
	home    *isolate.Home
	start   func(dir string) *exec.Cmd

	wall, cpu     times
	peakMB, ownMB []float64
	firstRequest  int
}

const agentPrompt = "Round every price."

// agentSuite times a scripted task of 20 tool calls, from an agent's start to its exit.
func agentSuite(flags *flag.FlagSet) func(*bench) error {
	runs := flags.Int("runs", 7, "runs of each agent, after one that warms its home")
	calls := flags.Int("calls", 20, "tool calls in the task")
	earlier := flags.String("earlier", "", "the `smol-agent` of an earlier release, to time beside this one")
	return func(b *bench) error {
		all, err := contenders(b)
		if err != nil {
			return err
		}
		if *earlier != "" {
			all = append(all, smolAgent("the earlier release", *earlier))
		}
		server := model.Start(nil)
		defer server.Close()
		for run := range *runs + 1 { // in turns, so that a busy moment hits all alike
			for _, c := range all {
				if err := c.measure(b, server, run, *calls); err != nil {
					return fmt.Errorf("%s: %w", c.name, err)
				}
			}
		}
		table("agent", "wall", "against smol", "CPU", "peak memory, MB", "against smol",
			"private at the end, MB", "against smol", "first request, bytes", "against smol")
		ours := all[0]
		for _, c := range all {
			row(c.name, c.wall.median(), ratio(c.wall.median(), ours.wall.median()), c.cpu.median(),
				median(c.peakMB), ratio(median(c.peakMB), median(ours.peakMB)),
				median(c.ownMB), ratio(median(c.ownMB), median(ours.ownMB)),
				c.firstRequest, ratio(float64(c.firstRequest), float64(ours.firstRequest)))
		}
		return nil
	}
}

func smolAgent(name, program string) *contender {
	return &contender{
		name: name, pathArg: "path",
		edit: func(path, old, with string) map[string]any {
			return map[string]any{"path": path, "old_string": old, "new_string": with}
		},
		setup: func(home *isolate.Home, url string) (func(string) *exec.Cmd, error) {
			return func(dir string) *exec.Cmd {
				args := []string{"--base-url", url + "/v1", "--model", "m1", "-p", agentPrompt}
				return home.Command(context.Background(), dir, program, args...)
			}, nil
		},
	}
}

// contenders are smol-agent, with its sandbox and the seven tools, and the peers as they come.
func contenders(b *bench) ([]*contender, error) {
	program, err := installedAgent(b)
	all := []*contender{smolAgent("smol-agent", program)}
	peer := func(host isolate.Host, module, pathArg string, edit func(path, old, with string) map[string]any) {
		if npmPeer(module) == "" {
			return
		}
		setup := func(home *isolate.Home, url string) (func(string) *exec.Cmd, error) {
			agent, err := host.Setup(home, os.Getenv("SMOL_TEST_NODE_MODULES"), url)
			return func(dir string) *exec.Cmd { return agent.Ask(context.Background(), dir, agentPrompt) }, err
		}
		all = append(all, &contender{name: host.Name, pathArg: pathArg, edit: edit, setup: setup})
	}
	peer(isolate.Opencode, "opencode-ai", "filePath", func(path, old, with string) map[string]any {
		return map[string]any{"filePath": path, "oldString": old, "newString": with}
	})
	peer(isolate.Pi, "@earendil-works/pi-coding-agent", "path", func(path, old, with string) map[string]any {
		return map[string]any{"path": path, "edits": []any{map[string]string{"oldText": old, "newText": with}}}
	})
	return all, err
}

// installedAgent copies the program into place, as an archive's or npm's are. Straight
// from the linker it lies in the page cache in larger pieces, and more of it counts as resident.
func installedAgent(b *bench) (string, error) {
	built, err := b.program("smol-agent")
	if err != nil {
		return "", err
	}
	installed := filepath.Join(b.scratch, "smol-agent")
	_, err = timeCommand(exec.Command("cp", built, installed))
	return installed, err
}

// task is rounds of four calls, one a turn: read a file, edit it, check it with a command, write a note.
func (c *contender) task(dir string, calls int) (script model.Script, err error) {
	var replies []model.Reply
	for i := 0; len(replies) < calls && err == nil; i++ {
		path := filepath.Join(dir, fmt.Sprintf("price%d.txt", i))
		err = os.WriteFile(path, []byte(strings.Repeat("A line that stays as it is.\n", 100)+"truncated\n"), 0o600)
		replies = append(replies,
			model.Use("read", map[string]any{c.pathArg: path}),
			model.Use("edit", c.edit(path, "truncated", "rounded")),
			model.Use("bash", map[string]any{"command": "grep -n rounded " + filepath.Base(path)}),
			model.Use("write", map[string]any{c.pathArg: path + ".note", "content": "Rounded.\n"}))
	}
	return model.Steps(append(replies, model.Say("All rounded."))...), err
}

func (c *contender) setUpHome(b *bench, url string) error {
	folder, err := b.folder()
	if err == nil {
		c.home, err = isolate.NewHome(folder)
	}
	if err == nil {
		c.start, err = c.setup(c.home, url)
	}
	return err
}

// measure runs the task in a new repository. Run 0 makes the home, and does not count.
func (c *contender) measure(b *bench, server *model.Server, run, calls int) error {
	if run == 0 {
		if err := c.setUpHome(b, server.URL); err != nil {
			return err
		}
	}
	dir := filepath.Join(c.home.Dir, fmt.Sprint("shop", run))
	if _, err := timeCommand(c.home.Command(context.Background(), c.home.Dir, "git", "init", "-q", dir)); err != nil {
		return err
	}
	script, err := c.task(dir, calls)
	if err != nil {
		return err
	}
	cmd, own := c.start(dir), 0.0
	server.Play(func(r model.Request) model.Reply {
		reply := script(r)
		if len(r.Tools) > 0 && len(reply.Calls) == 0 {
			own = privateMB(cmd.Process.Pid)
		}
		return reply
	})
	cost, err := timeCommand(cmd)
	if err != nil {
		return err
	}
	requests := slices.DeleteFunc(server.Requests(), func(r model.Request) bool { return len(r.Tools) == 0 })
	notes, _ := filepath.Glob(filepath.Join(dir, "*.note"))
	if len(requests) <= calls || len(notes) < calls/4 ||
		strings.Count(requests[len(requests)-1].Text(), "101:rounded") < calls/4 {
		return fmt.Errorf("the task was not done, after %d requests:\n%s", len(requests), cost.output)
	}
	c.firstRequest = len(requests[0].Body)
	if run > 0 {
		c.wall, c.cpu = append(c.wall, cost.wall), append(c.cpu, cost.cpu)
		c.peakMB, c.ownMB = append(c.peakMB, cost.peakMB), append(c.ownMB, own)
	}
	return nil
}

// privateMB is a process's resident memory without its program's own pages. Those
// are shared, and how many of them count depends on the kernel's page cache.
func privateMB(pid int) float64 {
	var size, resident, shared float64
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	return (resident - shared) * float64(os.Getpagesize()) / (1 << 20)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
