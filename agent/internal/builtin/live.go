package builtin

import (
	"context"
	"strings"
	"time"

	"smol/agent/internal/tool"
	"smol/agent/workspace"
	"smol/internal/text"
)

const (
	liveLines    = 5
	liveColumns  = 300
	liveInterval = 100 * time.Millisecond
)

// wait waits for a job for at most that many seconds, and meanwhile shows the user its last lines.
func (t Tools) wait(ctx context.Context, job *workspace.Job, seconds int) (code int, ended bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer cancel()
	var shown string
	for {
		code, ended := job.Wait(ctx, liveInterval)
		if ended || ctx.Err() != nil {
			return code, ended
		}
		if latest := lastLines(t.Keys.Mask(job.Tail())); latest != shown {
			tool.Progress(ctx, latest)
			shown = latest
		}
	}
}

// lastLines is the end of output as a terminal would show it, where a progress bar redraws its line after a CR.
func lastLines(output string) string {
	lines := strings.Split(strings.TrimRight(output, "\r\n"), "\n")
	lines = lines[max(0, len(lines)-liveLines):]
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = text.Clip(text.Printable(line[strings.LastIndexByte(line, '\r')+1:]), liveColumns)
	}
	return strings.ToValidUTF8(strings.Join(lines, "\n"), "\uFFFD")
}
