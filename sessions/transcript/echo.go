package transcript

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"smol/internal/text"
)

const sessionSearch = "session_search"

// An ownCall is a call to smol whose reply is still to come. That reply must be left out, or every
// search would find the echo of the searches before it.
type ownCall struct {
	ID    string `json:"id"`
	Query string `json:"query,omitempty"` // the Fingerprint of what a search asked
}

// maxWaiting forgets calls that were never answered.
const maxWaiting = 32

// Fingerprint stands for a query without keeping its text.
func Fingerprint(query string) string {
	return text.Digest(16, strings.TrimSpace(query))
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

// expect notes a call that goes to smol, and returns which of smol's tools it uses, if any. text is the call's description.
func (r *reader) expect(id, name string, arguments gjson.Result, text string) string {
	tool, query := r.calledTool(name, arguments, text)
	if tool == "" {
		return ""
	}
	waiting := ownCall{ID: id}
	if tool == sessionSearch {
		waiting.Query = Fingerprint(query)
	}
	r.Waiting = append(r.Waiting[max(0, len(r.Waiting)-maxWaiting):], waiting)
	return tool
}

// answered reports whether id is a call to smol, which then waits no longer.
func (r *reader) answered(id string) bool {
	before := len(r.Waiting)
	r.Waiting = slices.DeleteFunc(r.Waiting, func(call ownCall) bool { return call.ID == id })
	return len(r.Waiting) < before
}

var (
	// scriptPattern finds a call of one of smol's tools, and its query, in the JavaScript that some hosts have the model write.
	scriptPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\btools(?:\.|\[["'])([\w.]*(?:smol[\w.]*|session_search))["'\]]*\(` +
			`(?:[^()]*?\bquery["']?\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'))?`)
	})
	// recallPattern matches a call that reads the archive through smol's command line or its resources.
	recallPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\S+ (?:\S*/)?smol (?:sessions (?:search|show|list|blame|patterns)|context|call session_search)\b` +
			`[^;&\n]*(?:\n[a-z_]+: .*)*$|\buri: smol://`)
	})
)

// calledTool returns which of smol's tools a call reaches: directly, from a script or through a shell.
func (r *reader) calledTool(name string, arguments gjson.Result, text string) (tool, query string) {
	if tool := ownTool(name, r.source.Store.Host.bareTools); tool != "" {
		return tool, arguments.Get("query").String()
	}
	if script := argument(arguments, "code @this").Str; strings.Contains(script, "tools") {
		found := scriptPattern().FindStringSubmatch(script)
		if found == nil {
			return "", ""
		}
		doubleQuoted, singleQuoted := found[2], found[3]
		return ownTool(found[1], false), gjson.Parse(`"`+doubleQuoted+`"`).Str + singleQuoted
	}
	const headSize = 200
	if head := text[:min(len(text), headSize)]; strings.Contains(head, "smol") && recallPattern().MatchString(head) {
		return sessionSearch, ""
	}
	return "", ""
}

// ownTool returns which of smol's tools a host's name for a tool means, if any. Two of the names
// are common, so they count only beside the server's name, or in hosts that call smol's tools bare.
func ownTool(name string, bare bool) string {
	for _, tool := range []string{sessionSearch, "skill_manage", "smol_codemap", "smol_wiki", "smol_plan"} {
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
