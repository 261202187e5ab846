package install

import (
	"regexp"
	"strings"

	"smol/internal/configedit"
	"smol/internal/pathname"
	"smol/internal/text"
)

// A windowsShell is what runs a host's hooks on Windows. Elsewhere that is a POSIX shell.
type windowsShell int

const (
	unknownShell windowsShell = iota // cmd, Git Bash or PowerShell, by what is installed
	powerShell
	noShell // the host takes a program and a list of arguments
)

// A hookCommand is a line for a shell, or else a program with its Args.
type hookCommand struct {
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
}

func commandOf(hook any) hookCommand {
	command, _ := configedit.Lookup(hook, "command").(string)
	return hookCommand{command, configedit.Strings(configedit.Lookup(hook, "args"))}
}

// hookArgv is the program and the arguments that answer the host's events.
func (t target) hookArgv() []string {
	argv := []string{t.Program, "context", "--hook", t.host.Name}
	if t.dataHome != "" {
		argv = append(argv, "--home", t.dataHome)
	}
	return argv
}

// hookCommand succeeds even if the program is gone, where the shell has a way to say so.
// Some hosts take a failure for a veto.
func (t target) hookCommand() hookCommand {
	argv := t.hookArgv()
	if t.system != "windows" {
		return hookCommand{Command: joinWords(argv, text.ShellWord) + " || true"}
	}
	for i := range argv {
		argv[i] = pathname.Slashed(argv[i])
	}
	switch t.host.hooks.onWindows {
	case noShell:
		return hookCommand{Command: argv[0], Args: argv[1:]}
	case powerShell:
		return hookCommand{Command: "& " + joinWords(argv, text.PowerShellWord) + "; exit 0"}
	}
	return hookCommand{Command: joinWords(argv, doubleQuotedWord)}
}

func joinWords(argv []string, quote func(string) string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = quote(arg)
	}
	return strings.Join(words, " ")
}

var bareWord = regexp.MustCompile(`^[\w/.:-]+$`)

// doubleQuotedWord suits cmd and Git Bash, and PowerShell too as long as the program needs no quotes.
func doubleQuotedWord(word string) string {
	if bareWord.MatchString(word) {
		return word
	}
	return `"` + word + `"`
}

func (c hookCommand) line() string {
	if c.Args == nil {
		return c.Command
	}
	return joinWords(append([]string{c.Command}, c.Args...), text.ShellWord)
}

func (c hookCommand) callsHookOf(hostName string) bool {
	return strings.Contains(c.line(), " context --hook "+hostName)
}

// uneditedHook matches each form of hookCommand, with any program and folder.
var uneditedHook = regexp.MustCompile(strings.ReplaceAll(
	`^(& )?WORD context --hook \w+( --home WORD)?( \|\| true|; exit 0)?$`,
	"WORD", `([\w/.:-]+|"[^"$\x60]*"|('[^']*'|\\')+)`))

// isUnedited reports that the hook only calls smol. To any other the user has added something, and it is theirs.
func (c hookCommand) isUnedited() bool { return uneditedHook.MatchString(c.line()) }
