package workspace

import (
	"os/exec"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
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

// A watchdog is a job object. Windows ends its processes when the agent ends, however that happens.
// The nil watchdog, which stands for one that could not be made, does nothing.
type watchdog struct{ object windows.Handle }

func startWatchdog(string) *watchdog {
	object, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(object, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))) // Without the limit the object does no harm.
	return &watchdog{object}
}

func (w *watchdog) watch(running []*Job) {
	if w == nil {
		return
	}
	for _, job := range running {
		// Both calls fail for a process that has ended, and assigning one twice changes nothing.
		_ = job.cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(w.object, windows.Handle(process)) })
	}
}

func (w *watchdog) close() {
	if w != nil {
		_ = windows.CloseHandle(w.object)
	}
}
