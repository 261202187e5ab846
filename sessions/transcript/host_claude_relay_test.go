package transcript

import "testing"

func TestClaudeSubagentEditsAreReadWhereTheyAreTheOnlyCopy(t *testing.T) {
	relay := func(agent string, block object) string {
		message := object{"message": object{"content": []object{block}}}
		return line(object{"type": "progress", "data": object{"type": "agent_progress", "agentId": agent, "message": message}})
	}
	use := func(agent, tool, file string) string {
		return relay(agent, object{"type": "tool_use", "id": file, "name": tool, "input": object{"file_path": file, "content": "x"}}) +
			relay(agent, object{"type": "tool_result", "tool_use_id": file, "content": "denied", "is_error": true})
	}
	h, got := newHome(t), &collector{}
	h.write(claudeFile, claudeUser("begin"), use("lost", "Read", "read.go"), use("lost", "Write", "lost.go"), use("kept", "Write", "kept.go"))
	sources, _ := h.sources()
	h.write(".claude/projects/p/s/subagents/agent-kept.jsonl", claudeUser("task"))
	h.check(got.readOn(t, sources[0]))
	if m := got.messages; len(m) != 3 || describeRefs(m[1].Refs) != `written /w/lost.go +"x"` || !m[2].Failed {
		t.Errorf("messages: %+v", m)
	}
}
