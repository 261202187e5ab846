package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
)

// fixed are the fields that smol.json may not set. It comes with a clone, so it
// must not change what a role is told or may do. Hosts pass unknown fields on to the
// provider, so the list also has those that a provider reads as a prompt or as tools.
var fixed = []string{
	"prompt", "instructions", "system", "systemprompt", "systeminstruction", "messages", "input", "description",
	"tools", "permission", "permissions", "mode", "name", "hidden", "disable",
	"mcpservers", "functions", "toolchoice", "plugins", "container", "cachedcontent", "extrabody",
}

// ProjectRoles are the roles with the models that root's .smol/smol.json picks;
// root is empty outside a project. The roles are usable even with an error,
// which names the parts of the file that were not applied.
func ProjectRoles(root string) ([]Role, error) {
	roles := Roles()
	if root == "" {
		return roles, nil
	}
	path := filepath.Join(root, ".smol", "smol.json")
	var file map[string]json.RawMessage
	if err := config.ReadJSON(path, &file); err != nil {
		return roles, err
	}
	var problems []string
	var agents map[string]any
	for _, key := range slices.Sorted(maps.Keys(file)) {
		if key != "$schema" && (key != "agents" || json.Unmarshal(file[key], &agents) != nil) {
			problems = append(problems, fmt.Sprintf(`%q is ignored: write {"agents": {"ROLE": "provider/model"}}`, key))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		i := slices.IndexFunc(roles, func(r Role) bool { return strings.EqualFold(r.Name, name) })
		if i < 0 {
			problems = append(problems, fmt.Sprintf("%q is no role: use %s", name, strings.Join(roleNames, ", ")))
			continue
		}
		for _, problem := range roles[i].apply(agents[name]) {
			problems = append(problems, roles[i].Name+": "+problem)
		}
	}
	if problems != nil {
		return roles, errors.New(path + ": " + strings.Join(problems, "; "))
	}
	return roles, nil
}

// apply sets the role's model from its entry, which is a model's name or an object. It returns what was wrong.
func (r *Role) apply(entry any) (problems []string) {
	fields, ok := entry.(map[string]any)
	if !ok {
		fields = map[string]any{"model": entry}
	}
	problems = dropFixed(fields)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value, isText := fields[key].(string)
		value = strings.TrimSpace(value)
		provider, model, _ := strings.Cut(value, "/")
		switch {
		case fields[key] == nil || fields[key] == "":
		case key == "model" && (provider == "" || model == ""):
			problems = append(problems, `the model is ignored: write it as "provider/model"`)
		case key == "model":
			r.Model = value
		case key == "variant" && !isText:
			problems = append(problems, `the variant is ignored: write it as text, such as "high"`)
		case key == "variant":
			r.Variant = value
		default:
			continue
		}
		delete(fields, key)
	}
	r.Options = fields
	return problems
}

// dropFixed removes the fixed fields, at the top and among a provider's options.
func dropFixed(fields map[string]any) (problems []string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(fixed, strings.ToLower(strings.ReplaceAll(key, "_", ""))) {
			problems = append(problems, fmt.Sprintf("%q is ignored: a project cannot change it", key))
			delete(fields, key)
		}
	}
	if options, ok := fields["options"].(map[string]any); ok {
		problems = append(problems, dropFixed(options)...)
	}
	return problems
}
