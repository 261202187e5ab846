package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A blameCase is a line, with the sessions behind the commit that brought it.
type blameCase struct {
	Path string
	Line int
	Gold []string
}

func (c blameCase) target() string { return fmt.Sprintf("%s:%d", c.Path, c.Line) }

// A blameBench is a history with the repository that its sessions worked on.
type blameBench struct {
	smol, deja string
	home, repo string
	cases      []blameCase
	sentences  []string
}

func blameSuite(flags *flag.FlagSet) func(*bench) error {
	size := flags.Int64("size", 200, "megabytes of history to generate, or 0 for none")
	sets := flags.String("sets", "", "comma-separated `folders`, each with a clone in repo, and in home a Claude Code history, "+
		"lines.json [{path, line, gold: [session ids]}] and queries.json")
	deja := flags.String("deja", "", "the `path` of deja-vu's program")
	timed := flags.Int("lines", 30, "how many lines to time")
	return func(b *bench) error {
		smol, err := b.program("smol")
		if err != nil {
			return err
		}
		for set := range strings.FieldsFuncSeq(*sets, func(r rune) bool { return r == ',' }) {
			real := &blameBench{smol: smol, deja: *deja}
			if err := real.load(b, set); err != nil {
				return err
			}
			if err := real.measure(filepath.Base(set), *timed); err != nil {
				return err
			}
		}
		if *size == 0 {
			return nil
		}
		generated := &blameBench{smol: smol, deja: *deja}
		if err := generated.generate(b, *size); err != nil {
			return err
		}
		return generated.measure("generated", *timed)
	}
}

func (b *blameBench) load(scratch *bench, set string) (err error) {
	from := filepath.Join(set, "home")
	b.repo = filepath.Join(set, "repo")
	queries, err := readLabelled(filepath.Join(from, "queries.json"))
	if err != nil {
		return err
	}
	for _, q := range queries {
		b.sentences = append(b.sentences, q.Query)
	}
	data, err := os.ReadFile(filepath.Join(from, "lines.json"))
	if err != nil {
		return err
	}
	b.home, err = (&recallBench{bench: scratch}).copyHistory(from)
	return cmp.Or(err, json.Unmarshal(data, &b.cases))
}

func (b *blameBench) run(argv ...string) (cost, error) {
	cmd := command(b.home, b.repo, argv...)
	cmd.Env = append(cmd.Env, "DEJA_OFFLINE=1")
	return timeCommand(cmd)
}

// A blameWay is one way to ask, as a command and as a tool call.
type blameWay struct {
	name   string
	argv   func(i int) []string
	server *stdioServer
	tool   string
	args   func(i int) arguments

	wall, cpu, call times
}

func (b *blameBench) ways(servers map[string]*stdioServer) []*blameWay {
	ours := func(name, verb, argument string, value func(i int) string) *blameWay {
		return &blameWay{
			name: name, argv: func(i int) []string { return []string{b.smol, "sessions", verb, "--", value(i)} },
			server: servers[b.smol], tool: "session_search", args: func(i int) arguments { return arguments{argument: value(i)} },
		}
	}
	ways := []*blameWay{
		ours("a file", "blame", "file", func(i int) string { return b.cases[i].Path }),
		ours("a line", "blame", "file", func(i int) string { return b.cases[i].target() }),
		ours("a search", "search", "query", func(i int) string { return b.sentences[i%len(b.sentences)] }),
	}
	if b.deja == "" {
		return ways
	}
	return append(ways, &blameWay{
		name: "deja blame", argv: func(i int) []string { return []string{b.deja, "blame", b.cases[i].Path} },
		server: servers[b.deja], tool: "blame", args: func(i int) arguments { return arguments{"path": b.cases[i].Path} },
	})
}

// measure times each way in turn for each line, so that a machine's load falls on all alike.
func (b *blameBench) measure(name string, timed int) error {
	servers := map[string]*stdioServer{}
	for _, r := range []recaller{
		{program: b.smol, index: []string{"sessions", "index"}, serve: []string{"serve"}},
		{program: b.deja, index: []string{"index"}, serve: []string{"mcp"}},
	} {
		if r.program == "" {
			continue
		}
		if _, err := timeCommand(r.command(b.home, r.index)); err != nil {
			return err
		}
		serve := r.command(b.home, r.serve)
		serve.Dir = b.repo
		server, err := spawn(serve)
		if err != nil {
			return err
		}
		defer server.close()
		servers[r.program] = server
	}
	ways := b.ways(servers)
	for i := range min(timed, len(b.cases)) {
		for _, way := range ways {
			run, runErr := b.run(way.argv(i)...)
			call, callErr := repeat(1, func(int) error {
				_, err := way.server.call(way.tool, way.args(i))
				return err
			})
			if err := cmp.Or(runErr, callErr); err != nil {
				return err
			}
			way.wall, way.cpu = append(way.wall, run.wall), append(way.cpu, run.cpu)
			way.call = append(way.call, call...)
		}
	}
	table(fmt.Sprintf("%s, %.0f MB; medians", name, folderMB(filepath.Join(b.home, ".claude"))),
		"command", "its CPU", "tool call", "the last row's over these")
	last := ways[len(ways)-1]
	for _, way := range ways {
		ratios := []string{
			ratio(last.wall.median(), way.wall.median()), ratio(last.cpu.median(), way.cpu.median()), ratio(last.call.median(), way.call.median()),
		}
		row(way.name, way.wall.median(), way.cpu.median(), way.call.median(), strings.Join(ratios, ", "))
	}
	return b.score()
}

func (b *blameBench) score() error {
	var right, exact, exactAndRight int
	for _, c := range b.cases {
		run, err := b.run(b.smol, "sessions", "blame", "--json", "--", c.target())
		if err != nil {
			return err
		}
		first := gjson.Get(run.output, "0")
		isRight := slices.Contains(c.Gold, first.Get("id").Str)
		if isRight {
			right++
		}
		if first.Get("exact").Bool() {
			exact++
			if isRight {
				exactAndRight++
			}
		}
	}
	fmt.Printf("\nThe right session is first for %d of %d lines, and for %d of the %d called exact.\n",
		right, len(b.cases), exactAndRight, exact)
	return nil
}
