// Package testfirst holds a coding task to test-first. It judges by what is on
// disk and by running the project's test command itself, never by what the
// model reports. A nil Gate allows everything.
package testfirst

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"smol/internal/config"
	"smol/internal/text"
)

// Runner runs a command in the project's root. An error means that it gave no verdict.
type Runner func(ctx context.Context, command string, unsandboxed bool) (output string, passed bool, err error)

// Gate is the rules for one task. It is not safe for concurrent use.
type Gate struct {
	tree
	run Runner

	named       string // the command, once it is settled
	unsandboxed bool   // how the model last ran it
	tried       bool   // the model has run the tests since it changed one
	open        bool   // production code may change
	refactor    bool
	green       string // the state of the tree in which the tests last passed
	broken      error  // the task has failed for good
}

// New notes the state of the project at root.
func New(ctx context.Context, env config.Env, root string, run Runner) (*Gate, error) {
	g := &Gate{tree: tree{env: env, root: root}, run: run}
	err := g.scan(ctx)
	g.start = g.files
	return g, err
}

// Rules tells the model where it stands.
func (g *Gate) Rules() string {
	command := "No test command is known: name it with declare."
	if g.command() != "" {
		command = "The test command is `" + g.command() + "`."
	}
	if g.refactor {
		return "This task is a refactor: the tests pass, and must pass when you end. " + command
	}
	return "Test-first is enforced. write and edit refuse production code until you have changed a test, run the test command and seen it fail. " +
		"Changing production code through bash before that fails the task, and so does ending with failing tests. Docs and configuration are exempt. " + command
}

func (g *Gate) command() string {
	if g.named != "" {
		return g.named
	}
	tests, _ := g.changed()
	return detect(g.root, tests)
}

// Name sets the test command of a project that has none of the usual ones.
func (g *Gate) Name(command string) error {
	if known := g.command(); known == strings.TrimSpace(command) {
		return nil
	} else if known != "" {
		return fmt.Errorf("the test command is `%s`, and cannot be changed", known)
	}
	if !plausible(g.root, command) {
		return fmt.Errorf("`%s` is no test command; name the one that runs the project's tests, alone", command)
	}
	g.named = strings.TrimSpace(command)
	return nil
}

// Refactor opens the gate for a change of no behaviour, if the tests pass.
func (g *Gate) Refactor(ctx context.Context) error {
	if g.open {
		return nil // it stays what it was opened as
	}
	if g.refactor = true; g.command() == "" {
		return nil // it is tried at the first write
	}
	output, passed, err := g.test(ctx)
	if err == nil && !passed {
		err = fmt.Errorf("a refactor needs `%s` to pass first, and it fails:\n%s", g.command(), output)
	}
	if g.open, g.refactor = err == nil, err == nil; g.open {
		g.named = g.command()
	}
	return err
}

func (g *Gate) test(ctx context.Context) (output string, passed bool, err error) {
	if output, passed, err = g.run(ctx, g.command(), g.unsandboxed); err == nil && passed {
		g.green = g.state()
	}
	return output, passed, err
}

// Allow says whether a file may change from before to after.
func (g *Gate) Allow(ctx context.Context, path, before, after string) error {
	if g == nil {
		return nil
	}
	if g.broken != nil || g.open || sum(path, before).code == sum(path, after).code {
		return g.broken
	}
	if err := g.inspect(ctx); err != nil {
		return err
	}
	if err := g.unlock(ctx); err != nil {
		return fmt.Errorf("%s is production code, and was not written: %w", path, err)
	}
	return nil
}

// unlock opens the gate if it is due. A run of some of the tests, or through a
// pipe, proves nothing by itself, so the whole command is run here.
func (g *Gate) unlock(ctx context.Context) error {
	switch tests, _ := g.changed(); {
	case g.command() == "" && (g.refactor || len(tests) > 0):
		return errors.New("no test command is known; name it with declare, then run it")
	case g.refactor:
		return g.Refactor(ctx)
	case len(tests) == 0:
		return errors.New("first write a test of the change, and see it fail. If no behaviour changes, declare a refactor")
	case !g.tried:
		return fmt.Errorf("first run `%s`, and see your test fail", g.command())
	}
	_, passed, err := g.test(ctx)
	if err != nil {
		return err
	} else if passed {
		g.tried = false
		return fmt.Errorf("`%s` passes, so no test asks for this change; write one that fails", g.command())
	}
	g.open, g.named = true, g.command()
	return nil
}

// inspect looks at the tree, and fails the task if production code has changed behind the closed gate.
func (g *Gate) inspect(ctx context.Context) error {
	if err := g.scan(ctx); err != nil {
		return err
	}
	if _, code := g.changed(); !g.open && len(code) > 0 && g.broken == nil {
		g.broken = fmt.Errorf("production code was changed through bash before a test had failed (%s). The changes are still on disk; stop and report this",
			text.Clip(strings.Join(code, ", "), 300))
	}
	return g.broken
}

// Saw takes note of a command that the model has run to its end, and returns what the model should know.
func (g *Gate) Saw(ctx context.Context, line string, unsandboxed, passed bool) (string, error) {
	if g == nil {
		return "", nil
	}
	if err := g.inspect(ctx); err != nil || !mentions(line, g.command()) {
		return "", err
	}
	tests, _ := g.changed()
	g.unsandboxed, g.tried = unsandboxed, len(tests) > 0
	switch whole := strings.TrimSpace(line) == g.command(); {
	case whole && passed:
		g.green = g.state()
	case g.open || !g.tried:
	case whole && !g.refactor:
		g.open, g.named = true, g.command()
	default: // settled now, since the next command may be the one that writes the code
		if locked := g.unlock(ctx); locked != nil {
			return fmt.Sprintf("\nProduction code stays locked: %v.", locked), nil
		}
	}
	return "", nil
}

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
	case len(tests)+len(code) == 0 && !g.open, g.green == g.state():
		return nil
	case g.command() == "":
		return errors.New("tests were changed, and no test command was named to run them")
	}
	output, passed, err := g.test(ctx)
	if err == nil && !passed {
		err = fmt.Errorf("it ends on red: `%s` fails:\n%s", g.command(), output)
	}
	return err
}
