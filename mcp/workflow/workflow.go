// Package workflow holds the plan, build and review workflow: six roles and seven
// commands, written once as Markdown and worded here for whatever a host can do.
package workflow

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"smol/internal/markdown"
	"smol/internal/notice"
	"smol/internal/text"
)

//go:embed roles commands
var files embed.FS

// NoPrompts is the variable that tells the server that its host has the commands already.
const NoPrompts = "SMOL_NO_PROMPTS"

var roleNames = []string{"conductor", "planner", "coder", "reviewer", "mapper", "scout"}

// Role is a part that a model plays.
type Role struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Prompt      string `json:"prompt"`
	// Primary roles talk to the user and may delegate; the others are subagents.
	Primary bool `json:"primary"`
	// ReadOnly roles get no tool that edits files and no shell, which could.
	ReadOnly bool `json:"readOnly" yaml:"readOnly"`
	// Tools are those of smol's own tools that the role may call.
	Tools []string `json:"tools"`

	// From the project's smol.json. An empty Model means the user's own.
	Model   string         `json:"model"`
	Variant string         `json:"variant"`
	Options map[string]any `json:"options,omitempty"`
}

// Command is a slash command.
type Command struct {
	Name        string
	Description string
	Hint        string   // what to type after it
	Role        string   // who carries it out
	Uses        []string // the other roles that it calls on
	body        string
}

// Roles are the six roles, the everyday one first, with no project's settings.
func Roles() []Role {
	var roles []Role
	for _, name := range roleNames {
		roles = append(roles, role(name))
	}
	return roles
}

// Commands are the seven commands.
func Commands() []Command {
	var commands []Command
	for _, name := range []string{"smol-plan", "smol-build", "smol-fast", "smol-review", "smol-auto", "smol-map", "smol-learn"} {
		c := Command{Name: name}
		c.body = read("commands/"+name, &c)
		commands = append(commands, c)
	}
	return commands
}

func role(name string) Role {
	r := Role{Name: name}
	r.Prompt = read("roles/"+name, &r)
	return r
}

// Withheld are those of smol's tools that the role may not call.
func (r Role) Withheld() []string {
	return slices.DeleteFunc(role("conductor").Tools, func(tool string) bool { return slices.Contains(r.Tools, tool) })
}

// read decodes an embedded file's front matter into v and returns its body.
func read(name string, v any) string {
	data, err := files.ReadFile(name + ".md")
	front, body, unclosed := markdown.SplitFrontMatter(text.LF(string(data))) // git may check out with CRLF
	if err := errors.Join(err, unclosed, yaml.Unmarshal([]byte(front), v)); err != nil {
		panic(fmt.Sprintf("embedded %s: %v", name, err))
	}
	return strings.TrimSpace(body)
}

// KnownRoles says which roles a host already knows. A command's text carries the rest.
type KnownRoles int

const (
	// Solo is a host that knows no role.
	Solo KnownRoles = iota
	// Subagents is a host that has each role that is not primary as the subagent smol-NAME.
	Subagents
	// Agents is a host that has every role, and runs a command as its role.
	Agents
)

// Text is the message that starts the command. request is what the user typed,
// or the host's placeholder for it.
func (c Command) Text(known KnownRoles, request string) string {
	parts := []string{notice.Command + strings.TrimPrefix(c.Name, "smol-"), c.body}
	if known == Solo && len(c.Uses) > 0 {
		parts = append(parts, "Start as the "+c.Role+". Give a subagent its role's text with its brief; "+
			"if you have no subagents, play the roles yourself, in turn.")
	}
	for _, name := range append([]string{c.Role}, c.Uses...) {
		switch r := role(name); {
		case known == Agents && (name == c.Role || !r.Primary): // the host gives this role its text
		case known == Subagents && name == c.Role && !r.Primary:
			parts = append(parts, "Hand this to the `smol-"+name+"` subagent, "+
				"with what it needs from this conversation, and check its report.")
		case known == Subagents && !r.Primary:
			parts = append(parts, "For a "+name+", use the `smol-"+name+"` subagent.")
		default:
			parts = append(parts, "<role name=\""+name+"\">\n"+r.Prompt+"\n</role>")
		}
	}
	parts = append(parts, notice.Request+" "+request)
	return strings.Join(parts, "\n\n")
}
