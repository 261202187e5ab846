package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"smol/agent/history"
	"smol/agent/model"
)

// minReply is the least room for a reply that a request asks for, in tokens.
const minReply = 1024

// prepare brings the conversation up to date before a request: steering, reminders, hints, room.
func (c *conversation) prepare(ctx context.Context) error {
	if !c.isSubagent() {
		if err := c.flushShell(true); err != nil {
			return err
		}
		for _, prompt := range c.parts.queue.Steering() {
			if err := c.appendPrompt(prompt); err != nil {
				return err
			}
		}
		branch := c.log.Branch()
		notes := slices.Concat(c.modelChange(branch), c.modeReminder(branch), c.moveReminder(branch), c.saveReminder(branch))
		if err := c.log.Append(notes...); err != nil {
			return err
		}
		c.publish()
	}
	if err := c.log.Append(c.hints(ctx)...); err != nil {
		return err
	}
	m, _ := c.model()
	if err := m.Measure(ctx); err != nil {
		return err
	}
	return c.makeRoom(ctx, m)
}

// ask gets the model's next reply and records it, also when it breaks off.
func (c *conversation) ask(ctx context.Context) (history.Message, error) {
	defer c.publish()
	m, thinking := c.model()
	reply, err := m.Ask(ctx, c.request(m, thinking), c.listener())
	if errors.Is(err, model.ErrOverflow) { // Our count of tokens is only an estimate.
		c.emit(Event{Type: Discard}) // A window can also run out in the middle of a reply.
		if failure := c.compact(ctx, m, ""); failure != nil {
			return reply, errors.Join(err, failure)
		}
		reply, err = m.Ask(ctx, c.request(m, thinking), c.listener())
	}
	if err == nil || len(reply.Content) > 0 {
		c.emit(Event{Type: ReplyEnd})
		err = errors.Join(err, c.log.Append(history.Say(reply)))
	}
	return reply, err
}

// model returns the model and the thinking level for the next request.
func (c *conversation) model() (*model.Model, string) {
	m, thinking := c.parts.models.Current()
	if c.role != nil && slices.Contains(model.Levels, c.role.Variant) {
		thinking = c.role.Variant
	}
	return cmp.Or(c.roleModel, m), thinking
}

func (c *conversation) request(m *model.Model, thinking string) model.Request {
	branch := c.log.Branch()
	room := m.Context() - c.contextTokens(branch)
	return model.Request{
		System: c.system, Tools: c.toolsForModel(), Messages: branch.Messages(),
		Thinking: thinking, Session: c.log.ID, MaxOutput: max(minReply, room*9/10),
	}
}

func (c *conversation) toolsForModel() (tools []model.Tool) {
	for _, t := range c.tools {
		tools = append(tools, model.Tool{Name: t.Name, Description: t.Description, Schema: t.Schema})
	}
	return tools
}

func (c *conversation) listener() model.Listener {
	return model.Listener{
		Text:      func(delta string) { c.emit(Event{Type: Text, Text: delta}) },
		Reasoning: func(delta string) { c.emit(Event{Type: Reasoning, Text: delta}) },
		Retry: func(cause error, wait time.Duration) {
			c.emit(Event{Type: Discard})
			when := ""
			if wait > 0 {
				when = fmt.Sprint(" in ", wait.Round(10*time.Millisecond))
			}
			c.emit(Event{Type: Warning, Text: fmt.Sprintf("%v. Trying again%s.", cause, when)})
		},
	}
}
