package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/agent/history"
	"smol/agent/workspace"
	"smol/internal/text"
)

const (
	usualTime = 120  // seconds that a command may take unless the model asks for more
	maxTime   = 3600 // and the most that it may ask for
	notFound  = 127  // a shell's exit code for a missing program
)

var bashTool = Tool{
	Name: "bash", Run: bash,
	Description: "Run a command in the workspace's root, in a fresh shell. It is sandboxed: no network but its own loopback, " +
		"writes only to the workspace and $TMPDIR, .git read-only. Use background for a server, then job to read or stop it.",
	Schema: Params(
		Param{Name: "command", Type: "string"},
		Param{Name: "timeout", Type: "integer", Description: fmt.Sprintf("Seconds, default %d; for a job, how long to wait", usualTime)},
		Param{Name: "unsandboxed", Type: "boolean", Description: "Ask the user to run it outside the sandbox: installs, git commit, a server that they will open"},
		Param{Name: "background", Type: "boolean"},
		Param{Name: "job", Type: "integer", Description: "Instead of command: read this job's new output"},
		Param{Name: "stop", Type: "boolean", Description: "Stop that job"},
	),
}

func bash(ctx context.Context, c *Call) (string, error) {
	t, line := c.thread, c.String("command")
	seconds := min(max(c.Int("timeout"), 0), maxTime)
	switch {
	case line == "" && c.Int("job") != 0:
		job, err := t.s.ws.Job(c.Int("job"))
		if err != nil {
			return "", err
		}
		if c.Bool("stop") {
			job.Stop()
			return fmt.Sprintf("%s\nJob %d is stopped.", text.Printable(job.Output()), job.ID), nil
		}
		return watch(ctx, job, seconds)
	case line == "":
		return "", errors.New("give a command, or a job")
	case c.Bool("background"):
		job, _, err := t.start(ctx, workspace.Command{Line: line, Background: true}, c.Bool("unsandboxed"))
		if err != nil {
			return "", err
		}
		return watch(ctx, job, 1) // long enough to see a server fail
	}
	output, code, err := t.execute(ctx, line, c.Bool("unsandboxed"), cmp.Or(seconds, usualTime))
	if err == nil && code != notFound {
		var note string
		note, err = t.gate.Saw(ctx, line, c.Bool("unsandboxed"), code == 0)
		output += note
	}
	if err == nil && code != 0 {
		err = errReported
	}
	return output, err
}

func watch(ctx context.Context, job *workspace.Job, seconds int) (string, error) {
	code, ended := job.Wait(ctx, time.Duration(seconds)*time.Second)
	status := "is running"
	if ended {
		status = fmt.Sprintf("has ended with exit code %d", code)
	}
	return strings.TrimSpace(fmt.Sprintf("%s\nJob %d %s.", text.Printable(job.Output()), job.ID, status)), nil
}

// execute runs a command of the model's to its end.
func (t *thread) execute(ctx context.Context, line string, unsandboxed bool, seconds int) (output string, code int, err error) {
	job, sandboxed, err := t.start(ctx, workspace.Command{Line: line}, unsandboxed)
	if err != nil {
		return "", 0, err
	}
	if output, code, err = finish(ctx, job, seconds); err != nil || code == 0 {
		return output, code, err
	}
	output += fmt.Sprintf("\nCommand exited with code %d", code)
	if lower := strings.ToLower(output); sandboxed && slices.ContainsFunc(sandboxSigns, func(sign string) bool { return strings.Contains(lower, sign) }) {
		output += "\nIf the sandbox is the cause, run it again with unsandboxed."
	}
	return strings.TrimSpace(output), code, nil
}

// sandboxSigns are what programs say when they run into the sandbox.
var sandboxSigns = []string{"read-only file system", "not permitted", "network is unreachable", "resolve host", "name resolution", "eai_again", "dial tcp"}

func finish(ctx context.Context, job *workspace.Job, seconds int) (output string, code int, err error) {
	code, ended := job.Wait(ctx, time.Duration(seconds)*time.Second)
	if job.Stop(); !ended {
		err = cmp.Or(ctx.Err(), fmt.Errorf("killed after %d s; raise timeout, or run it in the background", seconds))
	}
	return strings.TrimRight(text.Printable(job.Output()), "\n"), code, err
}

// start runs a command as the mode allows: in the sandbox, or outside it once the user agrees.
func (t *thread) start(ctx context.Context, c workspace.Command, unsandboxed bool) (job *workspace.Job, sandboxed bool, err error) {
	var reason string
	switch mode := t.s.State().Mode; {
	case mode == ReadOnly && unsandboxed:
		return nil, false, errReadOnly
	case mode == Bypass || unsandboxed:
		reason = "It would run outside the sandbox, with the network and all of your files."
	case t.s.ws.Sandbox() != nil:
		reason = fmt.Sprintf("Every command asks, because %v.", t.s.ws.Sandbox())
	case mode == Edit:
		c.Access = workspace.Work
	}
	if sandboxed = reason == ""; !sandboxed {
		if err := t.approve(ctx, c.Line, Approval{Tool: "bash", Command: c.Line, Reason: reason, Scope: "this command"}); err != nil {
			return nil, false, err
		}
		c.Access = workspace.Free
	}
	c.Env = t.s.environ(sandboxed)
	job, err = t.s.ws.Start(c)
	return job, sandboxed, err
}

// userShell runs a command that the user typed, so outside the sandbox. The model gets its output with the next prompt.
func (s *Session) userShell(line string) error {
	if line == "" {
		return errors.New("after the !, type a command")
	}
	return s.launch(func(ctx context.Context) error {
		t, use, began := s.thread(), shellUse(rand.Text(), line), s.env.Now()
		job, err := s.ws.Start(workspace.Command{Line: line, Env: s.environ(false), Access: workspace.Free})
		if err != nil {
			return err
		}
		t.emit(Event{Type: ToolStart, Tool: &use})
		output, code, err := finish(ctx, job, maxTime)
		m := history.Message{
			Role: history.Shell, Command: line, ExitCode: code, Millis: s.env.Now().Sub(began).Milliseconds(),
			Output: bound(s.keys.Load().mask(output), t.outputLimit()),
		}
		t.emit(use.ended(shellResult(m)))
		return errors.Join(err, t.log.Append(history.Say(m)))
	})
}

func shellUse(id, line string) ToolUse {
	return ToolUse{ID: id, Name: "bash", Title: history.Brief(line), Args: map[string]any{"command": line}, ByUser: true}
}

func shellResult(m history.Message) history.Message {
	m.Content, m.IsError = history.Text(m.Output), m.ExitCode != 0
	return m
}
