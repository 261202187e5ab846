package transcript

import "testing"

const (
	codexID   = "01a2d536-b9c0-76a1-a025-2b640b67113d"
	codexFile = ".codex/sessions/2027/01/02/rollout-" + codexID + ".jsonl"
)

func codexRecord(kind string, payload object) string {
	return line(object{"type": kind, "payload": payload})
}

func codexItem(item object) string {
	return codexRecord("event_msg", object{"type": "item_completed", "item": item})
}

func codexUser(text string) string {
	return codexRecord("response_item", object{"type": "message", "role": "user", "content": []object{{"text": text}}})
}

func TestCodexApprovalReviewerIsNoSession(t *testing.T) {
	h := newHome(t)
	h.write(codexFile, codexRecord("session_meta", object{"id": "g", "source": object{"subagent": object{"other": "guardian"}}}),
		codexUser("The following is the history whose request you are assessing"))
	h.only().tells(t)
}

func TestOlderCodexRollout(t *testing.T) {
	const inEditor = "# Context from my IDE setup:\n\n## Active file: a.go\n\n## My request for Codex:\nfix it\n"
	const patch = "*** Begin Patch\n*** Add File: a.go\n+package a\n*** End Patch"
	h := newHome(t)
	h.write(".codex/session_index.jsonl", line(object{"id": codexID, "thread_name": "Old"}),
		line(object{"id": codexID, "thread_name": "New"}))
	h.write(codexFile, codexRecord("session_meta", object{"id": codexID, "cwd": "/w"}),
		codexUser(inEditor), codexRecord("event_msg", object{"type": "user_message", "message": inEditor}),
		codexUser(`<hook_prompt hook_run_id="1">go on</hook_prompt>`),
		codexUser("<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\n</result>\n</user_shell_command>"),
		codexRecord("response_item", object{"type": "custom_tool_call", "name": "apply_patch", "call_id": "1", "input": patch}),
		codexRecord("response_item", object{"type": "custom_tool_call_output", "call_id": "1", "output": "patch rejected by user"}))
	got := h.only()
	got.tells(t, "user: fix it", "call: shell make", "failed output: Exit code: 2", "edit: apply_patch "+patch,
		"failed output: patch rejected by user")
	if refs := describeRefs(got.messages[3].Refs); got.Title != "New" || refs != `written /w/a.go +"package a\n"` {
		t.Errorf("title %q, refs %s", got.Title, refs)
	}
}

func TestNewerCodexItems(t *testing.T) {
	change := object{"type": "update", "unified_diff": "@@ -1 +1 @@\n-old\n+new\n", "move_path": "/w/b.go"}
	h := newHome(t)
	h.write(codexFile, codexItem(object{"type": "Extension", "kind": "web.search", "query": "rounding"}),
		codexItem(object{"type": "Extension", "kind": "clock.sleep"}), codexItem(object{"type": "HookPrompt"}),
		codexItem(object{"type": "FileChange", "id": "1", "status": "declined", "changes": object{"/w/a.go": change}}))
	got := h.only()
	got.tells(t, "call: web_search rounding", "edit: apply_patch /w/a.go\n@@ -1 +1 @@\n-old\n+new",
		"failed output: Failed without output.")
	if refs := describeRefs(got.messages[1].Refs); got.Skipped != nil ||
		refs != `moved /w/b.go -"/w/a.go"; written /w/b.go +"new\n" -"old\n"` {
		t.Errorf("skipped %v, refs %s", got.Skipped, refs)
	}
}
