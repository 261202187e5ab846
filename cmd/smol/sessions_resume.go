package main

import (
	"runtime"

	"smol/internal/text"
	"smol/sessions"
)

// showLine returns the line that shows a session, to which flags may be added.
func (r *sessionsRun) showLine(s sessions.Session) string {
	return sessions.UserShell(r.env, runtime.GOOS).Line("smol", "sessions", "show", s.ID)
}

// resumeLines returns the line that resumes a session, after a warning if its folder is gone.
// A session with no folder to resume in can only be shown.
func (r *sessionsRun) resumeLines(s sessions.Session) string {
	line := r.paint(green, sessions.UserShell(r.env, runtime.GOOS).Resume(s))
	gone := text.OneLine(text.Printable(r.env.Tilde(s.GoneFolder)))
	switch s.GoneFolder {
	case "":
		return line
	case s.Project:
		return r.paint(red, "Its folder "+gone+" is gone.") + "\n   " + r.paint(green, r.showLine(s))
	}
	return r.paint(yellow, "Its folder "+gone+" is gone, but the project is still here.") + "\n   " + line
}
