package builtin

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"smol/agent/internal/permission"
	"smol/agent/internal/tool"
	"smol/agent/testfirst"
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
func (t Tools) RunTests(ctx context.Context, line string, unsandboxed bool) (testfirst.Run, error) {
	output, code, err := t.run(ctx, command{line: line, unsandboxed: unsandboxed}, testSeconds)
	if code == exitNotFound {
		err = fmt.Errorf("the test command does not run: %s", tool.TruncateMiddle(output, 500))
	}
	return testfirst.Run{Output: output, Passed: code == 0}, err
}

// RunForUser runs a line that the user typed, and so outside the sandbox.
func (t Tools) RunForUser(ctx context.Context, line string) (output string, code int, err error) {
	job, err := t.Workspace.Start(workspace.Command{Line: line, Env: t.Keys.Environ(false), Access: workspace.Unconfined})
	if err != nil {
		return "", -1, err
	}
	return t.finish(ctx, job, maxSeconds)
}

// run runs a command of the model's to its end.
func (t Tools) run(ctx context.Context, c command, seconds int) (output string, code int, err error) {
	job, err := t.start(ctx, c)
	if err != nil {
		return "", 0, err
	}
	output, code, err = t.finish(ctx, job, seconds)
	if err != nil {
		return output, code, err
	}
	if code != 0 {
		output += fmt.Sprintf("\nCommand exited with code %d", code)
	}
	if job.Access != workspace.Unconfined {
		output += sandboxHint(c.line, output, code)
	}
	return strings.TrimLeft(output, "\n"), code, nil
}

// start starts a command as the mode allows: in the sandbox, or outside it once the user agrees.
func (t Tools) start(ctx context.Context, c command) (*workspace.Job, error) {
	if err := t.Workspace.Shell(); err != nil {
		return nil, err // before the user is asked in vain
	}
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
func (t Tools) finish(ctx context.Context, job *workspace.Job, seconds int) (output string, code int, err error) {
	code, ended := t.wait(ctx, job, seconds)
	job.Stop()
	if !ended {
		err = cmp.Or(ctx.Err(), fmt.Errorf("killed after %d s; raise timeout, or run it in the background", seconds))
	}
	return strings.TrimRight(text.Printable(job.Output()), "\n"), code, err
}
