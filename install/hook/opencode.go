package hook

import (
	"maps"
	"slices"

	"smol/mcp/workflow"
)

type object = map[string]any

// configEvent is how the plugin for opencode and Kilo asks for the workflow.
const configEvent = "Config"

// opencodeFields are an agent's own settings. opencode hands any other to the model's provider.
var opencodeFields = []string{"temperature", "top_p", "color", "steps"}

// opencodeConfig is the workflow as opencode's agents and commands, for the
// plugin to lay under the user's own. Its permissions only ever deny.
func opencodeConfig(source Source) object {
	project, _ := source.Project() // Outside a project, the root is empty.
	roles, problem := workflow.ProjectRoles(project.Root)
	agents := object{"plan": object{"hidden": true}}
	commands := object{}
	for _, r := range roles {
		agents[r.Name] = opencodeAgent(r)
	}
	for _, c := range workflow.Commands() {
		commands[c.Name] = object{"description": c.Description, "agent": c.Role, "template": c.Text(workflow.Agents, "$ARGUMENTS")}
	}
	config := object{"agent": agents, "command": commands}
	if problem != nil {
		config["warning"] = problem.Error()
	}
	return config
}

func opencodeAgent(r workflow.Role) object {
	denied := object{}
	for _, tool := range r.Withheld() {
		denied["smol_"+tool] = "deny"
	}
	if r.ReadOnly {
		denied["edit"] = "deny"
		denied["bash"] = "deny"
		denied["task"] = object{"coder": "deny", "mapper": "deny", "general": "deny"}
	}
	options := object{}
	agent := object{"description": r.Description, "prompt": r.Prompt, "mode": "primary", "permission": denied, "options": options}
	if !r.Primary {
		agent["mode"] = "subagent"
		denied["task"] = "deny"
	}
	for key, value := range (object{"model": r.Model, "variant": r.Variant}) {
		if value != "" {
			agent[key] = value
		}
	}
	for key, value := range r.Options {
		if nested, ok := value.(object); ok && key == "options" {
			maps.Copy(options, nested)
		} else if slices.Contains(opencodeFields, key) {
			agent[key] = value
		} else {
			options[key] = value
		}
	}
	return agent
}
