package program

import (
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// passThroughCmd has cmd.exe, started by name, run line. Left to Windows, the line would lose its first
// and last quotes, and so fail whenever both the program's path and an argument hold a space.
func passThroughCmd(cmd *exec.Cmd, line string) {
	system, _ := windows.GetSystemDirectory() // Without it the start fails, and says so.
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
}
