// Package testfirst holds a coding task to test-first. It judges by what is on
// disk and by running the tests itself, never by what the model reports.
//
// Red and green are those of the tests that the task changed. Where the runner
// takes the names of tests, only those are run. Elsewhere the whole suite is run,
// and the failures that it had before the task do not count.
package testfirst

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"smol/internal/config"
	"smol/internal/text"
)

// Gate is the rules for one task. It is not safe for concurrent use. A nil Gate allows everything.
type Gate struct {
	tree
	run       Runner
	baselines map[string]baseline // by the command of each suite

	named       string // the test command, if the user or the model has named it
	pinned      bool   // named is instead the detected command, fixed for this task
	narrowed    string // runs the task's tests alone, where the usual command may not reach them
	stopped     bool   // the last run may not have reached them
	unsandboxed bool   // how the model last ran the tests
	tried       bool   // the model has run the tests since it changed one
	open        bool   // production code may change
	refactor    bool
	green       string // the state of the tree in which the tests last passed
	broken      error  // the task has failed for good
	unfinished  error  // why the last Coder that the task was handed to did not finish
}

// New notes the state of the project at root. command is the user's test command, if they have set one.
func New(ctx context.Context, env config.Env, root, command string, run Runner) (*Gate, error) {
	g := &Gate{tree: tree{env: env, root: root}, run: run, named: command, baselines: map[string]baseline{}}
	err := g.scan(ctx)
	g.start = g.files
	return g, err
}

// Rules tells the model where it stands.
func (g *Gate) Rules() string {
	command := "No test command is known: name it with declare."
	if g.suiteCommand() != "" {
		command = "The test command is `" + g.suiteCommand() + "`."
	}
	if g.narrowed != "" && !g.refactor {
		command = "This task's test command is `" + g.narrowed + "`."
	}
	if g.refactor {
		return "This task is a refactor: no test that passes now may fail when you end. " + command
	}
	return "Test-first is enforced. write and edit refuse production code until you have changed a test, run it and seen it fail. " +
		"Changing production code through bash before that fails the task, and so does ending with that test failing. " +
		"Tests that you have not changed do not count. Docs and configuration are exempt. " + command
}

// Name sets the test command of a project that has none of the usual ones, or this task's if that may not reach its tests.
func (g *Gate) Name(command string) error {
	command = strings.TrimSpace(command)
	switch known := g.suiteCommand(); {
	case known == command, g.narrowed == command:
		return nil
	case known != "" && !g.stopped:
		return fmt.Errorf("the test command is `%s`, and cannot be changed but by the user, with /settings test", known)
	case !plausible(g.root, command):
		return fmt.Errorf("`%s` is no test command; name the one that runs the project's tests, alone", command)
	case known == "":
		g.named = command
	case !g.namesChangedTest(command):
		return fmt.Errorf("`%s` names no test that you changed, nor its file", command)
	default:
		g.narrowed = command
	}
	return nil
}

// Refactor opens the gate for a change of no behaviour, once it is known which tests pass.
func (g *Gate) Refactor(ctx context.Context) error {
	if g.open {
		return nil // The task stays what it was opened as.
	}
	g.refactor = true
	if g.suiteCommand() == "" {
		return nil // With no test command yet, the check waits for the first write.
	}
	err := g.checkBeforeRefactor(ctx)
	g.refactor = err == nil
	if g.refactor {
		g.unlock()
	}
	return err
}

func (g *Gate) checkBeforeRefactor(ctx context.Context) error {
	if err := g.inspect(ctx); err != nil {
		return err
	}
	run, err := g.run(ctx, g.suiteCommand(), g.unsandboxed)
	if err != nil {
		return err
	}
	if tests, _ := g.changed(); len(tests) == 0 || g.stopped { // Tests that are not reached add no failure.
		g.baselines[g.suiteCommand()] = newBaseline(run)
	}
	if v := g.weigh(g.suiteCommand(), run); !v.green {
		return fmt.Errorf("a refactor needs `%s` to pass first, and it fails:\n%s", v.command, v.output)
	}
	return nil
}

