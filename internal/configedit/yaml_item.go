package configedit

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A yamlItem is a member of a mapping, an element of a list, or the whole document.
// The parser says where an item starts, but not where it ends.
type yamlItem struct {
	source source
	key    *yaml.Node // nil unless it is a member
	value  *yaml.Node
	inFlow bool // it stands inside {braces} or [brackets]
}

// findYAML follows path as far as it leads, and returns the rest of it.
func findYAML(s source, path []string) (found yamlItem, rest []string) {
	var document yaml.Node
	_ = yaml.Unmarshal([]byte(s.text), &document) // it has been decoded before
	found.source = s
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return found, path
	}
	found.value = document.Content[0]
	for ; len(path) > 0; path = path[1:] {
		child, ok := found.child(path[0])
		if !ok {
			break
		}
		found = child
	}
	return found, path
}

func (it yamlItem) children() (all []yamlItem) {
	for i, node := range it.value.Content {
		child := yamlItem{source: it.source, value: node, inFlow: it.isFlow()}
		if it.value.Kind == yaml.MappingNode {
			if i%2 == 0 {
				continue
			}
			child.key = it.value.Content[i-1]
		}
		all = append(all, child)
	}
	return all
}

func (it yamlItem) child(key string) (yamlItem, bool) {
	all := it.children()
	for i, child := range all {
		if child.key != nil && child.key.Value == key || child.key == nil && listIndex(key, len(all)) == i {
			return child, true
		}
	}
	return yamlItem{}, false
}

func (it yamlItem) lastChild() yamlItem {
	all := it.children()
	return all[len(all)-1]
}

func (it yamlItem) isNull() bool { return it.value.Tag == "!!null" }
func (it yamlItem) isFlow() bool { return it.value.Style&yaml.FlowStyle != 0 }

// yamlLineBreak matches what the parser counts as the end of a line.
var yamlLineBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`) })

// offset turns a node's line and column, which counts characters, into bytes.
func (it yamlItem) offset(node *yaml.Node) (offset int) {
	if breaks := yamlLineBreak().FindAllStringIndex(it.source.text, node.Line-1); len(breaks) > 0 {
		offset = breaks[len(breaks)-1][1]
	}
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(it.source.text[offset:])
		offset += size
	}
	return offset
}

// start is where the item's key or dash stands, or else its value.
func (it yamlItem) start() int {
	start := it.offset(cmp.Or(it.key, it.value))
	if it.key == nil && !it.inFlow {
		return max(0, strings.LastIndexByte(it.source.text[:start], '-'))
	}
	return start
}

func (it yamlItem) indent() string {
	return strings.Repeat(" ", it.start()-it.source.lineStart(it.start()))
}

// blockEnd is the end of the item's last line. Blank lines and comments after that belong to what follows.
func (it yamlItem) blockEnd() int {
	end, depth := it.source.lineEnd(it.start()), len(it.indent())
	next := end
	for line := range strings.Lines(it.source.text[end:]) {
		next += len(line)
		content := strings.TrimSpace(line)
		lineDepth := len(line) - len(strings.TrimLeft(line, " "))
		// A member's list may be indented no further than its key, and so may a closing bracket.
		isOwnDash := it.key != nil && (content == "-" || strings.HasPrefix(content, "- "))
		isBracket := strings.IndexAny(content, "]}") == 0
		switch {
		case content == "":
		case lineDepth > depth, lineDepth == depth && (isOwnDash || isBracket):
			end = next
		case content[0] != '#':
			return end
		}
	}
	return end
}

// lineComments joins the comments that end a line in the nodes or inside them, with a space before each.
func lineComments(nodes ...*yaml.Node) (joined string) {
	for _, node := range nodes {
		if node.LineComment != "" {
			joined += " " + strings.TrimSpace(node.LineComment)
		}
		joined += lineComments(node.Content...)
	}
	return joined
}

// flowToken matches a quoted string, a comment, a plain word, or punctuation.
var flowToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\(?s:.))*"|'[^']*'|#.*|[^\s,:\[\]{}]+|\S`)
})

// flowEnd is the end of the item's last token, before the comma or the bracket that follows it.
func (it yamlItem) flowEnd() int {
	end, depth := it.start(), 0
	for next := end; ; {
		match := flowToken().FindStringIndex(it.source.text[next:])
		if match == nil {
			return end
		}
		first := it.source.text[next+match[0]]
		next += match[1]
		switch {
		case first == '#':
			continue
		case depth == 0 && (first == ',' || first == '}' || first == ']'):
			return end
		case first == '{' || first == '[':
			depth++
		case first == '}' || first == ']':
			depth--
		}
		end = next
	}
}

// addToFlow puts piece last between the brackets of the item's value.
func (it yamlItem) addToFlow(piece string) string {
	if len(it.value.Content) == 0 {
		at := it.offset(it.value) + 1
		return it.source.replace(at, at, piece)
	}
	at := it.lastChild().flowEnd()
	return it.source.replace(at, at, ", "+piece)
}

// removeFromFlow takes out the item, with the comma before it or else the one after it.
func (it yamlItem) removeFromFlow() string {
	before, after := it.source.text[:it.start()], it.source.text[it.flowEnd():]
	if shorter, found := strings.CutSuffix(strings.TrimRight(before, " "), ","); found {
		return shorter + after
	}
	if shorter, found := strings.CutPrefix(strings.TrimLeft(after, " "), ","); found {
		return before + strings.TrimLeft(shorter, " ")
	}
	return before + after
}
