//go:build unix

package web

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"smol/agent"
)

func shell(env agent.Env) *exec.Cmd {
	cmd := exec.Command(cmp.Or(env.Vars["SHELL"], "/bin/sh"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	return cmd
}

func hangUp(shell *exec.Cmd) { _ = shell.Process.Signal(syscall.SIGHUP) }

// killAll kills the shell's whole session: each of its jobs is a process group of its own.
func killAll(shell *exec.Cmd) {
	for _, name := range processes() {
		pid, _ := strconv.Atoi(filepath.Base(name))
		if session, err := unix.Getsid(pid); err == nil && session == shell.Process.Pid {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

func processes() []string {
	if runtime.GOOS == "linux" {
		folders, _ := filepath.Glob("/proc/[0-9]*")
		return folders
	}
	ids, _ := exec.Command("/bin/ps", "-A", "-o", "pid=").Output()
	return strings.Fields(string(ids))
}
