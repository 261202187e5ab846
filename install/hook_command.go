package install

import (
	"regexp"
	"strings"
	"sync"

	"smol/internal/configedit"
	"smol/internal/pathname"
	"smol/internal/text"
)

// A windowsShell is what runs a host's hooks on Windows. Elsewhere that is a POSIX shell.
type windowsShell int

const (
	cmdExe windowsShell = iota
	powerShell
	// chosenShell is cmd or Git Bash, unless the hook asks for PowerShell. No quote survives the way to that cmd.
	chosenShell
	noShell // the host takes a program and a list of arguments
)

// A hookCommand is a line for a shell, or else a program with its Args.
type hookCommand struct {
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Shell   string   `json:"shell,omitempty"`
}

func commandOf(hook any) hookCommand {
	command, _ := configedit.Lookup(hook, "command").(string)
	return hookCommand{Command: command, Args: configedit.Strings(configedit.Lookup(hook, "args"))}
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
	forCmd := joinWords(argv, cmdWord)
	forPowerShell := "& " + joinWords(argv, text.PowerShellWord) + "; exit 0"
	switch shell := t.host.hooks.onWindows; {
	case shell == noShell:
		return hookCommand{Command: argv[0], Args: argv[1:]}
	case shell == powerShell:
		return hookCommand{Command: forPowerShell}
	case !strings.Contains(forCmd, `"`):
		return hookCommand{Command: forCmd} // Every shell reads this alike.
	case shell == chosenShell:
		return hookCommand{Command: forPowerShell, Shell: "powershell"}
	}
	return hookCommand{Command: "call " + forCmd} // cmd /s /c would strip a quote that begins the line.
}

func joinWords(argv []string, quote func(string) string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = quote(arg)
	}
	return strings.Join(words, " ")
}

func cmdWord(word string) string {
	if text.ShellWord(word) == word {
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
var uneditedHook = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(
		`^(& |call )?WORD context --hook \w+( --home WORD)?( \|\| true|; exit 0)?$`,
		"WORD", `([\w/.:-]+|"[^"$\x60]*"|('[^']*'|\\')+)`))
})

// isUnedited reports that the hook only calls smol. To any other the user has added something, and it is theirs.
func (c hookCommand) isUnedited() bool { return uneditedHook().MatchString(c.line()) }
