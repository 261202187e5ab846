package testfirst

import (
	"context"
	"strings"

	"smol/agent/internal/tool"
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
	if focused := g.focusedCommand(); focused != "" && g.named == "" && !g.refactor {
		return focused
	}
	return g.suiteCommand()
}

// judge runs the task's tests.
func (g *Gate) judge(ctx context.Context) (verdict, error) {
	command := g.judgedCommand()
	run, err := g.run(ctx, command, g.unsandboxed)
	if err != nil {
		return verdict{}, err
	}
	return g.weigh(command, run), nil
}

func (g *Gate) weigh(command string, run Run) verdict {
	v := verdict{command: command, output: tool.TruncateMiddle(run.Output, maxShown)}
	v.excused = !run.Passed && command == g.suiteCommand() && g.baseline.explains(run)
	v.green = run.Passed || v.excused
	if v.green {
		g.green = g.state()
	}
	return v
}

// takeBaseline runs the suite around a test that is about to change, unless it is too late to see it as it was.
func (g *Gate) takeBaseline(ctx context.Context, test string) error {
	if g.baseline.taken || g.open {
		return nil
	}
	if err := g.inspect(ctx); err != nil {
		return err
	}
	command := g.named
	if command == "" {
		command = detect(g.root, []string{test})
	}
	if tests, _ := g.changed(); command == "" || len(tests) > 0 {
		return nil
	}
	// A suite that cannot run gives no baseline. The model hears of that when it runs the tests itself.
	if run, err := g.run(ctx, command, g.unsandboxed); err == nil {
		g.baseline = newBaseline(run)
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
		if isTest, _ := classify(name); isTest && (g.named != "" || focusOn(g.root, name, []string{"any"}) == "") {
			return g.takeBaseline(ctx, name)
		}
	}
	return nil
}
