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
	"git status", "git diff", "git log", "git show", "git blame", "git branch", "git rev-parse",
}

// onlyLooks reports whether a command is one with which agents look around, and change nothing.
func onlyLooks(line string) bool {
	line = plainCommand(line) + " "
	return !strings.Contains(line, " > ") &&
		slices.ContainsFunc(lookingCommands, func(command string) bool { return strings.HasPrefix(line, command+" ") })
}

var checkingWords = []string{"test", "tests", "pytest", "typecheck", "tsc", "vet", "lint", "check"}

// onlyChecks reports whether a command is one that tests or checks code, and mends none.
func onlyChecks(line string) bool {
	words := strings.Fields(plainCommand(line))
	return !strings.Contains(line, "fix") && !strings.Contains(line, "--write") && !slices.Contains(words, "&&") &&
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(checkingWords, word) })
}

// drasticWords are whole words of a command, and drasticParts stand inside one.
var (
	drasticWords = []string{
		"sudo", "rm", "kill", "pkill", "killall", "chmod", "chown", "dropdb", "drop", "delete", "destroy", "prune", "clean",
		"stash", "restore", "checkout", "push", "publish", "deploy", "curl", "wget", "-f", "-k", "-n", "--admin",
	}
	drasticParts = []string{
		"force", "reset", "skip", "no-verify", "no_verify", "no-gpg-sign", "husky=", "insecure", "unauthorized", "break-system", "dangerous",
	}
)

// isDrastic reports whether a command deletes, publishes, downloads or skips a safeguard. Permission to
// do that once is no reason to suggest it again.
func isDrastic(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc(strings.Fields(line), func(word string) bool { return slices.Contains(drasticWords, word) }) ||
		slices.ContainsFunc(drasticParts, func(part string) bool { return strings.Contains(line, part) })
}
