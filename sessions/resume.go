package sessions

import (
	"strings"

	"smol/internal/config"
	"smol/internal/host"
	"smol/internal/text"
)

// A Shell says how to write a line for the user to paste.
type Shell struct {
	word func(string) string
	// inFolder runs a command, its second argument, only if the change to a folder works.
	inFolder func(folder, command string) string
}

var (
	posixShell = Shell{text.ShellWord, func(folder, command string) string { return "cd " + folder + " && " + command }}
	// The PowerShell that comes with Windows has no &&.
	powerShell = Shell{text.PowerShellWord, func(folder, command string) string {
		return "cd -LiteralPath " + folder + "; if ($?) { " + command + " }"
	}}
)

// UserShell is PowerShell on Windows, unless a POSIX shell such as Git Bash has set SHELL.
func UserShell(env config.Env, system string) Shell {
	if system == "windows" && env.Vars["SHELL"] == "" {
		return powerShell
	}
	return posixShell
}

// Line quotes a command's words.
func (sh Shell) Line(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = sh.word(word)
	}
	return strings.Join(quoted, " ")
}

// Resume returns the line that resumes a session. One that its host no longer has can only be shown.
func (sh Shell) Resume(s Session) string {
	h := host.Named(s.Host)
	if h == nil || h.ResumeCommand(s.ID) == nil || s.Archived || strings.HasPrefix(s.ID, "-") {
		return sh.Line("smol", "sessions", "show", "--", s.ID)
	}
	command := sh.Line(h.ResumeCommand(s.ID)...)
	if s.Project == "" || s.Project != text.Printable(s.Project) {
		return command
	}
	return sh.inFolder(sh.word(s.Project), command)
}
