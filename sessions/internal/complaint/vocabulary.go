package complaint

import "strings"

// troubleSigns are what a complaint has one of, in lower case.
var troubleSigns = []string{
	"error", "exception", "fatal", "panic", "fail", "err!", "× ", "✖ ", "✘ ",
	"not found", "no such", "no module", "no matches", "no rule", "no space", "not exist", "not defined", "not set", "not installed",
	"not configured", "not recognized", "not permitted", "not allowed", "not supported", "not properly", "not a ",
	"cannot", "can't", "could not", "couldn't", "unable to", "unknown", "unrecognized", "unexpected", "unsupported", "undefined",
	"invalid", "illegal", "missing", "is required", "denied", "refused", "already in use", "already exists", "out of date",
}

// verdicts are the ways in which runners, shells and hosts say that something else failed, in lower case.
var verdicts = []string{
	"exit code", "exit status", "exited with", "non-zero exit", "task failed", "make: ***", "]: ***", "command failed",
	"build failed", " errors ", " errors:", " errors.", "could not compile", "aborting due to", "merge failed", "failed to push some refs",
	"could not apply", "expect(received)", "assertion failed", "for more information", "a complete log", "most recent call last",
	"unhandled error", "deadline exceeded", "nil pointer dereference", "warn", " info ", " debug ",
	"tool_use_error", "the user refused", "permission to use", "interrupted by user",
}

// routineStarts begin the lines that echo a command or code, list a stack, or name a test. A test fails
// for a different reason each time.
var routineStarts = []string{
	"$ ", "> ", "+", "- ", "//", "#", "at ", "File \"", "return ", "throw ", "raise ", "Usage:", "usage:",
	"--- ", "=== ", "FAIL", "PASS", "ok ", "not ok ", "(fail)", "(pass)", "✓", "✔", "✗", "●", "test ",
}

// genericWords say nothing about which error it is.
var genericWords = strings.Fields(`error errors exception fatal panic fail fails failed failure failures warning warnings found
	test tests passed skipped total run running command process script task job step build check checks problem problems
	message status code line column http request response err npm ms occurred`)

// localAddresses stand before the port of a service on the user's machine.
var localAddresses = []string{"localhost:", "127.0.0.1:", "0.0.0.0:", "::1", ":::"}
