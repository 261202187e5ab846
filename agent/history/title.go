package history

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"smol/internal/text"
)

// Title is how a session is listed: by its first prompt.
func (b Branch) Title() string {
	for _, e := range b {
		if input := e.Input(); input != "" {
			return Brief(input)
		}
	}
	return ""
}

func forkTitle(first, latest string) string {
	title := text.Clip(Brief(first), 40) + " (fork)"
	if latest != first {
		title += " → " + Brief(latest)
	}
	return title
}

// Brief is the start of a text, in one line.
func Brief(s string) string { return text.Clip(text.OneLine(text.Clip(s, 1000)), 160) }

// Args are a call's arguments.
func (b Block) Args() map[string]any {
	args := map[string]any{}
	_ = json.Unmarshal(b.Arguments, &args) // what is no object counts as none
	return args
}

// titleArguments are the arguments that say most about a call, in the order in which they read well.
var titleArguments = []string{"role", "action", "command", "path", "name", "topic", "query", "entry", "prompt"}

// Title puts a call's arguments in one line.
func (b Block) Title() string { return CallTitle(b.Args()) }

// CallTitle puts arguments in one line.
func CallTitle(args map[string]any) string {
	var parts []string
	for _, name := range titleArguments {
		if value, _ := args[name].(string); value != "" {
			parts = append(parts, value)
		}
	}
	if content, _ := args["content"].(string); args["action"] != nil && len(parts) == 1 {
		parts = append(parts, content)
	}
	if len(parts) == 0 {
		for _, name := range slices.Sorted(maps.Keys(args)) {
			parts = append(parts, fmt.Sprintf("%s=%v", name, args[name]))
		}
	}
	return Brief(strings.Join(parts, " "))
}
