package tui

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"smol/agent"
	"smol/agent/model"
)

// replyMsg is the session's answer to an input.
type replyMsg struct {
	agent.Reply
	err   error
	typed string // goes back into the editor if the input was refused
}

// sendInOrder runs send off the goroutine that draws, after everything that was sent before.
func (a *app) sendInOrder(typed string, send func() (agent.Reply, error)) tea.Cmd {
	previous, done := a.sent, make(chan struct{})
	a.sent = done
	a.sending++
	return func() tea.Msg {
		<-previous
		defer close(done)
		reply, err := send()
		return replyMsg{reply, err, typed}
	}
}

// send sends an input that was not typed, and so stays out of the editor and its history.
func (a *app) send(input string) tea.Cmd {
	return a.sendInOrder("", func() (agent.Reply, error) { return a.session.Send(a.ctx, input, "") })
}

// submit sends what is in the editor.
func (a *app) submit(delivery agent.Delivery) tea.Cmd {
	input, command := a.editor.take()
	if input == "" {
		return nil
	}
	return a.sendInOrder(input, func() (agent.Reply, error) {
		if command {
			return a.session.Send(a.ctx, input, delivery)
		}
		// A folded paste that starts with "!" is a prompt too, since the user has not seen it.
		return agent.Reply{}, a.session.Prompt(input, delivery)
	})
}

func (a *app) showReply(reply replyMsg) tea.Cmd {
	a.sending--
	switch {
	case reply.err != nil && a.ctx.Err() == nil:
		if !holdsKey(reply.typed) {
			a.editor.restore(reply.typed)
		}
		if errors.Is(reply.err, model.ErrNone) {
			return a.send("/login")
		}
		a.transcript.add(block{kind: agent.Done, text: reply.err.Error()})
	case reply.Ask != nil:
		a.picker = newPicker(reply.Ask)
	default:
		a.editor.restore(reply.Draft)
	}
	return nil
}

// interrupt stops the work, and takes the prompts that were waiting back into the editor.
func (a *app) interrupt() {
	for _, unsent := range slices.Backward(a.session.Abort()) {
		a.editor.restore(unsent)
	}
}
