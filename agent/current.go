package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"smol/agent/history"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/queue"
	"smol/agent/internal/settings"
	"smol/agent/model"
)

// current holds the user's conversation, and hands work to it. The commands reach it as a command.Conversation.
type current struct {
	parts        *parts
	life         context.Context
	opts         Options
	conversation atomic.Pointer[conversation]
}

func (c *current) Log() *history.Log     { return c.conversation.Load().log }
func (c *current) Smol() *mcpclient.Smol { return c.conversation.Load().smol }

// Redraw gives the fronts the conversation afresh.
func (c *current) Redraw(ctx context.Context) {
	conversation := c.conversation.Load()
	transcript := append([]Event{{Type: Reset}}, replay(conversation.log)...)
	conversation.publish(transcript...)
	conversation.publishPlan(ctx)
}

// Enqueue gives the model a prompt, now or when its turn comes.
func (c *current) Enqueue(prompt Queued) error {
	prompt.Delivery = cmp.Or(prompt.Delivery, c.parts.settings.Get().Delivery)
	switch m, _ := c.parts.models.Current(); {
	case prompt.Text == "":
		return errors.New("the prompt is empty")
	case len(prompt.Text)+len(prompt.Expanded) > queue.MaxPrompt:
		return fmt.Errorf("the prompt is over %d MB; put it in a file and name that", queue.MaxPrompt>>20)
	case m == nil:
		return model.ErrNone
	}
	if err := settings.OneOf("delivery", prompt.Delivery, Steer, FollowUp); err != nil {
		return err
	}
	if err := c.parts.queue.Add(prompt); err != nil {
		return err
	}
	c.parts.queue.Release()
	return nil
}

// LeaveRole ends the role that stays from one prompt to the next.
func (c *current) LeaveRole() error {
	role := c.parts.feed.currentState().Role
	if role == "" {
		return errors.New("there is no role to leave; /smol-plan starts the Planner")
	}
	c.parts.feed.Noticef("Left the %s.", role)
	return c.conversation.Load().leaveRole(role)
}

// Compact summarises the conversation now.
func (c *current) Compact(ctx context.Context, instructions string) error {
	m, _ := c.parts.models.Current()
	if m == nil {
		return model.ErrNone
	}
	if err := m.Measure(ctx); err != nil {
		return err
	}
	return c.work(func(conversation *conversation) error {
		return conversation.withModel(func() error { return conversation.compact(ctx, m, instructions) })
	})
}

func (c *current) runPrompt(ctx context.Context, prompt Queued) error {
	return c.work(func(conversation *conversation) error {
		return conversation.withModel(func() error { return conversation.runPrompt(ctx, prompt) })
	})
}

func (c *current) runShell(line string) error {
	return c.parts.queue.LaunchNow(func(ctx context.Context) error {
		return c.work(func(conversation *conversation) error { return conversation.runShell(ctx, line) })
	})
}

// work runs a job with the keys as they are now, and then publishes what it may have changed.
func (c *current) work(job func(*conversation) error) error {
	c.parts.keys.Reload()
	conversation := c.conversation.Load()
	err := job(conversation)
	conversation.publish()
	conversation.publishPlan(c.life)
	return err
}

func (c *current) close() error { return c.conversation.Load().close() }
