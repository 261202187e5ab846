package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"smol/agent/history"
	"smol/agent/internal/tool"
)

// shellOutputs holds the output of each !command that ends while the model is at
// work. It joins the log between two requests, where the model first sees it.
type shellOutputs struct {
	mu      sync.Mutex
	holding bool
	held    []history.Entry
}

// runShell runs a !command. It may run beside the goroutine that drives the conversation.
func (c *conversation) runShell(ctx context.Context, line string) error {
	use := shellUse(rand.Text(), line)
	c.emit(Event{Type: ToolStart, Tool: &use})
	ctx, stopwatch := tool.StartStopwatch(c.showProgress(ctx, use.ID), c.parts.env.Now)
	output, code, err := c.builtin().RunForUser(ctx, line)
	m, _ := c.parts.models.Current()
	message := history.Message{
		Role: history.Shell, Command: line, ExitCode: code, Millis: stopwatch.Elapsed().Milliseconds(),
		Output: tool.TruncateMiddle(c.parts.keys.Mask(output), outputLimit(m)),
	}
	defer c.emit(use.ended(shellResult(message)))

	c.shell.mu.Lock()
	defer c.shell.mu.Unlock()
	if c.shell.holding {
		c.shell.held = append(c.shell.held, history.Say(message))
		return err
	}
	return errors.Join(err, c.log.Append(history.Say(message)))
}

// withModel runs work that talks to the model, and holds the output of !commands meanwhile.
func (c *conversation) withModel(work func() error) error {
	c.shell.mu.Lock()
	c.shell.holding = true
	c.shell.mu.Unlock()
	return errors.Join(work(), c.flushShell(false))
}

// flushShell appends the held output, and says whether to hold more.
func (c *conversation) flushShell(holding bool) error {
	c.shell.mu.Lock()
	defer c.shell.mu.Unlock()
	held := c.shell.held
	c.shell.held, c.shell.holding = nil, holding
	return c.log.Append(held...)
}
