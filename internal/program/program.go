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
	if IsBatchFile(cmd.Path) {
		passThroughCmd(cmd)
	}
	return cmd
}

// IsBatchFile reports whether a program's arguments pass through cmd.exe, which ends them at a line break and expands %NAME%.
func IsBatchFile(path string) bool {
	return slices.Contains([]string{".cmd", ".bat"}, strings.ToLower(filepath.Ext(path)))
}
