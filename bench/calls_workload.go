package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// editedFile is the source file that changes before each round.
const editedFile = "service0/edited.go"

// A workload is a home and a project that hold data for every tool, and the timings taken there.
type workload struct {
	smol, home, dir  string
	env              []string
	scale            int
	history          *chronicler
	lines            []blameCase // what sessions wrote in the project
	stdio, http, cli map[string]times
}

func newWorkload(b *bench, scale int, env []string) (w *workload, err error) {
	w = &workload{
		scale: scale, env: env, history: newChronicler(),
		stdio: map[string]times{}, http: map[string]times{}, cli: map[string]times{},
	}
	if w.smol, err = b.program("smol"); err != nil {
		return nil, err
	}
	if w.home, w.dir, err = b.workplace(); err != nil {
		return nil, err
	}
	if err := cmp.Or(seedWrites(w.home, w.dir, scale), w.history.history(w.home, int64(scale)*50e6), w.writeSource(500*scale)); err != nil {
		return nil, err
	}
	if w.lines, err = w.history.work(w.home, w.dir, 20*scale); err != nil {
		return nil, err
	}
	if err := cmp.Or(seedMemory(w, scale), w.leaveMemoryBehind()); err != nil {
		return nil, err
	}
	_, indexErr := w.run("sessions", "index")
	_, mapErr := w.run("codemap", "init")
	return w, cmp.Or(indexErr, mapErr)
}

// writeSource writes Go files, ten to a folder. Each calls rules.Validate, and the first function of its folder.
func (w *workload) writeSource(files int) error {
	sources := map[string]string{
		"go.mod":         "module shop\n",
		"rules/rules.go": "package rules\n\nfunc Validate(request string) {}\n",
	}
	for i := range files {
		source := "package service\n\nimport \"shop/rules\"\n"
		source += fmt.Sprintf("\nfunc serve%d(request string) {\n\trules.Validate(request)\n\tHandle%d_0(request)\n}\n", i, i/10*10)
		for n := range 8 {
			comment, body := w.history.prose(8), w.history.code(20)
			source += fmt.Sprintf("\n// %s\nfunc Handle%d_%d(request string) {\n%s}\n", comment, i, n, body)
		}
		sources[fmt.Sprintf("service%d/handler%d.go", i/10, i)] = source
	}
	for name, source := range sources {
		if err := createFile(filepath.Join(w.dir, name), source); err != nil {
			return err
		}
	}
	return nil
}

// leaveMemoryBehind makes the memory of a project that is gone.
func (w *workload) leaveMemoryBehind() error {
	gone := filepath.Join(w.home, "old-shop")
	if err := os.MkdirAll(filepath.Join(gone, ".smol"), 0o700); err != nil {
		return err
	}
	_, err := w.run("call", "--project", gone, "memory", "action=add", "content=The shop has moved.")
	return cmp.Or(err, os.RemoveAll(gone))
}

func (w *workload) editSource() error {
	source := fmt.Sprintf("package service\n\nfunc Edit%d() {\n%s}\n", w.history.Uint32(), w.history.code(20))
	return createFile(filepath.Join(w.dir, editedFile), source)
}

func (w *workload) command(args ...string) *exec.Cmd {
	cmd := command(w.home, w.dir, append([]string{w.smol}, args...)...)
	cmd.Env = append(cmd.Env, w.env...)
	return cmd
}

func (w *workload) run(args ...string) (cost, error) { return timeCommand(w.command(args...)) }

// call makes a call through `smol call`.
func (w *workload) call(tool string, args arguments) (string, error) {
	data, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	took, err := w.run("call", tool, string(data))
	return took.output, err
}
