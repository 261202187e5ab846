package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"smol/agent/model"
	"smol/internal/text"
)

// Command is a slash command.
type Command struct {
	Name        string `json:"name"`           // without the slash
	Hint        string `json:"hint,omitempty"` // what to type after it
	Description string `json:"description"`

	Run func(ctx context.Context, args string) (Reply, error) `json:"-"`

	// expand, instead of Run, makes a prompt of the command.
	expand func(ctx context.Context, args string, q *Queued) error
}

// Commands lists all that can follow a slash, for completion: the built-in
// commands, the servers' prompts, the user's templates, and skills.
func (s *Session) Commands(ctx context.Context) (commands []Command) {
	seen := map[string]bool{}
	for _, c := range slices.Concat(s.builtIn(), s.promptCommands(), s.templateCommands(), s.skillCommands(ctx)) {
		if !seen[c.Name] { // so a project's template cannot pose as another command
			seen[c.Name], commands = true, append(commands, c)
		}
	}
	return commands
}

func (s *Session) builtIn() []Command {
	return append([]Command{
		{Name: "model", Hint: "[name]", Description: "Switch the model", Run: s.modelCommand},
		{Name: "thinking", Hint: "[level]", Description: "Set how hard the model thinks", Run: s.thinkingCommand},
		{Name: "mode", Hint: "[ro|edit|bypass]", Description: "Set what the agent may do unasked", Run: s.modeCommand},
		{Name: "new", Description: "Start a new session", Run: s.newCommand},
		{Name: "resume", Hint: "[id or words]", Description: "Go on with an earlier session", Run: s.resumeCommand},
		{Name: "tree", Description: "Jump to any point of this session", Run: s.treeCommand},
		{Name: "fork", Description: "Start a new session from a point of this one", Run: s.forkCommand},
		{Name: "compact", Hint: "[instructions]", Description: "Summarise the conversation to free the context", Run: s.compactCommand},
		{Name: "export", Hint: "[file.html|file.jsonl]", Description: "Save the session, without secrets", Run: s.exportCommand},
		{Name: "share", Description: "Upload the session as a secret gist", Run: s.shareCommand},
		{Name: "login", Hint: "[provider]", Description: "Save an API key", Run: s.loginCommand},
		{Name: "llama", Hint: "[name]", Description: "Switch to a model on this machine", Run: s.llamaCommand},
		{Name: "settings", Description: "Change the theme, message delivery or default mode", Run: s.settingsCommand},
		{Name: "help", Description: "List the commands", Run: s.helpCommand},
	}, s.opts.Commands...)
}

// parseCommand splits "/name arguments". A prompt that starts with a path is no command.
func parseCommand(input string) (name, args string, ok bool) {
	word, args := firstWord(input)
	name, ok = strings.CutPrefix(word, "/")
	return name, args, ok && name != "" && !strings.Contains(name, "/")
}

func firstWord(s string) (word, rest string) {
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

func (s *Session) command(ctx context.Context, name, args string, q Queued) (Reply, error) {
	for _, list := range []func() []Command{
		s.builtIn,
		func() []Command { return s.Commands(ctx) },
		func() []Command { s.extensions(); return s.Commands(ctx) }, // one may still be starting
	} {
		all := list()
		switch i := slices.IndexFunc(all, func(c Command) bool { return c.Name == name }); {
		case i < 0:
		case all[i].Run != nil:
			return all[i].Run(ctx, args)
		case all[i].expand != nil:
			if err := all[i].expand(ctx, args, &q); err != nil {
				return Reply{}, err
			}
			return Reply{}, s.enqueue(q)
		}
	}
	return Reply{}, fmt.Errorf("there is no command /%s; /help lists them", text.Clip(name, 40))
}

// choose asks for one of the choices. Those with no input of their own are sent as command and label.
func choose(title, command, current string, choices []Choice) Reply {
	for i, c := range choices {
		if choices[i].Current = c.Label == current; c.Input == "" {
			choices[i].Input = command + " " + c.Label
		}
	}
	return Reply{Ask: &Ask{Title: title, Choices: choices}}
}

func (s *Session) helpCommand(ctx context.Context, _ string) (Reply, error) {
	var help strings.Builder
	for _, c := range s.Commands(ctx) {
		fmt.Fprintf(&help, "- `%s` %s\n", strings.TrimSpace("/"+c.Name+" "+c.Hint), c.Description)
	}
	s.tell(Output, "%s- `!command` Run a command; the model sees its output", help.String())
	return Reply{}, nil
}

func (s *Session) compactCommand(_ context.Context, instructions string) (Reply, error) {
	return Reply{}, s.launch(func(ctx context.Context) error {
		m, _ := s.current()
		if m == nil {
			return model.ErrNone
		}
		if err := m.Measure(ctx); err != nil {
			return err
		}
		return s.thread().compact(ctx, m, instructions)
	})
}
