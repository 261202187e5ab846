package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// hintsSuite times the hooks that may give a hint beside deja-vu's prompt hook, and replays real histories.
func hintsSuite(flags *flag.FlagSet) func(*bench) error {
	size := flags.Int64("size", 200, "megabytes of history to generate, or 0 for none")
	deja := flags.String("deja", "", "the `path` of deja-vu's program")
	runs := flags.Int("runs", 30, "runs of each hook")
	replayed := flags.String("replay", "", "a home `folder` with the Claude Code history of one project, to replay in order of time")
	return func(b *bench) error {
		smol, err := b.program("smol")
		if err == nil && *replayed != "" {
			err = replay(b, smol, *replayed)
		}
		if err != nil || *size == 0 {
			return err
		}
		h := hintBench{smol: smol, deja: *deja, runs: *runs}
		if err := h.prepare(b, *size*1e6); err != nil {
			return err
		}
		return h.measure()
	}
}

type hintBench struct {
	smol, deja    string
	runs          int
	home, project string
	sentences     []string
}

const (
	curedError = "error: the config file has an unknown change: vorantis"
	// newError is made of the history's most common words, which is the worst case for the index.
	newError = "error: the session file cannot commit this function"
)

// prepare generates a history whose projects are real folders, with one cured error, and indexes it.
func (h *hintBench) prepare(b *bench, size int64) (err error) {
	if h.home, err = b.folder(); err != nil {
		return err
	}
	c := newChronicler()
	c.home = h.home
	if err := c.history(h.home, size); err != nil {
		return err
	}
	h.sentences = c.sentences
	h.project = filepath.Join(h.home, "project"+c.session[:1])
	c.session = c.session[:1] + c.uuid()[1:]
	err = c.file(filepath.Join(h.home, ".claude", "projects", "-home-dev-project"+c.session[:1], c.session+".jsonl"), func() {
		c.cure(curedError)
	})
	if err := cmp.Or(err, os.MkdirAll(filepath.Join(h.project, ".smol"), 0o700)); err != nil {
		return err
	}
	if _, err := timeCommand(command(h.home, h.home, h.smol, "sessions", "index")); err != nil || h.deja == "" {
		return err
	}
	_, err = timeCommand(recaller{program: h.deja}.command(h.home, []string{"index"}))
	return err
}

func (h *hintBench) measure() error {
	fmt.Printf("\n%.0f MB of history.\n", folderMB(filepath.Join(h.home, ".claude")))
	table("Prompt", "smol, median", "95th percentile", "CPU", "deja-vu, median", "CPU", "Ratio", "Ratio of CPU")
	for kind, c := range []struct {
		name, pasted string
	}{{"no error", ""}, {"a new error", newError}, {"a cured error", curedError}} {
		var wall, cpu, peerWall, peerCPU times
		for i := range h.runs {
			prompt := h.sentences[(i*len(h.sentences)/h.runs+kind)%len(h.sentences)] + "\n" + c.pasted
			event, _ := json.Marshal(arguments{
				"hook_event_name": "UserPromptSubmit", "session_id": fmt.Sprint("s", kind, "-", i), "cwd": h.project, "prompt": prompt,
			})
			ours, err := h.run(h.smol, event, "context", "--hook", "claude")
			if err != nil {
				return err
			}
			if hinted := strings.Contains(ours.output, "LEGACY=1"); hinted != (c.pasted == curedError) {
				return fmt.Errorf("for %s the hook replied %q", c.name, ours.output)
			}
			wall, cpu = append(wall, ours.wall), append(cpu, ours.cpu)
			if h.deja == "" {
				continue
			}
			peer, err := h.run(h.deja, event, "hook-prompt")
			if err != nil {
				return err
			}
			peerWall, peerCPU = append(peerWall, peer.wall), append(peerCPU, peer.cpu)
		}
		cells := []any{c.name, wall.median(), wall.percentile(95), cpu.median(), "", "", "", ""}
		if h.deja != "" {
			cells = append(cells[:4], peerWall.median(), peerCPU.median(),
				ratio(peerWall.median(), wall.median()), ratio(peerCPU.median(), cpu.median()))
		}
		row(cells...)
	}
	return nil
}

func (h *hintBench) run(program string, event []byte, args ...string) (cost, error) {
	cmd := recaller{program: program}.command(h.home, args)
	cmd.Dir = h.project
	cmd.Stdin = strings.NewReader(string(event))
	return timeCommand(cmd)
}
