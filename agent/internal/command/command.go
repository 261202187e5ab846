// Package command is the slash commands, written once for all fronts.
package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"smol/agent/history"
	"smol/agent/internal/keyring"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/permission"
	"smol/agent/internal/queue"
	"smol/agent/internal/selection"
	"smol/agent/internal/settings"
	"smol/agent/workspace"
	"smol/internal/config"
	"smol/internal/text"
)

// Command is a slash command.
type Command struct {
	Name        string `json:"name"`           // without the slash
	Hint        string `json:"hint,omitempty"` // what to type after it
	Description string `json:"description"`

	Run func(ctx context.Context, args string) (Reply, error) `json:"-"`

	// expand is set instead of Run on a command that becomes a prompt.
	expand func(ctx context.Context, args string, prompt *queue.Prompt) error
}

// Conversation is the user's conversation, as the commands need it.
type Conversation interface {
	Log() *history.Log
	Smol() *mcpclient.Smol
	// Enqueue gives the model a prompt, now or when its turn comes.
	Enqueue(queue.Prompt) error
	// The next three need the session idle.
	// Switch makes log the conversation, with the model and the mode that it was left with.
	Switch(ctx context.Context, log *history.Log) error
	// Redraw shows the conversation again after a jump.
	Redraw(ctx context.Context)
	// LeaveRole ends the role that stays from one prompt to the next.
	LeaveRole() error
	Compact(ctx context.Context, instructions string) error
}

// Printer shows text to the user.
type Printer interface {
	Outputf(format string, args ...any) // Markdown
	Noticef(format string, args ...any)
	Warnf(format string, args ...any)
}

// Set is the commands of one session, and the parts of it that they work on.
type Set struct {
	Env          config.Env
	Workspace    *workspace.Workspace
	Store        history.Store
	Settings     *settings.File
	Models       *selection.Selection
	Keys         *keyring.Ring
	Approver     *permission.Approver
	Extensions   *mcpclient.Extensions
	Queue        *queue.Queue
	Conversation Conversation
	Printer      Printer
	Extra        []Command // the front's own
	Downloads    bool      // the front can hand the user a file
}

func (s *Set) builtIn() []Command {
	return append([]Command{
		{Name: "model", Hint: "[name]", Description: "Switch the model", Run: s.model},
		{Name: "thinking", Hint: "[level]", Description: "Set how hard the model thinks", Run: s.thinking},
		{Name: "mode", Hint: "[ro|edit|bypass]", Description: "Set what the agent may do unasked", Run: s.mode},
		{Name: "undo", Description: "Take back the last turn's writes and edits", Run: s.undo},
		{Name: "jobs", Hint: "[stop] [number]", Description: "See or stop the background jobs", Run: s.jobs},
		{Name: "leave", Description: "Leave the Planner without a plan", Run: s.leave},
		{Name: "new", Hint: "[prompt]", Description: "Start a new session", Run: s.newSession},
		{Name: "resume", Hint: "[id or words]", Description: "Go on with an earlier session", Run: s.resume},
		{Name: "tree", Description: "Jump to any point of this session", Run: s.tree},
		{Name: "fork", Description: "Start a new session from a point of this one", Run: s.fork},
		{Name: "compact", Hint: "[instructions]", Description: "Summarise the conversation to free the context", Run: s.compact},
		{Name: "export", Hint: "[file.html|file.jsonl]", Description: "Save the session, without secrets", Run: s.export},
		{Name: "share", Description: "Upload the session as a secret gist", Run: s.share},
		{Name: "login", Hint: "[provider]", Description: "Save an API key", Run: s.login},
		{Name: "llama", Hint: "[name]", Description: "Switch to a model on this machine", Run: s.llama},
		{Name: "settings", Description: "Change the theme, message delivery, default mode or test command", Run: s.settings},
		{Name: "help", Description: "List the commands", Run: s.help},
	}, s.Extra...)
}

// List returns the built-in commands, the servers' prompts, the templates and the skills.
// The first of two with one name wins, so that a project's template cannot pose as another command.
func (s *Set) List(ctx context.Context) (commands []Command) {
	seen := map[string]bool{}
	for _, c := range slices.Concat(s.builtIn(), s.serverPrompts(), s.templates(), s.skills(ctx)) {
		if !seen[c.Name] {
			seen[c.Name] = true
			commands = append(commands, c)
		}
	}
	return commands
}

// Is reports whether input has the form "/name arguments". A prompt that starts with a path has not.
func Is(input string) bool {
	word, _ := firstWord(input)
	name, ok := strings.CutPrefix(word, "/")
	return ok && name != "" && !strings.Contains(name, "/")
}

// Run carries out input, for which Is is true. A command that becomes a prompt is sent with that delivery.
func (s *Set) Run(ctx context.Context, input string, delivery queue.Delivery) (Reply, error) {
	name, args := firstWord(strings.TrimPrefix(input, "/"))
	command, found := s.find(ctx, name)
	if !found {
		return Reply{}, fmt.Errorf("there is no command /%s; /help lists them", text.Clip(name, 40))
	}
	if command.Run != nil {
		return command.Run(ctx, args)
	}
	prompt := queue.Prompt{Text: input, Delivery: delivery}
	if err := command.expand(ctx, args, &prompt); err != nil {
		return Reply{}, err
	}
	return Reply{}, s.Conversation.Enqueue(prompt)
}

// find looks in the cheapest place first. Only a name that is still unknown waits for the extensions to start.
func (s *Set) find(ctx context.Context, name string) (Command, bool) {
	if command, found := named(s.builtIn(), name); found {
		return command, true
	}
	if command, found := named(s.List(ctx), name); found {
		return command, true
	}
	s.Extensions.Wait()
	return named(s.List(ctx), name)
}

func named(commands []Command, name string) (Command, bool) {
	for _, c := range commands {
		if c.Name == name && (c.Run != nil || c.expand != nil) {
			return c, true
		}
	}
	return Command{}, false
}

func (s *Set) help(ctx context.Context, _ string) (Reply, error) {
	var help strings.Builder
	for _, c := range s.List(ctx) {
		fmt.Fprintf(&help, "- `%s` %s\n", strings.TrimSpace("/"+c.Name+" "+c.Hint), c.Description)
	}
	s.Printer.Outputf("%s- `!command` Run a command; the model sees its output", help.String())
	return Reply{}, nil
}

func firstWord(s string) (word, rest string) {
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}
