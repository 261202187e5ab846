//go:build unix

package workspace

import (
	"os/exec"
	"syscall"
)

// Detach makes cmd lead a process group of its own, away from our terminal.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// KillGroup kills what is left of the group that a detached cmd started.
func KillGroup(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
