package testfirst

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"smol/internal/has"
)

// mistyped matches what Go and pytest say of a test that no production code could make run.
var mistyped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`_test\.go:\d+:\d+: (syntax error|expected |missing |.*\bnot (used|terminated))` +
		`|ERROR collecting(?s:.*)\nE +(Syntax|Indentation)Error`)
})

// mayHaveStopped reports whether a command may have failed before it reached the task's tests, as when
// a package cannot build or a suite stops at its first failure. Such a run is neither red nor green.
func (g *Gate) mayHaveStopped(command string, run Run) bool {
	if tests, _ := g.changed(); run.Passed || g.refactor || len(tests) == 0 || command == g.narrowed {
		return false
	}
	if before := g.baselines[command]; before.explains(run) {
		return !before.goesOn && before.output == hashOfOutput(run)
	}
	if g.open || command != g.focusedCommand() {
		return false
	}
	isNewPackage := strings.Contains(run.Output, "no non-test Go files")
	return mistyped().MatchString(run.Output) || !isNewPackage && !g.namesChangedTest(run.Output)
}

// namesChangedTest reports whether s has the name of a test that the task has changed, or of its file.
func (t *tree) namesChangedTest(s string) bool {
	tests, _ := t.changed()
	return slices.ContainsFunc(tests, func(test string) bool {
		stem := strings.TrimSuffix(path.Base(test), path.Ext(test))
		names := append(changedCases(t.start[test], t.files[test]), stem)
		return has.AnyPart(s, names...)
	})
}

// stoppedError says what to do about a run that may have stopped early.
func (v verdict) stoppedError() error {
	return fmt.Errorf("`%s` may not have reached your test. Correct the test if it is mistyped. If the suite stops at an old failure, "+
		"declare a test_command that runs your test alone. If production code does not build, declare a refactor to repair it", v.command)
}
