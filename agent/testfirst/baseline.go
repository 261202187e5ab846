package testfirst

import (
	"regexp"
	"strings"
	"sync"

	"smol/internal/text"
)

// A baseline is how the whole suite did before the task changed anything. Where a runner cannot
// be told which tests to run, it tells the task's failures from those that were there already.
type baseline struct {
	failures map[string]int // how often each line stood there
	output   uint64         // a hash, without times
	goesOn   bool           // the suite has been seen to run a task's test in spite of these failures
}

var (
	// failureLine matches the lines by which test runners name a test that failed, and compilers an error.
	failureLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(--- FAIL|FAIL|ERROR|Failed |Failure:|not ok|rspec \./|\[ERROR\]|\(fail\)|error[:\[]|[✗✕×✖●] |\d+\) )` +
			`|(FAILED|\.\.\. (FAIL|ERROR))( \(.*\)| +\[.*\])?$|^\S+:\d+(:\d+)?: (error|Failure)|^\S+\.go:\d+:\d+: `)
	})
	// tallyLine matches a count of results, which changes with every test that is added.
	tallyLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\d+ (tests? )?(failed|failing|passed|failures?|errors?)\b|(failures|errors|failed|run)[:=] *\d`)
	})
	// numbers are times, line numbers and ordinals, which differ from run to run.
	numbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(0x[0-9a-f]+|\d+(\.\d+)? ?(m?s\b)?)`) })
	// times are the numbers that say nothing of which tests ran.
	times = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`0x[0-9a-f]+|\d+([.:]\d+)+|\d+ ?m?s\b`) })
)

func newBaseline(run Run) baseline {
	if run.Passed {
		return baseline{}
	}
	return baseline{failures: failuresIn(run.Output), output: hashOfOutput(run)}
}

func hashOfOutput(run Run) uint64 { return hash(times().ReplaceAllString(run.Output, "")) }

func failuresIn(output string) map[string]int {
	failures := map[string]int{}
	for line := range strings.Lines(output) {
		line = text.OneLine(line)
		if failureLine().MatchString(line) && !tallyLine().MatchString(line) {
			failures[strings.Trim(numbers().ReplaceAllString(line, ""), " ()")]++
		}
	}
	return failures
}

// explains reports whether every failure of a run was there before the task. A failure that it cannot read, it does not explain.
func (b baseline) explains(run Run) bool {
	return includes(b.failures, failuresIn(run.Output))
}

// recursIn reports whether a run has every failure that was there before the task.
func (b baseline) recursIn(run Run) bool { return includes(failuresIn(run.Output), b.failures) }

// includes reports whether there are some failures, and all has each of them as often.
func includes(all, some map[string]int) bool {
	for failure, count := range some {
		if count > all[failure] {
			return false
		}
	}
	return len(some) > 0
}
