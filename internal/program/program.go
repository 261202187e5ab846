// Package program starts a program that the user has installed, which on Windows may be a batch file.
// npm installs every host and server as one.
package program

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Command is [exec.Command], but quotes a batch file's arguments as cmd.exe reads them.
func Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	// cmd.Path may still lack its extension: C:\bin\code starts C:\bin\code.cmd.
	if path, err := exec.LookPath(cmd.Path); err == nil && IsBatchFile(path) {
		passThroughCmd(cmd, batchLine(path, args))
	}
	return cmd
}

// IsBatchFile reports whether a program's arguments pass through cmd.exe, which ends them at a line break and expands %NAME%.
func IsBatchFile(path string) bool {
	return slices.Contains([]string{".cmd", ".bat"}, strings.ToLower(filepath.Ext(path)))
}

func batchLine(path string, args []string) string {
	line := quote(path)
	for _, arg := range args {
		line += " " + quote(arg)
	}
	return line
}

// quote makes one word for cmd.exe, and for the program that the batch file hands it to.
// That program halves the backslashes before any quote.
func quote(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\"&|<>()^,;=") {
		return word
	}
	pieces := strings.Split(word, `"`)
	for i, piece := range pieces {
		lastBackslashes := piece[len(strings.TrimRight(piece, `\`)):]
		pieces[i] = piece + lastBackslashes
	}
	return `"` + strings.Join(pieces, `""`) + `"`
}
