package transcript

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// An ownCall is a call to smol whose reply is still to come. That reply must be left out, or every
// search would find the searches before it.
type ownCall struct {
	ID    string `json:"id"`
	Query string `json:"query,omitempty"` // the Fingerprint of what a search asked
}

// maxWaiting forgets calls that were never answered.
const maxWaiting = 32

// Fingerprint stands for a query without keeping its text.
func Fingerprint(query string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(query)))
	return hex.EncodeToString(sum[:8])
}

// Asking returns the ids and the query fingerprints of the searches that await their reply.
func (c *Cursor) Asking() (marks []string) {
	for _, call := range c.Waiting {
		if call.Query != "" {
			marks = append(marks, call.ID, call.Query)
		}
	}
	return marks
}

// abandonRecalls notes that the conversation went on, so that no earlier search is still asking.
func (r *reader) abandonRecalls() {
	for i := range r.Waiting {
		r.Waiting[i].Query = ""
	}
}

func (r *reader) call(id, name string, arguments gjson.Result) {
	text := describeCall(name, arguments)
	r.say(r.expect(id, name, arguments, text), text)
}

var editingTools = []string{"edit", "multiedit", "notebookedit", "write", "write_file", "replace", "patch", "apply_patch"}

// expect notes a call if it goes to smol, and returns its kind.
func (r *reader) expect(id, name string, arguments gjson.Result, text string) Kind {
	tool, query := ownTool(name, r.source.Store.Host.bareTools), ""
	switch {
	case tool != "":
		query = arguments.Get("query").String()
	case slices.Contains([]string{"codemode", "exec", "execute"}, name):
		if found := patterns().script.FindStringSubmatch(text); found != nil {
			tool, query = ownTool(found[1], false), gjson.Parse(`"`+found[2]+`"`).Str+found[3]
		}
	case strings.Contains(text[:min(len(text), commandHead)], "smol"):
		if patterns().echo.MatchString(text[:min(len(text), commandHead)]) {
			tool = "session_search"
		}
	}
	if tool == "" && slices.Contains(editingTools, strings.ToLower(name)) {
		return Edit
	} else if tool == "" {
		return Call
	}
	waiting, kind := ownCall{ID: strings.Clone(id)}, Call
	if tool == "session_search" {
		waiting.Query, kind = Fingerprint(query), Recall
	}
	r.Waiting = append(r.Waiting[max(0, len(r.Waiting)-maxWaiting):], waiting)
	return kind
}

// result adds a tool's output, unless it is smol's.
func (r *reader) result(id, text string, failed bool) {
	if !r.answered(id) {
		r.add(Message{Kind: Output, Text: text, Failed: failed})
	}
}

// answered reports whether id is a call to smol, which then waits no longer.
func (r *reader) answered(id string) bool {
	before := len(r.Waiting)
	r.Waiting = slices.DeleteFunc(r.Waiting, func(call ownCall) bool { return call.ID == id })
	return len(r.Waiting) < before
}

// ownTool returns which of smol's tools a host's name for a tool means, if any. Two of the names
// are common, so they count only beside the server's name, or in hosts that call smol's tools bare.
func ownTool(name string, bare bool) string {
	for _, tool := range []string{"session_search", "skill_manage", "smol_codemap", "smol_wiki", "smol_plan"} {
		if strings.HasSuffix(name, tool) {
			return tool
		}
	}
	for _, tool := range []string{"memory", "web_search"} {
		if server, ok := strings.CutSuffix(name, tool); ok && (bare && server == "" || strings.Contains(server, "smol")) {
			return tool
		}
	}
	return ""
}

// commandHead is how much of a call is searched for a smol command.
const commandHead = 200

var patterns = sync.OnceValue(func() (p struct{ script, echo, exit *regexp.Regexp }) {
	p.script = regexp.MustCompile(`\btools(?:\.|\[["'])([\w.]*(?:smol[\w.]*|session_search))["'\]]*\(` +
		`(?:[^()]*?\bquery["']?\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'))?`)
	p.echo = regexp.MustCompile(`^\S+ (?:\S*/)?smol (?:sessions (?:search|show|list)|context|call session_search)\b[^;&\n]*(?:\n[a-z_]+: .*)*$|\buri: smol://`)
	p.exit = regexp.MustCompile(`(?m)^(?:Exit [Cc]ode:|Process exited with code) -?[1-9]`)
	return p
})

// reportsFailure reads the exit code that a host put at the head or the foot of a command's output.
func reportsFailure(output string) bool {
	const edge = 160
	return patterns().exit.MatchString(output[:min(len(output), edge)]) || patterns().exit.MatchString(output[max(0, len(output)-edge):])
}
