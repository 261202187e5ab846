package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"smol/internal/text"
)

// A sandbox returns the words that go before a command's own to confine it.
type sandbox func(Command) []string

// Sandbox reports why commands cannot be confined here, or nil if they can.
func (w *Workspace) Sandbox() error {
	_, err := w.sandbox()
	return err
}

func (w *Workspace) findSandbox() (sandbox, error) {
	var box sandbox
	switch bwrap, found := w.Program("bwrap"); {
	case runtime.GOOS == "darwin":
		box = w.seatbelt
	case runtime.GOOS != "linux":
		return nil, errors.New("there is no sandbox for " + runtime.GOOS)
	case !found:
		return nil, errors.New("there is no sandbox: install bubblewrap")
	default:
		box = func(c Command) []string { return w.bubblewrap(bwrap, c) }
	}
	scratch, err := os.MkdirTemp(w.env.Vars["TMPDIR"], "smol-agent-")
	if err != nil {
		return nil, fmt.Errorf("the sandbox has no temporary folder: %w", err)
	}
	w.mu.Lock()
	w.scratch = resolve(scratch)
	w.mu.Unlock()

	// Containers and some distributions forbid what the sandbox needs, so it is tried once.
	if err := try(append(box(Command{}), "/bin/sh", "-c", ":")); err != nil {
		return nil, fmt.Errorf("the sandbox does not start here (%w)", err)
	}
	return box, nil
}

func try(argv []string) error {
	job, err := start("/", nil, argv, nil)
	if err != nil {
		return err
	}
	defer job.Stop()
	if code, _ := job.Wait(context.Background(), 10*time.Second); code != 0 {
		return errors.New(text.Clip(text.OneLine(job.Output()), 200))
	}
	return nil
}

// A rule gives a path, and all below it, its rights. The rest of the machine is read-only.
type rule struct {
	path  string
	right right
}

type right int

const (
	readWrite right = iota
	readOnly
	noAccess
)

// rules are the sandbox's rules. Each overrides those before it, which are for the folders around it.
func (w *Workspace) rules(access Access) (all []rule) {
	add := func(r right, paths ...string) {
		for _, path := range paths {
			if exists(path) { // once only, since each costs a mount
				all = append(slices.DeleteFunc(all, func(earlier rule) bool { return earlier.path == path }), rule{path, r})
			}
		}
	}
	add(readOnly, w.readable()...)
	add(readWrite, w.writable()...)
	if access == Writable {
		add(readWrite, w.Root)
		guarded := w.git.paths()
		for _, path := range guarded {
			if filepath.Base(path) == ".git" {
				continue
			}
			_ = os.MkdirAll(path, 0o755) // a hooks folder that a command could otherwise make
			// A folder with a rule of its own cannot be moved aside, for another to take its place.
			for dir := filepath.Dir(path); dir != w.Root && !inside(dir, guarded...) && !w.isHidden(dir); dir = filepath.Dir(dir) {
				add(readWrite, dir)
			}
		}
		add(readOnly, guarded...)
	} else {
		add(readOnly, w.Root)
	}
	add(noAccess, w.hidden()...)
	slices.SortStableFunc(all, func(a, b rule) int { return len(a.path) - len(b.path) })
	return all
}
