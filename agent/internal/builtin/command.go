package builtin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/agent/internal/permission"
	"smol/agent/internal/tool"
	"smol/agent/workspace"
	"smol/internal/text"
)

const (
	exitNotFound = 127 // a shell's exit code for a missing program
	testSeconds  = 900 // that the project's tests may take when the agent runs them itself
)

// A command is a shell line of the model's.
type command struct {
	line                    string
	unsandboxed, background bool
}

// RunTests runs a test command for the test-first gate.
func (t Tools) RunTests(ctx context.Context, line string, unsandboxed bool) (output string, passed bool, err error) {
	output, code, err := t.run(ctx, command{line: line, unsandboxed: unsandboxed}, testSeconds)
	if code == exitNotFound {
		err = fmt.Errorf("the test command does not run: %s", tool.TruncateMiddle(output, 500))
	}
	return tool.TruncateMiddle(output, 3000), code == 0, err
}

// RunForUser runs a line that the user typed, and so outside the sandbox.
func (t Tools) RunForUser(ctx context.Context, line string) (output string, code int, err error) {
	job, err := t.Workspace.Start(workspace.Command{Line: line, Env: t.Keys.Environ(false), Access: workspace.Unconfined})
	if err != nil {
		return "", -1, err
	}
	return finish(ctx, job, maxSeconds)
}

// run runs a command of the model's to its end.
func (t Tools) run(ctx context.Context, c command, seconds int) (output string, code int, err error) {
	job, err := t.start(ctx, c)
	if err != nil {
		return "", 0, err
	}
	output, code, err = finish(ctx, job, seconds)
	if err != nil || code == 0 {
		return output, code, err
	}
	output += fmt.Sprintf("\nCommand exited with code %d", code)
	if job.Access != workspace.Unconfined && mentionsSandbox(output) {
		output += "\nIf the sandbox is the cause, run it again with unsandboxed."
	}
	return strings.TrimSpace(output), code, nil
}

// sandboxErrors are what programs say when they run into the sandbox.
var sandboxErrors = []string{
	"read-only file system", "not permitted", "network is unreachable", "resolve host", "name resolution", "eai_again", "dial tcp",
}

func mentionsSandbox(output string) bool {
	output = strings.ToLower(output)
	return slices.ContainsFunc(sandboxErrors, func(words string) bool { return strings.Contains(output, words) })
}

// start starts a command as the mode allows: in the sandbox, or outside it once the user agrees.
func (t Tools) start(ctx context.Context, c command) (*workspace.Job, error) {
	access, err := t.access(ctx, c)
	if err != nil {
		return nil, err
	}
	env := t.Keys.Environ(access != workspace.Unconfined)
	return t.Workspace.Start(workspace.Command{Line: c.line, Env: env, Access: access, Background: c.background})
}

func (t Tools) access(ctx context.Context, c command) (workspace.Access, error) {
	approval := permission.Approval{Tool: "bash", Command: c.line, Scope: "this command"}
	switch mode := t.Caller.Mode(); {
	case mode == permission.ReadOnly && c.unsandboxed:
		return workspace.ReadOnly, permission.ErrReadOnly
	case mode == permission.Bypass || c.unsandboxed:
		approval.Reason = "It would run outside the sandbox, with the network and all of your files."
	case t.Workspace.Sandbox() != nil:
		approval.Reason = fmt.Sprintf("Every command asks, because %v.", t.Workspace.Sandbox())
	case mode == permission.ReadOnly:
		return workspace.ReadOnly, nil
	default:
		return workspace.Writable, nil
	}
	return workspace.Unconfined, t.Caller.Approve(ctx, c.line, approval)
}

// finish waits for a job, and kills it after that many seconds.
func finish(ctx context.Context, job *workspace.Job, seconds int) (output string, code int, err error) {
	code, ended := job.Wait(ctx, time.Duration(seconds)*time.Second)
	job.Stop()
	if !ended {
		err = cmp.Or(ctx.Err(), fmt.Errorf("killed after %d s; raise timeout, or run it in the background", seconds))
	}
	return strings.TrimRight(text.Printable(job.Output()), "\n"), code, err
}
