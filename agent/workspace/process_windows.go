package workspace

import (
	"os/exec"
	"strconv"
	"syscall"
)

// Detach makes cmd lead a process group of its own, away from our Ctrl+C.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// KillGroup kills a detached cmd and its descendants. Once cmd has ended, its id may be another's.
func KillGroup(cmd *exec.Cmd) {
	_ = cmd.Process.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	})
}
