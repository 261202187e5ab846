package agent

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"go.yaml.in/yaml/v3"

	"smol/agent/history"
	"smol/internal/safefile"
	"smol/internal/text"
)

// promptCommands are the prompts of smol and of the extensions that have started.
func (s *Session) promptCommands() (commands []Command) {
	s.mu.Lock()
	servers := append([]*connection{s.smol}, s.started...)
	s.mu.Unlock()
	for _, c := range slices.DeleteFunc(servers, func(c *connection) bool { return c == nil }) {
		for _, prompt := range c.prompts {
			command := Command{Name: strings.TrimPrefix(c.name+":"+prompt.Name, ":"), Description: history.Brief(prompt.Description)}
			for _, argument := range prompt.Arguments {
				command.Hint = strings.TrimSpace(command.Hint + " [" + argument.Name + "]")
			}
			command.expand = func(ctx context.Context, args string, q *Queued) error { return s.getPrompt(ctx, c, prompt, args, q) }
			commands = append(commands, command)
		}
	}
	return commands
}

// getPrompt gives each of a prompt's arguments a word, and the last one the rest.
func (s *Session) getPrompt(ctx context.Context, c *connection, prompt mcp.Prompt, args string, q *Queued) error {
	request := mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{}}}
	for i, argument := range prompt.Arguments {
		value := args
		if i < len(prompt.Arguments)-1 {
			value, args = firstWord(args)
		}
		if value != "" {
			request.Params.Arguments[argument.Name] = value
		} else if argument.Required {
			return fmt.Errorf("%s needs the argument %s", prompt.Name, argument.Name)
		}
	}
	result, err := c.client.GetPrompt(ctx, request)
	if err != nil {
		return err
	}
	var texts []string
	for _, message := range result.Messages {
		texts = append(texts, textOf(message.Content))
	}
	q.expanded = strings.Join(texts, "\n\n")
	if c.name != "" || result.Meta == nil {
		return nil
	}
	// smol offers a shorter text to a host that has its roles.
	name, _ := result.Meta.AdditionalFields["smol/role"].(string)
	short, _ := result.Meta.AdditionalFields["smol/text"].(string)
	if q.role = findRole(s.roles(ctx), name); q.role != nil && short != "" {
		if q.expanded = short; q.role.Primary { // the system prompt cannot change, so the role rides in the message
			heading, rest, _ := strings.Cut(short, "\n")
			q.expanded = fmt.Sprintf("%s\n\n<role name=%q>\n%s\n</role>\n%s", heading, name, q.role.Prompt, rest)
		}
	}
	return nil
}

func (s *Session) skillCommands(ctx context.Context) (commands []Command) {
	for _, k := range s.skills(ctx) {
		commands = append(commands, Command{
			Name: "skill:" + k.Name, Description: history.Brief(k.Description),
			expand: func(ctx context.Context, args string, q *Queued) error {
				body, err := s.Resource(ctx, "smol://skills/"+url.PathEscape(k.Name))
				q.expanded = fmt.Sprintf("<skill name=%q folder=%q>\n%s\n</skill>\n\n%s", k.Name, filepath.Dir(k.file(s.env)), body, cmp.Or(args, "Follow this skill."))
				return err
			},
		})
	}
	return commands
}

// templateCommands are the Markdown files in ~/.smol/prompts and then in the project's .smol/prompts.
func (s *Session) templateCommands() (commands []Command) {
	for _, folder := range []safefile.File{{Path: s.env.Data("prompts")}, safefile.In(s.ws.Root, ".smol", "prompts")} {
		folder.Limit = maxPrompt
		files, _ := folder.List() // no folder, no templates
		for _, file := range files {
			// A source folder named prompts has its page of the code map here.
			if name, ok := strings.CutSuffix(file.Name(), ".md"); ok && name != "codemap" {
				commands = append(commands, template(strings.Join(strings.Fields(name), "-"), folder.Join(file.Name())))
			}
		}
	}
	return commands
}

func template(name string, file safefile.File) Command {
	data, err := file.Read()
	body := strings.TrimSpace(text.LF(text.Decode(data)))
	var front struct {
		Description string
		Hint        any `yaml:"argument-hint"` // people leave [brackets] unquoted
	}
	if head, rest, ok := strings.Cut(body, "\n---"); ok && strings.HasPrefix(head, "---") {
		_ = yaml.Unmarshal([]byte(head), &front) // the template works without them
		body = strings.TrimSpace(rest)
	}
	if err == nil && body == "" {
		err = fmt.Errorf("%s is empty", file.Path)
	}
	command := Command{Name: name, Description: history.Brief(cmp.Or(front.Description, body))}
	if front.Hint != nil {
		command.Hint = history.Brief(fmt.Sprint(front.Hint))
	}
	command.expand = func(_ context.Context, args string, q *Queued) error {
		q.expanded = fill(body, args)
		return err
	}
	return command
}

// fill replaces $ARGUMENTS, and $1 to $9 by words or "quoted phrases". With neither, the arguments go at the end.
func fill(body, args string) string {
	placeholder := regexp.MustCompile(`\$ARGUMENTS|\$[1-9]\b`)
	if !placeholder.MatchString(body) {
		return strings.TrimSpace(body + "\n\n" + args)
	}
	words := regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`).FindAllStringSubmatch(args, 9)
	return placeholder.ReplaceAllStringFunc(body, func(match string) string {
		if match == "$ARGUMENTS" {
			return args
		} else if i := int(match[1] - '1'); i < len(words) {
			return cmp.Or(words[i][1:]...)
		}
		return ""
	})
}
