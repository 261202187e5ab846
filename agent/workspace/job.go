package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// Access is how far a command may reach.
type Access int

// The kinds of access.
const (
	ReadOnly   Access = iota // in the sandbox, with the workspace read-only
	Writable                 // in the sandbox
	Unconfined               // outside it
)

// Command is a line for the shell.
type Command struct {
	Line       string
	Env        []string
	Access     Access
	Background bool // later commands can reach its ports, and find it by its ID
}

// Job is a command that has started. When it ends, so does all that it started.
type Job struct {
	ID     int
	Access Access

	cmd  *exec.Cmd
	done chan struct{}
	mu   sync.Mutex
	// Of the unread output, only the start and the end are kept.
	head, tail []byte
	dropped    int
}

// keep is the size of each of those two parts.
const keep = 128 << 10

// unattendedEnv keeps a program from waiting for a person, or drawing for one.
var unattendedEnv = []string{"TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "GIT_EDITOR=false", "GIT_TERMINAL_PROMPT=0"}

// Start runs a command in the workspace's root, with no input and no terminal.
func (w *Workspace) Start(c Command) (*Job, error) {
	shell, ok := w.Program("bash")
	if !ok {
		if shell, ok = w.Program("sh"); !ok {
			return nil, errors.New("there is no bash or sh on PATH; on Windows, install Git for Windows")
		}
	}
	argv := []string{shell, "-c", c.Line}
	ended := w.git.watch(c.Access)
	if c.Access != Unconfined {
		box, err := w.sandbox()
		if err != nil {
			ended()
			return nil, err
		}
		argv = append(box(c), argv...)
	}
	job, err := start(w.Root, slices.Concat(c.Env, unattendedEnv, []string{"PWD=" + w.Root}), argv, ended)
	if err != nil {
		ended()
		return nil, err
	}
	job.Access = c.Access
	if !c.Background {
		return job, nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.jobs = append(w.jobs, job)
	job.ID = len(w.jobs)
	return job, nil
}

// Job returns the background job with that id.
func (w *Workspace) Job(id int) (*Job, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if id < 1 || id > len(w.jobs) {
		return nil, fmt.Errorf("there is no job %d; jobs end when the agent does", id)
	}
	return w.jobs[id-1], nil
}

// start runs argv. Once it has ended, what ended returns is added to its output.
func start(dir string, env, argv []string, ended func() string) (*Job, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	j := &Job{cmd: exec.Command(argv[0], argv[1:]...), done: make(chan struct{})}
	j.cmd.Dir, j.cmd.Env, j.cmd.Stdout, j.cmd.Stderr = dir, append([]string{}, env...), input, input
	Detach(j.cmd)
	if err := j.cmd.Start(); err != nil {
		return nil, errors.Join(err, output.Close())
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		defer output.Close()
		_, _ = io.Copy((*sink)(j), output) // it ends when the last writer does
	}()
	go func() {
		defer close(j.done)
		_ = j.cmd.Wait() // the exit code tells
		KillGroup(j.cmd)
		select {
		case <-drained:
		case <-time.After(time.Second): // a daemon has left the group and kept the pipe
		}
		if ended != nil {
			_, _ = io.WriteString((*sink)(j), ended())
		}
	}()
	return j, nil
}

type sink Job

func (j *sink) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	n := min(len(p), keep-len(j.head))
	j.head, j.tail = append(j.head, p[:n]...), append(j.tail, p[n:]...)
	if len(j.tail) > 2*keep {
		j.dropped += len(j.tail) - keep
		j.tail = slices.Delete(j.tail, 0, len(j.tail)-keep)
	}
	return len(p), nil
}

// Output returns what the job has printed since the last call.
func (j *Job) Output() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.dropped > 0 {
		j.head = fmt.Appendf(j.head, "\n[%d bytes left out]\n", j.dropped)
	}
	output := string(j.head) + string(j.tail)
	j.head, j.tail, j.dropped = nil, nil, 0
	return output
}

// Wait waits at most limit for the job to end, and returns its exit code if it has: -1 if it was killed.
func (j *Job) Wait(ctx context.Context, limit time.Duration) (code int, ended bool) {
	select {
	case <-j.done:
	case <-ctx.Done():
	case <-time.After(limit):
	}
	select {
	case <-j.done:
		return j.cmd.ProcessState.ExitCode(), true
	default:
		return -1, false
	}
}

// Stop kills the job's process group and waits for it.
func (j *Job) Stop() {
	select {
	case <-j.done:
	default:
		KillGroup(j.cmd)
		<-j.done
	}
}
