package sessions

import (
	"slices"
	"strings"

	"smol/internal/text"
)

// plainCommand returns a command line without what differs between runs of the same command: the
// change of folder before it, and the trimming of its output after it.
func plainCommand(line string) string {
	_, command := cutFolder(untrimmed(line))
	return command
}

// folderOf returns the folder that a command line first changes to, if it does.
func folderOf(line string) string {
	folder, _ := cutFolder(line)
	return folder
}

// cutFolder takes "cd FOLDER && " off the start of a command line.
func cutFolder(line string) (folder, command string) {
	rest, changes := strings.CutPrefix(line, "cd ")
	folder, command, chained := strings.Cut(rest, " && ")
	if !changes || !chained {
		return "", line
	}
	return folder, command
}

// untrimmed returns a command on one line, without the trimming of its output.
func untrimmed(line string) string {
	line = text.OneLine(line)
	for hidesFailure(line) {
		line = line[:strings.LastIndex(line, " | ")]
	}
	return strings.TrimSuffix(line, " 2>&1")
}

// isTrimmer reports whether a command only passes on its input, or a part of it.
func isTrimmer(command string) bool {
	name, _, _ := strings.Cut(command, " ")
	return (name == "head" || name == "tail" || name == "cat") && !strings.ContainsAny(command, `;&"'`)
}

// hidesFailure reports whether a command line ends in a pipe to a trimmer, so that its exit code is the trimmer's.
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
	"git status", "git diff", "git log", "git show", "git blame", "git branch", "git rev-parse", "command -v", "type", "man",
}

// onlyLooks reports whether a command line has only commands with which agents look around, and change nothing.
func onlyLooks(line string) bool {
	for command := range strings.SplitSeq(plainCommand(line), " && ") {
		isLooking := func(start string) bool { return strings.HasPrefix(command+" ", start+" ") }
		if strings.Contains(command, " > ") || !slices.ContainsFunc(lookingCommands, isLooking) {
			return false
		}
	}
	return true
}

var checkingWords = []string{"test", "tests", "pytest", "typecheck", "tsc", "vet", "lint", "check"}

// onlyChecks reports whether a command is one that tests or checks code, and mends none.
func onlyChecks(line string) bool {
	words := strings.Fields(plainCommand(line))
	return !strings.Contains(line, "fix") && !strings.Contains(line, "--write") && !slices.Contains(words, "&&") &&
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(checkingWords, word) })
}
