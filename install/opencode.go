package install

import (
	"maps"
	"slices"

	"smol/mcp/workflow"
)

type object = map[string]any

// opencodeFields are an agent's own settings in opencode. It hands any other to the model's provider.
var opencodeFields = []string{"temperature", "top_p", "color", "steps"}

// opencodeConfig is the workflow as opencode's agents and commands, for the
// plugin to lay under the user's own. Its permissions only ever deny.
func opencodeConfig(root string) object {
	roles, problem := workflow.ProjectRoles(root)
	agents, commands := object{"plan": object{"hidden": true}}, object{}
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
		denied[name+"_"+tool] = "deny"
	}
	if r.ReadOnly {
		denied["edit"], denied["bash"] = "deny", "deny"
		denied["task"] = object{"coder": "deny", "mapper": "deny", "general": "deny"}
	}
	options := object{}
	agent := object{"description": r.Description, "prompt": r.Prompt, "mode": "primary", "permission": denied, "options": options}
	if !r.Primary {
		agent["mode"], denied["task"] = "subagent", "deny"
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
