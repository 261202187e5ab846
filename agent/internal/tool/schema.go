package tool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cast"
)

// Param is an argument of a tool.
type Param struct {
	Name, Type, Description string // Type is string, integer, number or boolean
	Required                bool
}

// Params returns the JSON schema of a tool with these arguments.
func Params(params ...Param) map[string]any {
	properties := map[string]any{}
	required := []string{}
	for _, p := range params {
		property := map[string]any{"type": p.Type}
		if p.Description != "" {
			property["description"] = p.Description
		}
		properties[p.Name] = property
		if p.Required {
			required = append(required, p.Name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

// Check holds a call to the schema of one of the agent's own tools; a server checks its own.
// A misspelt argument must not pass for an empty value, which could empty a file.
func (t Tool) Check(call *Call) error {
	if t.Origin != Agent || t.Schema == nil {
		return nil
	}
	properties := cast.ToStringMap(t.Schema["properties"])
	for _, name := range slices.Sorted(maps.Keys(call.Args)) {
		if properties[name] == nil {
			known := strings.Join(slices.Sorted(maps.Keys(properties)), ", ")
			return fmt.Errorf("%s has no argument %q; it takes %s", t.Name, name, known)
		}
		wanted := cast.ToStringMap(properties[name])["type"]
		if !hasType(call.Args[name], wanted) {
			return fmt.Errorf("%s must be of the type %v", name, wanted)
		}
	}
	for _, name := range cast.ToStringSlice(t.Schema["required"]) {
		if call.Args[name] == nil {
			return fmt.Errorf("%s needs the argument %q", t.Name, name)
		}
	}
	return nil
}

func hasType(value, wanted any) bool {
	var err error
	switch wanted {
	case "string":
		_, err = cast.ToStringE(value)
	case "integer", "number":
		_, err = cast.ToFloat64E(cmp.Or(value, 0))
	}
	return err == nil
}
