package workspace

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detach makes cmd lead a process group of its own, away from our Ctrl+C.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// KillGroup kills a detached cmd and its descendants. Once cmd has ended, its id may be another's.
func KillGroup(cmd *exec.Cmd) {
	_ = cmd.Process.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	})
	_ = cmd.Process.Kill() // in case taskkill is not on PATH
}

// A watchdog has a job object for each command. Windows ends an object's processes when that is closed: after
// the command, or when the agent ends, however that happens. taskkill alone misses a process whose parent has gone.
type watchdog struct{ objects map[*Job]windows.Handle }

func startWatchdog(string) *watchdog { return &watchdog{map[*Job]windows.Handle{}} }

func (w *watchdog) watch(running []*Job) {
	for job, object := range w.objects {
		if !slices.Contains(running, job) {
			_ = windows.CloseHandle(object)
			delete(w.objects, job)
		}
	}
	for _, job := range running {
		if _, watched := w.objects[job]; !watched {
			w.objects[job] = enclose(job.cmd.Process)
		}
	}
}

// enclose puts a process and its future children in a new job object. If a step fails, the command still works.
func enclose(process *os.Process) windows.Handle {
	object, _ := windows.CreateJobObject(nil, nil)
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(object, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(object, windows.Handle(handle)) })
	return object
}

// close has nothing to do, since every command has been stopped by then.
func (w *watchdog) close() {}
