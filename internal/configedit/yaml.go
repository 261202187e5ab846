package configedit

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// yamlSyntax writes new tables as indented lines, except inside {braces} or [brackets].
// It takes keys that need no quotes.
type yamlSyntax struct{}

func (yamlSyntax) decode(text string) (map[string]any, error) {
	var root any
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
	}
	data, isTable := root.(map[string]any)
	if !isTable && root != nil {
		return nil, errors.New("it is not a YAML mapping of names to values")
	}
	return data, nil
}

func (yamlSyntax) advice(key string) string {
	return "write " + key + " as plain indented lines, without anchors"
}

func (yamlSyntax) set(s source, value any, path []string) string {
	found, rest := findYAML(s, path)
	switch {
	case found.value == nil: // the file has nothing but comments
		return s.replace(len(s.text), len(s.text), yamlLines("", path, value))
	case len(rest) == 0 || found.isNull():
		return found.replaceValue(rest, value)
	case found.isFlow():
		return found.addToFlow(rest[0] + ": " + inline(nested(rest[1:], value)))
	case found.value.Kind == yaml.MappingNode:
		last := found.lastChild()
		return s.replace(last.blockEnd(), last.blockEnd(), yamlLines(last.indent(), rest, value))
	}
	return s.text
}

func (y yamlSyntax) append(s source, table map[string]any, path []string) string {
	found, rest := findYAML(s, path)
	switch {
	case len(rest) > 0 || found.isNull():
		return y.set(s, blockList{table}, path)
	case found.isFlow():
		return found.addToFlow(inline(table))
	case found.value.Kind == yaml.SequenceNode:
		last := found.lastChild()
		return s.replace(last.blockEnd(), last.blockEnd(), listItem(last.indent(), table))
	}
	return s.text
}

func (yamlSyntax) remove(s source, path []string) string {
	found, rest := findYAML(s, path)
	switch {
	case len(rest) > 0: // the value comes from an anchor
		return s.text
	case found.inFlow:
		return found.removeFromFlow()
	}
	start, end := s.lineStart(found.start()), found.blockEnd()
	return s.replace(start, end, commentLines(s.text[start:end]))
}

// commentLines returns the lines of text that hold only a comment, each ending in \n.
func commentLines(text string) string {
	var comments strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			comments.WriteString(strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	return comments.String()
}

// replaceValue gives the item a new value: value itself, or tables that hold it under the path rest.
// The comments below its key stay, such as servers that the user has commented out.
func (it yamlItem) replaceValue(rest []string, value any) string {
	s := it.source
	switch {
	case it.key == nil:
		return s.text
	case it.inFlow:
		return s.replace(it.start(), it.flowEnd(), it.key.Value+": "+inline(nested(rest, value)))
	}
	lines := yamlLines(it.indent(), append([]string{it.key.Value}, rest...), value)
	firstLine, moreLines, _ := strings.Cut(strings.TrimPrefix(lines, it.indent()), "\n")
	firstLine += lineComments(it.key, it.value) + "\n"
	below := s.text[s.lineEnd(it.start()):it.blockEnd()]
	return s.replace(it.start(), it.blockEnd(), firstLine+commentLines(below)+moreLines)
}

// A blockList is a list of tables that is written with a dash before each.
type blockList []map[string]any

// yamlLines writes value under path, with a line for each key.
func yamlLines(indent string, path []string, value any) string {
	head := indent + path[0] + ":"
	if len(path) > 1 {
		return head + "\n" + yamlLines(indent+"  ", path[1:], value)
	}
	list, isBlock := value.(blockList)
	if !isBlock {
		return head + " " + inline(value) + "\n"
	}
	lines := head + "\n"
	for _, table := range list {
		lines += listItem(indent+"  ", table)
	}
	return lines
}

func listItem(indent string, table map[string]any) (lines string) {
	lead := indent + "- "
	for _, key := range slices.Sorted(maps.Keys(table)) {
		lines += lead + key + ": " + inline(table[key]) + "\n"
		lead = indent + "  "
	}
	return lines
}

// nested wraps value in a table for each key of path.
func nested(path []string, value any) any {
	for _, key := range slices.Backward(path) {
		value = map[string]any{key: value}
	}
	return value
}
