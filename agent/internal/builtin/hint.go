package builtin

import (
	"regexp"
	"strings"
	"sync"

	"smol/internal/has"
)

// sandboxErrors are what programs say when they run into the sandbox.
var sandboxErrors = []string{
	"read-only file system", "not permitted", "network is unreachable", "resolve host", "name resolution", "eai_again", "dial tcp",
}

// gitWrite matches a call of git that changes the repository. Its groups are the subcommand and the word after it.
var gitWrite = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bgit(?:\s+-[cC]\s+\S+|\s+--\S+)*\s+(stash|add|commit|checkout|switch|restore|reset|merge|rebase|` +
		`cherry-pick|revert|pull|fetch|am|mv|rm|bisect|worktree|submodule)(?:$|[^\w-] *(\w*))`)
})

// sandboxHint tells the model when the sandbox may have made a command fail.
func sandboxHint(line, output string, code int) string {
	for _, match := range gitWrite().FindAllStringSubmatch(line, -1) {
		subcommand, argument := match[1], match[2]
		// git stash fails without a word, and the next command in the line then hides its exit code too.
		if argument != "list" && argument != "show" && (code != 0 || subcommand == "stash") {
			return "\n.git is read-only in the sandbox, so git " + subcommand + " cannot work there. Run it again with unsandboxed."
		}
	}
	output = strings.ToLower(output)
	if code != 0 && has.AnyPart(output, sandboxErrors...) {
		return "\nIf the sandbox is the cause, run it again with unsandboxed."
	}
	return ""
}
