package program

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// passThroughCmd starts cmd.exe by name. Left to Windows, the line would lose its first and last
// quotes, and so fail whenever both the program's path and an argument hold a space.
func passThroughCmd(cmd *exec.Cmd) {
	line := quote(cmd.Path)
	for _, arg := range cmd.Args[1:] {
		line += " " + quote(arg)
	}
	system, _ := windows.GetSystemDirectory() // Without it the start fails, and says so.
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
}

// quote makes one word for cmd.exe, and for the program that the batch file hands it to.
func quote(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\"&|<>()^,;=") {
		return word
	}
	lastBackslashes := word[len(strings.TrimRight(word, `\`)):]
	return `"` + strings.ReplaceAll(word, `"`, `""`) + lastBackslashes + `"`
}
