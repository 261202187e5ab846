package main

import (
	"cmp"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/fixtures/brave"
)

// callsSuite times every tool action through stdio, HTTP and `smol call`, every resource, and every
// command and hook, at the usual size and at ten times it. It fails if smol offers one that it does not time.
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
			if err := w.measureServers(*runs); err != nil {
				return err
			}
			if err := w.measureCommands(*runs); err != nil {
				return err
			}
			workloads[i] = w
		}
		printCalls(workloads[0], workloads[1])
		return nil
	}
}

func printCalls(usual, large *workload) {
	table("action", "stdio", "HTTP", "smol call", "ten times: stdio", "HTTP", "smol call")
	for _, step := range usual.steps(0) {
		cells := []any{step.name}
		for _, w := range []*workload{usual, large} {
			cells = append(cells, w.stdio[step.name].median(), w.http[step.name].median(), w.cli[step.name].median())
		}
		row(cells...)
	}
	table("resource", "stdio", "HTTP", "ten times: stdio", "HTTP")
	for _, step := range usual.resources(0) {
		name := step.name
		row("smol://"+name, usual.stdio[name].median(), usual.http[name].median(), large.stdio[name].median(), large.http[name].median())
	}
	table("command", "usual", "ten times")
	for _, step := range usual.commands(0) {
		row(strings.TrimSpace("smol "+step.name), usual.cli[step.name].median(), large.cli[step.name].median())
	}
	fmt.Println("\nUsual is the data of the writes suite, 50 MB of transcripts, 20 more sessions in the project, and 500 source files.")
}

func (w *workload) measureServers(runs int) error {
	stdio, err := spawn(w.command("serve"))
	if err != nil {
		return err
	}
	defer stdio.close()
	if err := w.checkCoverage(stdio); err != nil {
		return err
	}
	web, err := spawnHTTP(w.command("serve", "--http", "127.0.0.1:0"))
	if err != nil {
		return err
	}
	defer web.close()
	for round := range runs {
		err := cmp.Or(
			w.timeRound(stdio, 3*round, w.stdio), w.timeRound(web, 3*round+1, w.http), w.timeRound(w, 3*round+2, w.cli),
			timeResources(stdio.request, w.resources(round), w.stdio), timeResources(web.request, w.resources(round), w.http),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *workload) timeRound(server caller, round int, into map[string]times) error {
	if err := w.editSource(); err != nil {
		return err
	}
	return timeSteps(server, w.steps(round), into)
}

func timeResources(request func(string, any) (gjson.Result, error), steps []resourceStep, into map[string]times) error {
	for _, step := range steps {
		began := time.Now()
		reply, err := request("resources/read", arguments{"uri": "smol://" + step.name + step.rest})
		into[step.name] = append(into[step.name], time.Since(began))
		if err := cmp.Or(err, checkReply(step.name, reply.Get("result.contents.0.text").Str, step.want)); err != nil {
			return err
		}
	}
	return nil
}

func (w *workload) measureCommands(runs int) error {
	for round := range runs {
		for _, step := range w.commands(round) {
			took, err := w.runStep(step)
			if err := cmp.Or(err, checkReply("smol "+step.name, took.output, step.want)); err != nil {
				return err
			}
			w.cli[step.name] = append(w.cli[step.name], took.wall)
		}
	}
	return nil
}