// unlock lets production code change. A suite's command is fixed from here on, so that new files cannot swap it for another.
func (g *Gate) unlock() {
	g.open = true
	if g.named == "" && g.judgedCommand() == g.suiteCommand() {
		g.named, g.pinned = g.suiteCommand(), true
	}
}

// Allow says whether a file may change from before to after.
func (g *Gate) Allow(ctx context.Context, path, before, after string) error {
	if g == nil {
		return nil
	}
	if g.broken != nil {
		return g.broken
	}
	was, next := sum(path, before), sum(path, after)
	if was.code == next.code {
		focused := !g.hasOneSuite() && focusOn(g.root, path, changedCases(was, next)) != ""
		if was.tests == next.tests || focused {
			return nil
		}
		return g.takeBaseline(ctx, path)
	}
	if g.open {
		return nil
	}
	if err := g.inspect(ctx); err != nil {
		return err
	}
	if err := g.tryUnlock(ctx); err != nil {
		return fmt.Errorf("%s is production code, and was not written: %w", path, err)
	}
	return nil
}

// tryUnlock opens the gate if it is due.
func (g *Gate) tryUnlock(ctx context.Context) error {
	switch tests, _ := g.changed(); {
	case g.suiteCommand() == "" && (g.refactor || len(tests) > 0):
		return errors.New("no test command is known; name it with declare, then run it")
	case g.refactor:
		return g.Refactor(ctx)
	case len(tests) == 0:
		return errors.New("first write a test of the change, and see it fail. If no behaviour changes, declare a refactor")
	case !g.tried:
		return fmt.Errorf("first run `%s`, and see your test fail", g.judgedCommand())
	}
	v, err := g.judge(ctx)
	if err != nil {
		return err
	}
	return g.unlockOnRed(v)
}

func (g *Gate) unlockOnRed(v verdict) error {
	if v.stopped {
		return v.stoppedError()
	}
	if !v.green {
		g.unlock()
		return nil
	}
	g.tried = false
	outcome := "passes"
	if v.excused {
		outcome = "fails only as it did before this task"
	}
	return fmt.Errorf("`%s` %s, so no test asks for this change; write one that fails", v.command, outcome)
}

// inspect looks at the tree, and fails the task if production code has changed behind the closed gate.
func (g *Gate) inspect(ctx context.Context) error {
	if err := g.scan(ctx); err != nil {
		return err
	}
	if _, code := g.changed(); !g.open && len(code) > 0 && g.broken == nil {
		g.broken = fmt.Errorf("production code was changed through bash before a test had failed (%s). "+
			"The changes are still on disk; stop and report this", text.Clip(strings.Join(code, ", "), 300))
	}
	return g.broken
}

// AfterCommand takes note of a shell line that the model has run to its end, and returns what the model should know.
func (g *Gate) AfterCommand(ctx context.Context, line string, unsandboxed bool, run Run) (string, error) {
	if g == nil {
		return "", nil
	}
	if err := g.inspect(ctx); err != nil || !mentions(line, g.suiteCommand()) && !mentions(line, g.narrowed) {
		return "", err
	}
	tests, code := g.changed()
	g.unsandboxed, g.tried = unsandboxed, len(tests) > 0
	line = strings.TrimSpace(line)
	if line == g.suiteCommand() && len(tests)+len(code) == 0 {
		g.baselines[line] = newBaseline(run)
	}
	// Any other line proves nothing by itself: it may run other tests, or hide the exit code in a pipe.
	conclusive := line == g.judgedCommand() || line == g.suiteCommand() && run.Passed
	conclusive = conclusive && len(g.otherCommands()) == 0
	var v verdict
	if conclusive {
		v = g.weigh(line, run)
	}
	if g.open && v.stopped {
		return fmt.Sprintf("\nThe task cannot end on this: %v.", v.stoppedError()), nil
	}
	if g.open || !g.tried {
		return "", nil
	}
	// The gate opens now if it is due, since the next command may be the one that writes the code.
	var locked error
	if conclusive && !g.refactor {
		locked = g.unlockOnRed(v)
	} else {
		locked = g.tryUnlock(ctx)
	}
	if locked != nil {
		return fmt.Sprintf("\nProduction code stays locked: %v.", locked), nil
	}
	return "", nil
}
