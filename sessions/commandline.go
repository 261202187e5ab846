package sessions

import (
	"slices"
	"strings"

	"smol/internal/text"
)

// plainCommand returns a command line without what differs between runs of the same command: the
// change of folder before it, and the trimming of its output after it.
func plainCommand(line string) string {
	line = text.OneLine(line)
	if rest, ok := strings.CutPrefix(line, "cd "); ok {
		if _, after, chained := strings.Cut(rest, " && "); chained {
			line = after
		}
	}
	for {
		at := strings.LastIndex(line, " | ")
		if at < 0 || !isTrimmer(line[at+len(" | "):]) {
			return strings.TrimSuffix(line, " 2>&1")
		}
		line = line[:at]
	}
}

func isTrimmer(command string) bool {
	name, _, _ := strings.Cut(command, " ")
	return (name == "head" || name == "tail" || name == "cat") && !strings.ContainsAny(command, `;&"'`)
}

// hidesFailure reports whether a command line ends in a pipe, so that its exit code is the trimmer's.
func hidesFailure(line string) bool {
	at := strings.LastIndex(line, " | ")
	return at >= 0 && isTrimmer(line[at+len(" | "):])
}

// program returns the first word of a command line that is no setting of a variable.
func program(line string) string {
	for word := range strings.FieldsSeq(plainCommand(line)) {
		if !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}

var lookingCommands = []string{
	"ls", "cat", "head", "tail", "less", "wc", "grep", "rg", "find", "fd", "tree", "pwd", "which", "echo", "sleep", "sed -n", "stat", "file",
	"git status", "git diff", "git log", "git show", "git blame", "git branch", "git rev-parse",
}

// onlyLooks reports whether a command is one with which agents look around, and change nothing.
func onlyLooks(line string) bool {
	line = plainCommand(line) + " "
	return !strings.Contains(line, " > ") &&
		slices.ContainsFunc(lookingCommands, func(command string) bool { return strings.HasPrefix(line, command+" ") })
}
