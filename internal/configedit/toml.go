package configedit

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax sets plain values and lists of them, under keys that need no quotes.
type tomlSyntax struct{}

func (tomlSyntax) decode(text string) (map[string]any, error) {
	data := map[string]any{}
	err := toml.Unmarshal([]byte(text), &data)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := at.Position()
		err = fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(at.Error(), "toml: "))
	}
	return data, err
}

func (tomlSyntax) advice(key string) string {
	return fmt.Sprintf("write each entry as a [%s.NAME] table, or as a [[%[1]s]] table if they form a list", key)
}

// A statement is a table's header or an assignment.
type statement struct {
	path       []string // in full, with the index after a [[list]] of tables
	isHeader   bool
	depth      int // how much of an assignment's path its header gives
	start, end int // of an assignment without its comment, or of a header's last key
}

func (s statement) isUnder(path []string) bool {
	return len(s.path) >= len(path) && slices.Equal(s.path[:len(path)], path)
}

func tomlStatements(text string) (all []statement) {
	var parser unstable.Parser
	var table []string
	lengths := map[string]int{} // of each list of tables
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		expression := parser.Expression()
		s := statement{isHeader: expression.Kind != unstable.KeyValue, depth: len(table)}
		if !s.isHeader {
			s.path = slices.Clone(table)
		}
		place := expression.Raw
		for key := expression.Key(); key.Next(); {
			s.path = append(s.path, string(key.Node().Data))
			if !s.isHeader {
				continue
			}
			place = key.Node().Raw
			name := JSON(s.path)
			if expression.Kind == unstable.ArrayTable && key.IsLast() {
				lengths[name]++
			}
			if lengths[name] > 0 {
				s.path = append(s.path, strconv.Itoa(lengths[name]-1))
			}
		}
		if s.isHeader {
			table = s.path
		}
		s.start = int(place.Offset)
		s.end = s.start + int(place.Length)
		all = append(all, s)
	}
	return all
}

// set replaces the assignment to path, or adds one after the last of its table, or adds the table.
func (tomlSyntax) set(s source, value any, path []string) string {
	table := path[:len(path)-1]
	assignment := func(depth int) string { return strings.Join(path[depth:], ".") + " = " + inline(value) }
	var after *statement
	for _, old := range tomlStatements(s.text) {
		switch {
		case old.isHeader && slices.Equal(old.path, table):
			old.depth = len(table)
			after = &old
		case old.isHeader:
		case slices.Equal(old.path, path):
			indent := s.text[s.lineStart(old.start):old.start]
			return s.replace(old.start, old.end, commentsIn(s.text[old.start:old.end], indent)+assignment(old.depth))
		case old.depth <= len(table) && len(old.path) > len(table) && old.isUnder(table):
			after = &old
		}
	}
	if after == nil {
		return addTable(s, "["+strings.Join(table, ".")+"]\n"+assignment(len(table))+"\n")
	}
	indent := ""
	if !after.isHeader {
		indent = s.text[s.lineStart(after.start):after.start]
	}
	at := s.lineEnd(after.end)
	return s.replace(at, at, indent+assignment(after.depth)+"\n")
}

// tomlStringOrComment matches strings too, so that a # inside one is passed over.
var tomlStringOrComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\(?s:.))*"|'[^']*'|#[^\r\n]*`)
})

// commentsIn returns the comments inside an assignment's list, as lines to stand above it.
func commentsIn(assignment, indent string) (lines string) {
	for _, token := range tomlStringOrComment().FindAllString(assignment, -1) {
		if token[0] == '#' {
			lines += token + "\n" + indent
		}
	}
	return lines
}

func (t tomlSyntax) append(s source, table map[string]any, path []string) string {
	// An assignment such as hooks = [] would forbid a [[hooks]] table. If it has items, the edit is refused.
	isAssigned := func(old statement) bool { return slices.Equal(old.path, path) }
	if slices.ContainsFunc(tomlStatements(s.text), isAssigned) {
		s.text = t.remove(s, path)
	}
	lines := "[[" + strings.Join(path, ".") + "]]\n"
	for _, key := range slices.Sorted(maps.Keys(table)) {
		lines += key + " = " + inline(table[key]) + "\n"
	}
	return addTable(s, lines)
}

func addTable(s source, lines string) string {
	if s.text != "" {
		lines = "\n" + lines
	}
	return s.replace(len(s.text), len(s.text), lines)
}

func (tomlSyntax) remove(s source, path []string) string {
	for _, old := range slices.Backward(tomlStatements(s.text)) {
		if !old.isUnder(path) {
			continue
		}
		start := s.lineStart(old.start)
		if old.isHeader && strings.HasSuffix("\n"+s.text[:start], "\n"+s.newline) {
			start -= len(s.newline) // the blank line that addTable put before it
		}
		s.text = s.replace(start, s.lineEnd(old.end), "")
	}
	return s.text
}
