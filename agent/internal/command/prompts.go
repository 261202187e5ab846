package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"smol/agent/history"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/prompt"
	"smol/agent/internal/queue"
)

// serverPrompts are the workflow's commands, and the prompts of the extensions that have started.
func (s *Set) serverPrompts() (commands []Command) {
	smol := s.Conversation.Smol()
	for _, offered := range smol.Prompts {
		command := describePrompt(offered.Name, offered)
		command.expand = func(ctx context.Context, args string, p *queue.Prompt) error {
			expansion, err := expand(ctx, &smol.Connection, offered, args)
			p.Expanded, p.Role = forRole(expansion, smol.Roles(ctx).Find(expansion.Role))
			return err
		}
		commands = append(commands, command)
	}
	for _, extension := range s.Extensions.Started() {
		for _, offered := range extension.Prompts {
			command := describePrompt(extension.Name+":"+offered.Name, offered)
			command.expand = func(ctx context.Context, args string, p *queue.Prompt) error {
				expansion, err := expand(ctx, extension, offered, args)
				p.Expanded = expansion.Text
				return err
			}
			commands = append(commands, command)
		}
	}
	return commands
}

func describePrompt(name string, offered mcp.Prompt) Command {
	var hints []string
	for _, argument := range offered.Arguments {
		hints = append(hints, "["+argument.Name+"]")
	}
	return Command{Name: name, Hint: strings.Join(hints, " "), Description: history.Brief(offered.Description)}
}

// expand gives each of a prompt's arguments a word of args, and the last one the rest.
func expand(ctx context.Context, server *mcpclient.Connection, offered mcp.Prompt, args string) (mcpclient.Expansion, error) {
	values := map[string]string{}
	for i, argument := range offered.Arguments {
		value := args
		if i < len(offered.Arguments)-1 {
			value, args = firstWord(args)
		}
		if value != "" {
			values[argument.Name] = value
		} else if argument.Required {
			return mcpclient.Expansion{}, fmt.Errorf("%s needs the argument %s", offered.Name, argument.Name)
		}
	}
	return server.Expand(ctx, offered.Name, values)
}

// forRole words one of the workflow's commands for the role that carries it out. A subagent has
// its role as its system prompt. The user's conversation cannot change that, so there the role is part of the message.
func forRole(expansion mcpclient.Expansion, role *mcpclient.Role) (message, roleName string) {
	switch {
	case role == nil:
		return expansion.Text, ""
	case expansion.ShortText == "":
		return expansion.Text, role.Name
	case !role.Primary:
		return expansion.ShortText, role.Name
	}
	heading, rest, _ := strings.Cut(expansion.ShortText, "\n")
	return fmt.Sprintf("%s\n\n<role name=%q>\n%s\n</role>\n%s", heading, role.Name, role.Prompt, rest), role.Name
}

func (s *Set) templates() (commands []Command) {
	for _, template := range prompt.Templates(s.Env, s.Workspace.Root) {
		commands = append(commands, Command{
			Name: template.Name, Hint: history.Brief(template.Hint), Description: history.Brief(template.Description),
			expand: func(_ context.Context, args string, p *queue.Prompt) (err error) {
				p.Expanded, err = template.Fill(args)
				return err
			},
		})
	}
	return commands
}

func (s *Set) skills(ctx context.Context) (commands []Command) {
	smol := s.Conversation.Smol()
	for _, skill := range smol.Skills(ctx) {
		commands = append(commands, Command{
			Name: "skill:" + skill.Name, Description: history.Brief(skill.Description),
			expand: func(ctx context.Context, args string, p *queue.Prompt) error {
				body, err := smol.SkillText(ctx, skill.Name)
				request := cmp.Or(args, "Follow this skill.")
				p.Expanded = fmt.Sprintf("<skill name=%q folder=%q>\n%s\n</skill>\n\n%s", skill.Name, skill.Folder, body, request)
				return err
			},
		})
	}
	return commands
}
