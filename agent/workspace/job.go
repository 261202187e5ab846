package workspace

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// Job is a command that has started. When it ends, so does all that it started.
type Job struct {
	ID     int // of a background job, from 1
	Line   string
	Access Access

	started, ended func() // optional
	held           bool   // it reads a line before it does anything, and gets that once started has returned
	cmd            *exec.Cmd
	done           chan struct{}
	output         output
}

func (j *Job) start(dir string, env, argv []string) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer writer.Close()
	j.done = make(chan struct{})
	j.cmd = exec.Command(argv[0], argv[1:]...)
	j.cmd.Dir = dir
	j.cmd.Env = append([]string{}, env...) // A nil Env would inherit every variable.
	j.cmd.Stdout, j.cmd.Stderr = writer, writer
	release := func() {}
	if j.held {
		input, err := j.cmd.StdinPipe()
		if err != nil {
			return errors.Join(err, reader.Close())
		}
		release = func() { _, _ = io.WriteString(input, "\n") } // Wait closes the pipe.
	}
	Detach(j.cmd)
	if err := j.cmd.Start(); err != nil {
		return errors.Join(err, reader.Close())
	}
	if j.started != nil {
		j.started()
	}
	release()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		defer reader.Close()
		_, _ = io.Copy(&j.output, reader) // The copy ends when the last writer does.
	}()
	go j.reap(drained)
	return nil
}

func (j *Job) reap(drained <-chan struct{}) {
	defer close(j.done)
	_ = j.cmd.Wait() // The exit code says how it ended.
	KillGroup(j.cmd)
	select {
	case <-drained:
	case <-time.After(time.Second): // A daemon has left the group and kept the pipe.
	}
	if j.ended != nil {
		j.ended()
	}
}

// Output returns what the job has printed since the last call.
func (j *Job) Output() string { return j.output.takeUnread() }

// Tail returns the last few kilobytes that the job has printed, read or not.
func (j *Job) Tail() string { return j.output.latest() }

// Running reports whether the job has not ended yet.
func (j *Job) Running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// Wait waits at most limit for the job to end, and returns its exit code if it has: -1 if it was killed.
func (j *Job) Wait(ctx context.Context, limit time.Duration) (code int, ended bool) {
	select {
	case <-j.done:
	case <-ctx.Done():
	case <-time.After(limit):
	}
	if j.Running() {
		return -1, false
	}
	return j.cmd.ProcessState.ExitCode(), true
}

// Stop kills the job's process group and waits for it.
func (j *Job) Stop() {
	if j.Running() {
		KillGroup(j.cmd)
		<-j.done
	}
}
