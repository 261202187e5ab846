package agent

import (
	"context"
	"errors"
	"strings"

	"smol/agent/history"
	"smol/agent/internal/command"
)

// Session is an agent at work in one workspace. /new, /resume and /fork change
// the conversation inside it, which its watchers learn by a Reset.
type Session struct {
	parts    *parts
	current  *current
	commands *command.Set
	close    func() error
}

// Send takes what the user typed: a prompt, a /command or a !command. It does
// not wait for the model or the shell, whose work comes as events and ends with
// Done. An error is for the user to read; the input has then had no effect.
func (s *Session) Send(ctx context.Context, input string, delivery Delivery) (Reply, error) {
	input = strings.TrimSpace(input)
	if command.Is(input) {
		return s.commands.Run(ctx, input, delivery)
	}
	line, isShell := strings.CutPrefix(input, "!")
	if !isShell {
		return Reply{}, s.Prompt(input, delivery)
	}
	if line == "" {
		return Reply{}, errors.New("after the !, type a command")
	}
	return Reply{}, s.current.runShell(strings.TrimSpace(line))
}

// Prompt is Send for text that goes to the model as it is, even if it starts with / or !.
func (s *Session) Prompt(text string, delivery Delivery) error {
	return s.current.Enqueue(Queued{Text: strings.TrimSpace(text), Delivery: delivery})
}

// Run sends a Prompt, waits until the session is idle, and returns the model's last words.
func (s *Session) Run(ctx context.Context, prompt string) (string, error) {
	if err := s.Prompt(prompt, FollowUp); err != nil {
		return "", err
	}
	stop := context.AfterFunc(ctx, func() { s.Abort() })
	defer stop()
	if err := s.Wait(context.WithoutCancel(ctx)); err != nil {
		return "", err
	}
	return s.current.Log().Branch().Answer(), nil
}

// Watch returns the session's events, in batches, until ctx ends or the session
// closes. The first batch is the conversation so far, a reply in progress
// included: a Reset, the transcript, the State, and any approval that waits.
func (s *Session) Watch(ctx context.Context) <-chan []Event { return s.parts.feed.watch(ctx) }

// State returns the session's state.
func (s *Session) State() State { return s.parts.feed.currentState() }

// Answer settles an approval. With Deny, the model is told the reason.
func (s *Session) Answer(id string, decision Decision, reason string) error {
	return s.parts.approver.Answer(id, decision, reason)
}

// Abort interrupts the work. It returns the prompts that were still waiting, for the editor.
func (s *Session) Abort() (unsent []string) { return s.parts.queue.Abort() }

// Wait waits until the session is idle, and returns why its latest work stopped short, if it did.
func (s *Session) Wait(ctx context.Context) error { return s.parts.queue.Wait(ctx) }

// Close stops the work, the background commands and the servers, and ends every Watch.
func (s *Session) Close() error { return s.close() }

// Commands lists all that can follow a slash, for completion: the built-in
// commands, the servers' prompts, the user's templates, and skills.
func (s *Session) Commands(ctx context.Context) []Command { return s.commands.List(ctx) }

// Sessions lists the workspace's saved sessions, the latest first; with a query, those that hold it, the best first.
func (s *Session) Sessions(ctx context.Context, query string) ([]SessionInfo, error) {
	return s.commands.Sessions(ctx, query)
}

// Inputs returns what the user typed in one of those sessions, oldest first, for an editor's history.
func (s *Session) Inputs(info SessionInfo) (inputs []string, err error) {
	log, err := history.Open(info.Path, s.parts.env.Now)
	if err != nil {
		return nil, err
	}
	for _, e := range log.Entries() {
		if input := e.Input(); input != "" {
			inputs = append(inputs, input)
		}
	}
	return inputs, nil
}

// Resource reads a resource of the smol server, such as smol://memory, smol://skills, smol://wiki or smol://plans.
func (s *Session) Resource(ctx context.Context, uri string) (string, error) {
	return s.current.Smol().Resource(ctx, uri)
}
