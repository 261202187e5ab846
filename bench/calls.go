package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"smol/fixtures/brave"
)

// callsSuite times every tool action through stdio, HTTP and `smol call`, and
// every command for people, at the usual size and at ten times it.
func callsSuite(flags *flag.FlagSet) func(*bench) error {
	runs := flags.Int("runs", 20, "calls of each action through each interface")
	return func(b *bench) error {
		service := brave.Start(&brave.Service{PerSecond: 1_000_000})
		defer service.Close()
		var workloads [2]*workload
		for i, scale := range []int{1, 10} {
			w, err := newWorkload(b, scale, service.Env())
			if err != nil {
				return err
			}
			workloads[i] = w
			if err := workloads[i].measure(*runs); err != nil {
				return err
			}
		}
		usual, large := workloads[0], workloads[1]
		table("action", "stdio", "HTTP", "smol call", "ten times: stdio", "HTTP", "smol call")
		for _, step := range usual.steps(0) {
			cells := []any{step.name}
			for _, s := range workloads {
				cells = append(cells, s.stdio[step.name].median(), s.http[step.name].median(), s.cli[step.name].median())
			}
			row(cells...)
		}
		table("command", "usual", "ten times")
		for _, line := range commandLines {
			row("smol "+line, usual.cli[line].median(), large.cli[line].median())
		}
		fmt.Println("\nUsual is the data of the writes suite, 50 MB of transcripts and 500 source files.")
		return nil
	}
}

// commandLines are the commands for people. SESSION stands for a session's id.
var commandLines = []string{
	"sessions search timeout error", "sessions list", "sessions show SESSION", "sessions index", "sessions status",
	"codemap update", "codemap changes", "codemap find handle request", "codemap outline",
	"context", "log", "undo", "tools", "install opencode --dry-run", "doctor",
}

// A workload is a home and a project that hold data for every tool, and the timings taken there.
type workload struct {
	smol, home, dir  string
	env              []string
	scale            int
	history          *chronicler
	stdio, http, cli map[string]times
}

func newWorkload(b *bench, scale int, env []string) (s *workload, err error) {
	s = &workload{
		scale: scale, env: env, history: newChronicler(),
		stdio: map[string]times{}, http: map[string]times{}, cli: map[string]times{},
	}
	if s.smol, err = b.program("smol"); err != nil {
		return nil, err
	}
	if s.home, s.dir, err = b.workplace(); err != nil {
		return nil, err
	}
	if err := seedWrites(s.home, s.dir, scale); err != nil {
		return nil, err
	}
	if err := s.history.history(s.home, int64(scale)*50e6); err != nil {
		return nil, err
	}
	if err := s.writeSource(500 * scale); err != nil {
		return nil, err
	}
	if _, err := timeCommand(command(s.home, s.dir, "git", "init")); err != nil {
		return nil, err
	}
	if err := seedMemory(s, scale); err != nil {
		return nil, err
	}
	_, err = s.run("sessions", "index")
	return s, err
}

func (s *workload) writeSource(files int) error {
	for i := range files {
		source := "package service\n"
		for n := range 8 {
			comment, body := s.history.prose(8), s.history.code(20)
			source += fmt.Sprintf("\n// %s\nfunc Handle%d_%d(request string) {\n%s}\n", comment, i, n, body)
		}
		path := filepath.Join(s.dir, fmt.Sprintf("service%d/handler%d.go", i/10, i))
		if err := createFile(path, source); err != nil {
			return err
		}
	}
	return nil
}

// steps is one round of every action of every tool.
func (s *workload) steps(round int) []callStep {
	sentence := s.history.sentences[round%len(s.history.sentences)]
	steps := append(ourWrites(round, s.scale),
		callStep{"web_search", "web_search", arguments{"query": fmt.Sprint("question ", round)}},
		callStep{"session_search search", "session_search", arguments{"query": sentence}},
		callStep{"session_search list", "session_search", arguments{}},
		callStep{"session_search read", "session_search", arguments{"session_id": s.history.session}},
		callStep{"session_search scroll", "session_search",
			arguments{"session_id": s.history.session, "around_message_id": 3}},
		callStep{"smol_codemap find", "smol_codemap", arguments{"action": "find", "query": sentence}},
	)
	for _, action := range []string{"outline", "changes", "update"} {
		steps = append(steps, callStep{"smol_codemap " + action, "smol_codemap", arguments{"action": action}})
	}
	return steps
}

func (s *workload) measure(runs int) error {
	stdio, err := spawn(s.command("serve"))
	if err != nil {
		return err
	}
	defer stdio.close()
	web, err := spawnHTTP(s.command("serve", "--http", "127.0.0.1:0"))
	if err != nil {
		return err
	}
	defer web.close()
	for round := range runs {
		for i, via := range []struct {
			server caller
			into   map[string]times
		}{{stdio, s.stdio}, {web, s.http}, {s, s.cli}} {
			if err := timeSteps(via.server, s.steps(3*round+i), via.into); err != nil {
				return err
			}
		}
	}
	for range runs {
		for _, line := range commandLines {
			took, err := s.run(strings.Fields(strings.ReplaceAll(line, "SESSION", s.history.session))...)
			if err != nil {
				return err
			}
			s.cli[line] = append(s.cli[line], took.wall)
		}
	}
	return nil
}

func (s *workload) command(args ...string) *exec.Cmd {
	cmd := command(s.home, s.dir, append([]string{s.smol}, args...)...)
	cmd.Env = append(cmd.Env, s.env...)
	return cmd
}

func (s *workload) run(args ...string) (cost, error) { return timeCommand(s.command(args...)) }

// call makes a call through `smol call`.
func (s *workload) call(tool string, args arguments) (string, error) {
	data, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	took, err := s.run("call", tool, string(data))
	return took.output, err
}
