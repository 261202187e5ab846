//go:build unix

package workspace

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// Detach makes cmd lead a process group of its own, away from our terminal.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// KillGroup kills what is left of the group that a detached cmd started.
func KillGroup(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

// watchdogScript reads lines that each list the running process groups. Its
// input ends when the agent does, however that happens, and it then cleans up.
const watchdogScript = `while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
[ ! -e "$1" ] || command -p rm -rf -- "$1" || { command -p sleep 1; command -p rm -rf -- "$1"; }`

// A watchdog is a process that outlives an agent which is killed, to end its commands and remove their scratch folder.
// The nil watchdog, which stands for one that could not start, does nothing.
type watchdog struct {
	cmd   *exec.Cmd
	input io.WriteCloser
}

func startWatchdog(scratch string) *watchdog {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "smol-agent-watchdog", scratch)
	cmd.Dir, cmd.Env = "/", []string{}
	Detach(cmd)
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	return &watchdog{cmd, input}
}

func (w *watchdog) watch(running []*Job) {
	if w == nil {
		return
	}
	var line []byte
	for _, job := range running {
		line = fmt.Appendf(line, "%d ", job.cmd.Process.Pid)
	}
	_, _ = w.input.Write(append(line, '\n')) // Commands still work if someone has killed the watchdog.
}

func (w *watchdog) close() {
	if w != nil {
		_ = w.cmd.Process.Kill() // The agent has cleaned up itself.
		_ = w.cmd.Wait()
	}
}
