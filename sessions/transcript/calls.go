package transcript

import (
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// call adds a tool call, with the files and commands that it refers to.
func (r *reader) call(id, name string, arguments gjson.Result) {
	tool := r.format.tools[strings.ToLower(name)]
	if tool.relay != (relay{}) {
		name, arguments = tool.relay.unwrap(arguments)
	}
	m := Message{Kind: Call, Call: callSum(id), Text: describeCall(name, arguments), Refs: tool.refs(arguments, r.workingFolder())}
	if r.expect(id, name, arguments, m.Text) == sessionSearch {
		m.Kind = Recall
	} else if tool.edits() {
		m.Kind = Edit
	}
	r.add(m)
}

// edit adds a call whose change the host records apart from its arguments.
func (r *reader) edit(id, name string, change Ref) {
	change.Value = resolve(r.workingFolder(), change.Value)
	text := name + " " + change.Value
	if change.Removed != "" {
		text += "\nremoved: " + strings.TrimRight(change.Removed, "\n") + "\nadded: " + change.Added
	} else {
		text += "\n" + change.Added
	}
	r.add(Message{Kind: Edit, Call: callSum(id), Text: text, Refs: []Ref{change}})
}

// result adds a tool's output, unless it is smol's.
func (r *reader) result(id, text string, failed bool) {
	if r.answered(id) {
		return
	}
	if failed && strings.TrimSpace(text) == "" {
		text = "Failed without output."
	}
	r.add(Message{Kind: Output, Call: callSum(id), Text: text, Failed: failed})
}

// command adds a call for a host that records a command line, and not a tool's arguments.
func (r *reader) command(id, name, line string) {
	m := Message{Kind: Call, Call: callSum(id), Text: name + " " + line, Refs: commandRefs(line, r.workingFolder())}
	if r.expect(id, name, gjson.Result{}, m.Text) == sessionSearch {
		m.Kind = Recall
	}
	r.add(m)
}

func (r *reader) workingFolder() string {
	if r.folder != "" {
		return r.folder
	}
	return r.Project
}

// callSum is a Message's Call for a host's id.
func callSum(id string) uint32 {
	if id == "" {
		return 0
	}
	return max(1, crc32.ChecksumIEEE([]byte(id)))
}

// These arguments need no label, since they are what a call is about. A file's path comes first.
var (
	pathArguments  = []string{"file_path", "filePath", "filepath", "path", "absolutePath", "target_file", "TargetFile"}
	plainArguments = []string{"command", "commands", "cmd", "code", "content", "contents", "CommandLine", "CodeContent"}
)

// maxNesting keeps the cost of describing a call in step with its size.
const maxNesting = 6

// describeCall writes a tool call as a person would read it, with each argument on a line of its own.
func describeCall(name string, arguments gjson.Result) string {
	lines := describeValue(nil, "", arguments, 0)
	return strings.TrimSpace(name + " " + strings.Join(lines, "\n"))
}

// describeOutput writes out a tool's output that is a JSON value, and not text.
func describeOutput(output gjson.Result) string {
	return strings.Join(describeValue(nil, "", output, 0), "\n")
}

func describeValue(lines []string, label string, value gjson.Result, depth int) []string {
	isNested := value.IsObject() || value.IsArray() && value.Get("0").IsObject()
	if isNested && depth < maxNesting {
		for key, inner := range value.ForEach {
			lines = describeValue(lines, key.Str, inner, depth+1)
		}
		return lines
	}
	text := value.String()
	if value.IsArray() && !isNested {
		text = strings.Join(listItems(value), " ")
	}
	switch isPath := slices.Contains(pathArguments, label); {
	case isPath && depth == 1:
		return slices.Insert(lines, 0, text)
	case isPath || label == "" || slices.Contains(plainArguments, label):
		return append(lines, text)
	}
	return append(lines, label+": "+text)
}

func listItems(list gjson.Result) (all []string) {
	for _, word := range list.ForEach {
		all = append(all, word.String())
	}
	return all
}

var exitPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:Exit [Cc]ode:?|Process exited with code) -?[1-9]`)
})

// reportsFailure reads the exit code that a host put at the head or the foot of a command's output.
func reportsFailure(output string) bool {
	const edge = 160
	head, foot := output[:min(len(output), edge)], output[max(0, len(output)-edge):]
	return exitPattern().MatchString(head) || exitPattern().MatchString(foot)
}
