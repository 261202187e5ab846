// Package blame links a project's files to the archived edits that made them.
//
//	path ─▶ names, today's and former ─▶ edits under them ─▶ of this project? ─▶ text compared
//	        git, recorded moves          the archive's links   folders.go          text.go
//
// It goes by the text that an edit wrote. Git only says under which names to look, and before which
// time; commit messages are never read. Everything also works without git.
package blame
