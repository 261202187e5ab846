package transcript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// relayed reads a subagent's edits and commits from the progress records in which Claude Code 2.1 repeats
// its calls. Those are the only copy when a transcript has travelled without its subagents' files.
func (c *claudeReader) relayed(record gjson.Result) {
	if len(c.Relayed) == 0 && !strings.Contains(record.Raw, `"tool_use"`) {
		return
	}
	data := record.Get("data")
	message := data.Get("message")
	if !message.IsObject() {
		return
	}
	for _, block := range message.Get("message.content").ForEach {
		switch block.Get("type").Str {
		case "tool_use":
			name, arguments := block.Get("name").Str, block.Get("input")
			if !c.changesProject(name, arguments) || c.hasOwnFile(data.Get("agentId").Str) {
				continue
			}
			const maxWaiting = 32
			id := block.Get("id").Str
			c.Relayed = append(c.Relayed[max(0, len(c.Relayed)-maxWaiting):], callSum(id))
			c.at(record.Get("timestamp").Str)
			c.call(id, name, arguments)
		case "tool_result":
			result := parseToolResult(block)
			if i := slices.Index(c.Relayed, callSum(result.id)); i >= 0 {
				c.Relayed = slices.Delete(c.Relayed, i, i+1)
				c.toolResult(result)
			}
		}
	}
}

// changesProject reports whether a call writes, moves or deletes a file, or commits.
func (c *claudeReader) changesProject(name string, arguments gjson.Result) bool {
	refs := c.format.tools[strings.ToLower(name)].refs(arguments, c.workingFolder())
	return slices.ContainsFunc(refs, func(ref Ref) bool { return ref.Kind != Command || strings.Contains(ref.Value, "git commit") })
}

func (c *claudeReader) hasOwnFile(agent string) bool {
	name := filepath.Base("agent-" + agent + ".jsonl")
	for _, folder := range []string{filepath.Join(c.sessionFolder, "subagents"), filepath.Dir(c.sessionFolder)} {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return true
		}
	}
	return false
}
