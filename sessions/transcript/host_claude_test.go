package transcript

import (
	"slices"
	"testing"
)

const claudeFile = ".claude/projects/p/s.jsonl"

func claudeUser(content any) string {
	return line(object{"type": "user", "cwd": "/w", "message": object{"content": content}})
}

func claudeAnswer(text string) string {
	return line(object{"type": "assistant", "uuid": text, "message": object{"content": []object{{"type": "text", "text": text}}}})
}

func claudeQueue(operation, content string) string {
	return line(object{"type": "queue-operation", "operation": operation, "content": content})
}

func TestClaudePromptsTypedInMidTurnAreReadOnce(t *testing.T) {
	attached := line(object{"type": "attachment", "attachment": object{"type": "queued_command", "prompt": "attached",
		"commandMode": "prompt"}})
	records := []string{
		claudeQueue("enqueue", "begin"), claudeQueue("dequeue", ""), claudeUser("begin"),
		claudeQueue("enqueue", "<agent-notification>done</agent-notification>"),
		claudeQueue("enqueue", "only here"), claudeAnswer("one"), claudeQueue("remove", ""), claudeQueue("remove", ""),
		claudeQueue("enqueue", "draft"), claudeQueue("popAll", "draft"),
		claudeQueue("enqueue", "attached"), claudeQueue("remove", ""), attached,
		claudeQueue("enqueue", "/model"), claudeQueue("remove", ""),
		claudeQueue("enqueue", "waits"), claudeAnswer("two"), claudeQueue("dequeue", ""), claudeUser("waits"),
		claudeUser("only here"),
	}
	h, got := newHome(t), &collector{}
	for i := range records {
		h.write(claudeFile, records[:i+1]...)
		sources, _ := h.sources()
		h.check(got.readOn(t, sources[0]))
	}
	got.tells(t, "user: begin", "assistant: one", "user: only here", "user: attached", "assistant: two", "user: waits", "user: only here")
	if got.Skipped["prompt taken back before it was sent"] != 1 {
		t.Errorf("skipped %v", got.Skipped)
	}
}

func TestOnlyTypedWordsAreClaudePrompts(t *testing.T) {
	refusal := "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse tabs"
	h := newHome(t)
	h.write(claudeFile,
		claudeUser([]object{{"type": "text", "text": "<ide_selection>lines 1 to 2</ide_selection>"}, {"type": "text", "text": "why?"}}),
		claudeUser("<system_instruction>\nYou work inside an app.\n</system_instruction>\n\nwhat is <ide_selection>x</ide_selection>?"),
		claudeUser("<command-message>review</command-message>\n<command-name>/review</command-name>"),
		claudeUser("<command-name>/context</command-name>\n<command-args></command-args>"),
		claudeUser([]object{{"type": "tool_result", "content": refusal, "is_error": true}, {"type": "text", "text": "Tool loaded."}}),
		line(object{"type": "user", "isSidechain": true, "message": object{"content": "a subagent's task"}}),
		claudeUser("Operation stopped by hook: busy"),
		line(object{"type": "user", "origin": object{"kind": "peer"}, "message": object{"content": "from another agent"}}),
		line(object{"type": "assistant", "message": object{"model": "<synthetic>", "content": "No response requested."}}),
		line(object{"type": "assistant", "isApiErrorMessage": true,
			"message": object{"model": "<synthetic>", "content": "API Error: 529"}}),
	)
	h.only().tells(t, "user: why?", "user: what is <ide_selection>x</ide_selection>?", "user: /review",
		"failed output: The user refused this call.", "user: use tabs", "output: from another agent", "failed output: API Error: 529")
}

func TestAClaudeTitleGoesToTheSessionThatItNames(t *testing.T) {
	summary := func(leaf string) string {
		return line(object{"type": "summary", "summary": "About " + leaf, "leafUuid": leaf})
	}
	h := newHome(t)
	h.write(".claude/projects/p/a.jsonl", claudeAnswer("a"))
	h.write(".claude/projects/p/b.jsonl", summary("a"), summary("gone"), claudeAnswer("b"), summary("a"))
	h.write(".claude/projects/p/c.jsonl", claudeAnswer("c"), summary("c"))
	h.write(".claude/projects/p/d.jsonl", claudeAnswer("d"), line(object{"type": "custom-title", "customTitle": "Mine"}),
		line(object{"type": "ai-title", "aiTitle": "The model's"}), summary("d"))
	h.write(".claude/projects/p/e.jsonl", claudeAnswer("e"))
	h.write(".claude/projects/p/e/custom-title.json", `{"customTitle": "Beside"}`)
	var titles []string
	for _, transcript := range h.read() {
		titles = append(titles, transcript.Title)
	}
	if !slices.Equal(titles, []string{"About a", "", "About c", "Mine", "Beside"}) {
		t.Errorf("titles: %q", titles)
	}
}

func TestConductorsInstructionsAreDroppedAndTheUsersCommentsKept(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("<system-instruction>\nRename the branch.\n</system-instruction>\n\nfix it"),
		claudeUser("<system-instruction>\nThe user has added a comment.\n\nComment #1: too long\n</system-instruction>\nand this"))
	h.only().tells(t, "user: fix it", "user: and this\n\nComment #1: too long")
}

func TestClaudesOwnHelpersAreNoConversation(t *testing.T) {
	for file, first := range map[string]string{
		"s/subagents/agent-aprompt_suggestion-1": "[SUGGESTION MODE: Suggest what the user might type next]",
		"s/subagents/agent-acompact-1":           "Summarise the conversation.",
		"agent-1":                                "Warmup",
	} {
		h := newHome(t)
		h.write(".claude/projects/p/"+file+".jsonl", claudeUser(first), claudeAnswer("ready"))
		got := h.only()
		got.tells(t)
		if got.Skipped[hostsOwn] != 1 {
			t.Errorf("%s: skipped %v", file, got.Skipped)
		}
	}
}

func TestNewerClaudeRecords(t *testing.T) {
	link := line(object{"type": "pr-link", "prUrl": "https://example.com/shop/pull/7"})
	h := newHome(t)
	h.write(claudeFile, claudeUser("ask"), line(object{"type": "relocated", "relocatedCwd": "/moved"}), link, link,
		line(object{"type": "worktree-state"}), line(object{"type": "bridge-session"}), line(object{"type": "frame-link"}),
		line(object{"type": "novelty"}), claudeUser("more"))
	got := h.only()
	got.tells(t, "user: ask", "output: Pull request https://example.com/shop/pull/7", "user: more")
	if got.Project != "/moved" || len(got.Skipped) != 1 || got.Skipped["unknown record novelty"] != 1 {
		t.Errorf("project %s, skipped %v", got.Project, got.Skipped)
	}
	if refs := describeRefs(got.messages[1].Refs); refs != "pull request https://example.com/shop/pull/7" {
		t.Errorf("refs: %s", refs)
	}
}
