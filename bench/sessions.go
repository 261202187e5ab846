package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A recaller is smol or its peer, as a program that indexes and searches sessions.
type recaller struct {
	name, program string
	index, serve  []string
	tool, data    string // its search tool, and the folder under home that it writes
}

func (r recaller) command(home string, args []string) *exec.Cmd {
	cmd := command(home, home, append([]string{r.program}, args...)...)
	cmd.Env = append(cmd.Env, "DEJA_OFFLINE=1")
	return cmd
}

// A recallBench compares the recallers, smol first.
type recallBench struct {
	*bench
	recallers []recaller
	timed     int
}

func sessionsSuite(flags *flag.FlagSet) func(*bench) error {
	size := flags.Int64("size", 200, "megabytes of history to generate, or 0 for none")
	real := flags.String("history", "", "a home `folder` with a real Claude Code history, and a queries.json to time")
	labelled := flags.String("labelled", "",
		"comma-separated `patterns` of files [{query, gold: [session ids]}], each in a home folder; one score a pattern")
	questions := flags.String("questions", "", "comma-separated `FILE=HOME`: a file of bench/questions, and the home folder with its history")
	deja := flags.String("deja", "", "the `path` of deja-vu's program")
	timed := flags.Int("queries", 40, "how many sentences to time")
	return func(b *bench) error {
		smol, err := b.program("smol")
		if err != nil {
			return err
		}
		r := &recallBench{b, []recaller{{"smol", smol, []string{"sessions", "index"}, []string{"serve"}, "session_search", ".smol"}}, *timed}
		if *deja != "" {
			r.recallers = append(r.recallers, recaller{"deja-vu", *deja, []string{"index"}, []string{"mcp"}, "recall", ".cache/deja"})
		}
		if *real != "" {
			err = r.realHistory(*real)
		}
		if err == nil && *size > 0 {
			err = r.generatedHistory(*size)
		}
		if err == nil && *labelled != "" {
			err = r.ranking(strings.Split(*labelled, ","))
		}
		if err == nil && *questions != "" {
			err = r.answers(strings.Split(*questions, ","))
		}
		return err
	}
}

type labelledQuery struct {
	Query  string
	Gold   []string // the right sessions; none if it never happened
	Answer []string // phrases, any of which answers it
}

func readLabelled(path string) (queries []labelledQuery, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return queries, json.Unmarshal(data, &queries)
}

// copyHistory makes a scratch home with the Claude Code history of another.
func (r *recallBench) copyHistory(from string) (string, error) {
	home, err := r.folder()
	if err != nil {
		return "", err
	}
	return home, os.CopyFS(filepath.Join(home, ".claude"), os.DirFS(filepath.Join(from, ".claude")))
}

func (r *recallBench) realHistory(from string) error {
	queries, err := readLabelled(filepath.Join(from, "queries.json"))
	if err != nil {
		return err
	}
	home, err := r.copyHistory(from)
	if err != nil {
		return err
	}
	var sentences []string
	for _, q := range queries {
		sentences = append(sentences, q.Query)
	}
	return r.compare("real", home, sentences, nil)
}

func (r *recallBench) generatedHistory(megabytes int64) error {
	home, err := r.folder()
	if err != nil {
		return err
	}
	c := newChronicler()
	if err := c.history(home, megabytes*1e6); err != nil {
		return err
	}
	return r.compare("generated", home, c.sentences, c.planted)
}

// recallCosts is what one recaller took on one history.
type recallCosts struct {
	index                 cost
	diskMB, serverMB      float64
	sentence, word, fresh times
	found                 map[string]int
}

