package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"smol/agent/internal/tool"
	"smol/agent/testfirst"
	"smol/agent/workspace"
	"smol/internal/text"
)

const (
	defaultSeconds = 120  // that a command may take unless the model asks for more
	maxSeconds     = 3600 // the most that it may ask for
	startupSeconds = 1    // that a background job is watched for, long enough to see a server fail
)

// commandLimits tells the model what confines a command on this machine.
func (t Tools) commandLimits() string {
	const unconfined = "There is no sandbox, so the user may be asked about each command."
	switch {
	case runtime.GOOS == "windows":
		return "The shell is Git Bash. " + unconfined
	case t.Workspace.Sandbox() != nil:
		return unconfined
	}
	return "It is sandboxed: no network but the loopback, writes only to the workspace and $TMPDIR, .git read-only."
}

func (t Tools) bashTool() tool.Tool {
	return tool.Tool{
		Name: "bash",
		Description: "Run a command in the workspace's root, in a fresh shell. " + t.commandLimits() +
			" Use background for a server, then job to read or stop it.",
		Schema: tool.Params(
			tool.Param{Name: "command", Type: "string"},
			tool.Param{Name: "timeout", Type: "integer",
				Description: fmt.Sprintf("Seconds, default %d; for a job, how long to wait", defaultSeconds)},
			tool.Param{Name: "unsandboxed", Type: "boolean",
				Description: "Ask the user to run it outside the sandbox: installs, git commit, a server that they will open"},
			tool.Param{Name: "background", Type: "boolean"},
			tool.Param{Name: "job", Type: "integer", Description: "Instead of command: read this job's new output"},
			tool.Param{Name: "stop", Type: "boolean", Description: "Stop that job"},
		),
		Run: func(ctx context.Context, call *tool.Call) (tool.Result, error) {
			output, err := t.bash(ctx, call)
			return tool.Result{Text: output}, err
		},
	}
}

func (t Tools) bash(ctx context.Context, call *tool.Call) (string, error) {
	command := command{line: call.String("command"), unsandboxed: call.Bool("unsandboxed"), background: call.Bool("background")}
	seconds := min(max(call.Int("timeout"), 0), maxSeconds)
	switch {
	case command.line == "" && call.Int("job") != 0:
		return t.followJob(ctx, call, seconds)
	case command.line == "":
		return "", errors.New("give a command, or a job")
	case command.background:
		job, err := t.start(ctx, command)
		if err != nil {
			return "", err
		}
		return t.describeJob(ctx, job, startupSeconds), nil
	}
	if err := t.Caller.Gate().BeforeCommand(ctx, command.line); err != nil {
		return "", err
	}
	output, code, err := t.run(ctx, command, cmp.Or(seconds, defaultSeconds))
	if err == nil && code != exitNotFound {
		var note string
		note, err = t.Caller.Gate().AfterCommand(ctx, command.line, command.unsandboxed, testfirst.Run{Output: output, Passed: code == 0})
		output += note
	}
	if err == nil && code != 0 {
		err = tool.ErrReported
	}
	return output, err
}

// followJob reads a background job's new output, or stops the job.
func (t Tools) followJob(ctx context.Context, call *tool.Call, seconds int) (string, error) {
	job, err := t.Workspace.Job(call.Int("job"))
	if err != nil {
		return "", err
	}
	if !call.Bool("stop") {
		return t.describeJob(ctx, job, seconds), nil
	}
	job.Stop()
	return fmt.Sprintf("%s\nJob %d is stopped.", text.Printable(job.Output()), job.ID), nil
}

// describeJob waits for a job for at most that many seconds, and returns its new output and its status.
func (t Tools) describeJob(ctx context.Context, job *workspace.Job, seconds int) string {
	status := "is running"
	if code, ended := t.wait(ctx, job, seconds); ended {
		status = fmt.Sprintf("has ended with exit code %d", code)
	}
	return strings.TrimSpace(fmt.Sprintf("%s\nJob %d %s.", text.Printable(job.Output()), job.ID, status))
}
