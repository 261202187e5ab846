package testfirst

import (
	"regexp"
	"strings"
	"sync"

	"smol/internal/text"
)

// A baseline is how the whole suite did before the task changed anything. Where a runner cannot
// be told which tests to run, it tells the task's failures from those that were there already.
type baseline struct{ failures map[string]bool }

var (
	// failureLine matches the lines by which test runners name a test that failed, and compilers an error.
	failureLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(--- FAIL|FAIL|ERROR|Failed |Failure:|not ok|rspec \./|\[ERROR\]|\(fail\)|error[:\[]|[✗✕×✖●] |\d+\) )` +
			`|(FAILED|\.\.\. (FAIL|ERROR))( \(.*\)| +\[.*\])?$|^\S+:\d+(:\d+)?: (error|Failure)`)
	})
	// tallyLine matches a count of results, which changes with every test that is added.
	tallyLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\d+ (tests? )?(failed|failing|passed|failures?|errors?)\b|(failures|errors|failed|run)[:=] *\d`)
	})
	// numbers are times, line numbers and ordinals, which differ from run to run.
	numbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(0x[0-9a-f]+|\d+(\.\d+)? ?(m?s\b)?)`) })
)

func newBaseline(run Run) baseline {
	if run.Passed {
		return baseline{}
	}
	return baseline{failures: failuresIn(run.Output)}
}

func failuresIn(output string) map[string]bool {
	failures := map[string]bool{}
	for line := range strings.Lines(output) {
		line = text.OneLine(line)
		if failureLine().MatchString(line) && !tallyLine().MatchString(line) {
			failures[strings.Trim(numbers().ReplaceAllString(line, ""), " ()")] = true
		}
	}
	return failures
}

// explains reports whether every failure of a run was there before the task. A failure that it cannot read, it does not explain.
func (b baseline) explains(run Run) bool {
	failures := failuresIn(run.Output)
	for failure := range failures {
		if !b.failures[failure] {
			return false
		}
	}
	return len(failures) > 0
}
