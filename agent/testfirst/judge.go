package testfirst

import (
	"context"
	"slices"
	"strings"

	"smol/agent/internal/tool"
	"smol/internal/filekind"
)

// Run is how a command ended.
type Run struct {
	Output string
	Passed bool
}

// Runner runs a command in the project's root. An error means that it gave no verdict.
type Runner func(ctx context.Context, command string, unsandboxed bool) (Run, error)

// maxShown is how many bytes of the tests' output the model is shown.
const maxShown = 3000

// A verdict is whether the task's tests pass, and by what command.
type verdict struct {
	command, output string
	green           bool
	excused         bool // the command failed, but only as it did before the task
	stopped         bool // it failed, and may not have reached the task's tests
}

// suiteCommand runs all of the project's tests.
func (g *Gate) suiteCommand() string {
	if g.named != "" {
		return g.named
	}
	tests, _ := g.changed()
	return detect(g.root, tests)
}

// judgedCommand runs the tests that the task has changed, or else the suite. A refactor answers for the whole suite.
func (g *Gate) judgedCommand() string {
	if g.narrowed != "" && !g.refactor {
		return g.narrowed
	}
	if focused := g.focusedCommand(); focused != "" && g.named == "" && !g.refactor {
		return focused
	}
	return g.suiteCommand()
}

// hasOneSuite reports whether the user or the model has named a command, which then stands for every test.
func (g *Gate) hasOneSuite() bool { return g.named != "" && !g.pinned }

// otherCommands run the changed tests that judgedCommand leaves out, since they are another project's.
func (g *Gate) otherCommands() (commands []string) {
	if g.hasOneSuite() {
		return nil
	}
	tests, _ := g.changed()
	for _, test := range slices.DeleteFunc(tests, func(name string) bool { return !filekind.IsCode(name) }) {
		var command string
		switch found, dir := projectOf(g.root, test); {
		case found == nil, inFolder(dir, found.command) == g.judgedCommand():
		case g.narrowed != "" && inFolder(dir, found.command) == g.suiteCommand():
		case found.focus == nil:
			command = inFolder(dir, found.command)
		case g.judgedCommand() != g.focusedCommand():
			command = focusOn(g.root, test, changedCases(g.start[test], g.files[test]))
		}
		if command != "" && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

// judge runs the task's tests, up to the first command that is red.
func (g *Gate) judge(ctx context.Context) (v verdict, err error) {
	for _, command := range append(g.otherCommands(), g.judgedCommand()) {
		run, err := g.run(ctx, command, g.unsandboxed)
		if err != nil {
			g.green = "" // The commands before this one prove only their own tests.
			return verdict{}, err
		}
		v = g.weigh(command, run)
		if !v.green {
			break
		}
	}
	return v, nil
}

func (g *Gate) weigh(command string, run Run) verdict {
	v := verdict{command: command, output: tool.TruncateMiddle(run.Output, maxShown)}
	before := g.baselines[command]
	v.stopped = g.mayHaveStopped(command, run)
	v.excused = !run.Passed && !v.stopped && before.explains(run)
	v.green = run.Passed || v.excused
	g.stopped = v.stopped
	if !before.explains(run) && before.recursIn(run) {
		before.goesOn = true
		g.baselines[command] = before
	}
	if v.green {
		g.green = g.state()
	} else {
		g.green = ""
	}
	return v
}

// suiteOf returns the command of the suite that holds a test.
func (g *Gate) suiteOf(test string) string {
	if g.hasOneSuite() {
		return g.named
	}
	return detect(g.root, []string{test})
}

// takeBaseline runs the suite around a test that is about to change, unless it is too late to see it as it was.
func (g *Gate) takeBaseline(ctx context.Context, test string) error {
	command := g.suiteOf(test)
	if _, taken := g.baselines[command]; taken || command == "" {
		return nil
	}
	if err := g.inspect(ctx); err != nil {
		return err
	}
	if tests, _ := g.changed(); slices.ContainsFunc(tests, func(changed string) bool { return g.suiteOf(changed) == command }) {
		return nil
	}
	// A suite that cannot run gives no baseline. The model hears of that when it runs the tests itself.
	if run, err := g.run(ctx, command, g.unsandboxed); err == nil {
		g.baselines[command] = newBaseline(run)
	}
	return ctx.Err()
}

// BeforeCommand takes the baseline if a shell line seems about to write a test that will need it.
func (g *Gate) BeforeCommand(ctx context.Context, line string) error {
	first, _, _ := strings.Cut(line, "\n")
	if g == nil || !strings.Contains(first, ">") && !strings.Contains(first, "sed -i") && !strings.Contains(first, "tee ") {
		return nil
	}
	for word := range strings.FieldsFuncSeq(first, func(r rune) bool { return strings.ContainsRune(" \t<>|;&'\"", r) }) {
		name := strings.TrimPrefix(word, "./")
		if isTest, _ := classify(name); isTest && (g.hasOneSuite() || focusOn(g.root, name, []string{"any"}) == "") {
			return g.takeBaseline(ctx, name)
		}
	}
	return nil
}