func (r *recallBench) compare(name, home string, sentences []string, planted map[string][]string) error {
	var sample []string
	for i := range min(r.timed, len(sentences)) {
		sample = append(sample, sentences[i*len(sentences)/min(r.timed, len(sentences))])
	}
	costs := make([]recallCosts, len(r.recallers))
	columns := []string{fmt.Sprintf("%s history, %.0f MB", name, folderMB(filepath.Join(home, ".claude")))}
	for i, recaller := range r.recallers {
		if err := costs[i].measure(recaller, home, sample, planted); err != nil {
			return err
		}
		columns = append(columns, recaller.name)
	}
	table(append(columns, "ratio")[:2*len(costs)]...)
	line := func(label string, figure func(recallCosts) float64) {
		if ours := figure(costs[0]); len(costs) > 1 {
			row(label, ours, figure(costs[1]), ratio(figure(costs[1]), ours))
		} else {
			row(label, ours)
		}
	}
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	line("cold index, s", func(c recallCosts) float64 { return c.index.wall.Seconds() })
	line("cold index, CPU s", func(c recallCosts) float64 { return c.index.cpu.Seconds() })
	line("peak memory indexing, MB", func(c recallCosts) float64 { return c.index.peakMB })
	line("peak memory searching, MB", func(c recallCosts) float64 { return c.serverMB })
	line("on disk, MB", func(c recallCosts) float64 { return c.diskMB })
	line("a sentence, median ms", func(c recallCosts) float64 { return ms(c.sentence.median()) })
	line("a sentence, p95 ms", func(c recallCosts) float64 { return ms(c.sentence.percentile(95)) })
	line("a sentence after a transcript grew, median ms", func(c recallCosts) float64 { return ms(c.fresh.median()) })
	line("a common word, median ms", func(c recallCosts) float64 { return ms(c.word.median()) })
	line("a common word, p95 ms", func(c recallCosts) float64 { return ms(c.word.percentile(95)) })
	for _, place := range slices.Sorted(maps.Keys(planted)) {
		cells := []any{"a word in " + place + ", found and shown"}
		for _, c := range costs {
			cells = append(cells, fmt.Sprintf("%d of %d", c.found[place], len(planted[place])))
		}
		row(append(cells, "")[:2*len(costs)]...)
	}
	return nil
}

func (c *recallCosts) measure(r recaller, home string, sentences []string, planted map[string][]string) (err error) {
	if c.index, err = timeCommand(r.command(home, r.index)); err != nil {
		return err
	}
	c.diskMB = folderMB(filepath.Join(home, r.data))
	server, err := spawn(r.command(home, r.serve))
	if err != nil {
		return err
	}
	defer server.close()
	ask := func(queries []string) (times, error) {
		return repeat(len(queries), func(i int) error {
			_, err := server.call(r.tool, arguments{"query": queries[i]})
			return err
		})
	}
	if _, err := ask([]string{"warming up"}); err != nil {
		return err
	}
	var wordErr, freshErr error
	c.sentence, err = ask(sentences)
	c.word, wordErr = ask(commonWords)
	transcripts, _ := fs.Glob(os.DirFS(home), ".claude/projects/*/*.jsonl")
	c.fresh, freshErr = repeat(min(len(sentences), len(transcripts), 5), func(i int) error {
		if err := appendPrompt(filepath.Join(home, transcripts[i])); err != nil {
			return err
		}
		_, err := ask(sentences[i : i+1])
		return err
	})
	c.serverMB, c.found = server.peakMB(), map[string]int{}
	for place, words := range planted {
		for _, word := range words {
			reply, err := server.call(r.tool, arguments{"query": word})
			if err != nil {
				return err
			}
			if _, hits, _ := strings.Cut(reply, "\n1. "); strings.Contains(hits, word) { // What comes before may repeat the query.
				c.found[place]++
			}
		}
	}
	return cmp.Or(err, wordErr, freshErr)
}

func appendPrompt(transcript string) error {
	file, err := os.OpenFile(transcript, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	session := strings.TrimSuffix(filepath.Base(transcript), ".jsonl")
	c := &chronicler{Rand: rand.New(rand.NewPCG(3, 4)), out: bufio.NewWriter(file), clock: time.Now(), session: session}
	c.prompt("One more thing.")
	return cmp.Or(c.out.Flush(), file.Close())
}

func folderMB(dir string) (megabytes float64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				megabytes += float64(info.Size()) / 1e6
			}
		}
		return err
	})
	return megabytes
}
