package main

import (
	"runtime"
	"strings"

	"smol/internal/config"
	"smol/internal/host"
	"smol/internal/text"
	"smol/sessions"
)

// A shellSyntax says how to write a line for the user to paste.
type shellSyntax struct {
	word func(string) string
	// inFolder runs a command, its second argument, only if the change to a folder works.
	inFolder func(folder, command string) string
}

var (
	posixShell = shellSyntax{text.ShellWord, func(folder, command string) string { return "cd " + folder + " && " + command }}
	// The PowerShell that comes with Windows has no &&.
	powerShell = shellSyntax{text.PowerShellWord, func(folder, command string) string {
		return "cd -LiteralPath " + folder + "; if ($?) { " + command + " }"
	}}
)

// userShell is PowerShell on Windows, unless a POSIX shell such as Git Bash has set SHELL.
func userShell(env config.Env, system string) shellSyntax {
	if system == "windows" && env.Vars["SHELL"] == "" {
		return powerShell
	}
	return posixShell
}

func (sh shellSyntax) line(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = sh.word(word)
	}
	return strings.Join(quoted, " ")
}

// resume returns the line that resumes a session. One that its host no longer has can only be shown.
func (sh shellSyntax) resume(s sessions.Session) string {
	h := host.Named(s.Host)
	if h == nil || h.ResumeCommand(s.ID) == nil || s.Archived || strings.HasPrefix(s.ID, "-") {
		return sh.line("smol", "sessions", "show", "--", s.ID)
	}
	command := sh.line(h.ResumeCommand(s.ID)...)
	if s.Project == "" || s.Project != text.Printable(s.Project) {
		return command
	}
	return sh.inFolder(sh.word(s.Project), command)
}

// showLine returns the line that shows a session, to which flags may be added.
func (r *sessionsRun) showLine(s sessions.Session) string {
	return userShell(r.env, runtime.GOOS).line("smol", "sessions", "show", s.ID)
}

// resumeLines returns the line that resumes a session, after a warning if its folder is gone.
func (r *sessionsRun) resumeLines(s sessions.Session) string {
	line := r.paint(green, userShell(r.env, runtime.GOOS).resume(s))
	gone := text.OneLine(text.Printable(r.env.Tilde(s.GoneFolder)))
	switch s.GoneFolder {
	case "":
		return line
	case s.Project:
		return r.paint(red, "Its folder "+gone+" is gone.") + "\n   " + line
	}
	return r.paint(yellow, "Its folder "+gone+" is gone, but the project is still here.") + "\n   " + line
}
