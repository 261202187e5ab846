package testfirst

import (
	"context"
	"errors"
	"fmt"
	"maps"
)

// Finish says whether the task may end here: with the rules kept, and on green.
func (g *Gate) Finish(ctx context.Context) error {
	if g == nil {
		return nil
	}
	if err := g.inspect(ctx); err != nil {
		return err
	}
	switch tests, code := g.changed(); {
	case len(code) > 0 && len(tests) == 0 && !g.refactor:
		return errors.New("production code has changed, and the test that failed is gone")
	case len(tests)+len(code) == 0, g.green == g.state():
		return nil
	case g.suiteCommand() == "":
		return errors.New("tests were changed, and no test command was named to run them")
	}
	v, err := g.judge(ctx)
	if err == nil && v.stopped {
		return fmt.Errorf("%w:\n%s", v.stoppedError(), v.output)
	}
	if err == nil && !v.green {
		err = fmt.Errorf("it ends on red: `%s` fails:\n%s", v.command, v.output)
	}
	return err
}

// AllowTick says whether a plan's task may be ticked as done.
func (g *Gate) AllowTick(ctx context.Context) error {
	if err := g.Finish(ctx); g == nil || err != nil {
		return err
	}
	if _, code := g.changed(); g.unfinished != nil && len(code) == 0 {
		return fmt.Errorf("its Coder did not finish it (%w)", g.unfinished)
	}
	return nil
}

// NextTask closes the gate again after a task that has finished. What is on disk now is where the next one starts.
func (g *Gate) NextTask() {
	if g == nil {
		return
	}
	next := Gate{tree: g.tree, run: g.run, unsandboxed: g.unsandboxed, baselines: map[string]baseline{}}
	if !g.pinned {
		next.named = g.named
	}
	next.start = g.files
	*g = next
}

// Absorb takes over the work of a Coder that the task was handed to, behind a gate of its own. failure is how that ended.
// What the Coder left undone is then this gate's to see finished.
func (g *Gate) Absorb(ctx context.Context, coder *Gate, failure error) {
	if g == nil {
		return
	}
	if coder.open && !g.open {
		g.open, g.refactor = true, coder.refactor
		g.baselines, g.unsandboxed = coder.baselines, coder.unsandboxed
		g.narrowed = coder.narrowed
	}
	if g.named == "" {
		g.named, g.pinned = coder.named, coder.pinned
	}
	if maps.EqualFunc(g.start, coder.start, file.same) {
		g.green = coder.green
	}
	g.unfinished = failure
	if failure == nil && g.Finish(ctx) == nil {
		g.NextTask()
	}
}
