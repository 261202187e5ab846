package transcript

import (
	"path/filepath"
	"strings"
	"testing"

	"smol/fixtures/recorded"
	"smol/internal/host"
)

func TestCursorFollowsEachKindOfChange(t *testing.T) {
	h := newHome(t, "cursor-composed")
	execute := func(statements string) {
		h.check(recorded.Execute(filepath.Join(host.CursorFolder.Path(h.env), "globalStorage", "state.vscdb"), statements))
	}
	var got collector
	var stamp string
	for _, c := range []struct{ change, ending string }{
		{`SELECT 1`, "assistant: It truncated. It rounds now.\n"},
		{`UPDATE cursorDiskKV SET value = json_set(value, '$.text', 'In place.') WHERE key = 'bubbleId:chat-1:b1'`, "assistant: In place.\n"},
		{`INSERT INTO cursorDiskKV VALUES ('bubbleId:chat-1:b1', '{"type":2,"text":"Replaced."}')`, "old.py\nassistant: Replaced.\n"},
		// An undo, in place, and then so much other work that the chat has none of the last rows.
		{`UPDATE cursorDiskKV SET value = json_remove(value, '$.fullConversationHeadersOnly[#-1]') WHERE key = 'composerData:chat-1';
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100)
			INSERT INTO cursorDiskKV SELECT 'agentKv:' || i, '' FROM n`, "edit: delete_file old.py\n"},
		{`UPDATE cursorDiskKV SET value = json_remove(value, '$.fullConversationHeadersOnly[#-1]', '$.fullConversationHeadersOnly[#-1]')
			WHERE key = 'composerData:chat-1'`, "query: numbat\n"},
	} {
		execute(c.change)
		sources, _ := h.sources()
		for _, source := range sources {
			if strings.HasSuffix(source.Name, "#chat-1") && source.Stamp != stamp {
				stamp = source.Stamp
				h.check(got.readOn(t, source))
			}
			source.Store.Close()
		}
		if !strings.HasSuffix(got.story(), c.ending) || strings.Count(got.story(), "user: ") != 1 {
			t.Errorf("after %s:\n%s", c.change, got.story())
		}
	}
}

func TestAnEditorChatWithoutAProjectHasThatOfItsTranscript(t *testing.T) {
	h := newHome(t, "cursor-composed")
	h.write(".cursor/projects/home-dev-shop/.workspace-trusted", `{"workspacePath":"/work/shop"}`)
	database := filepath.Join(host.CursorFolder.Path(h.env), "globalStorage", "state.vscdb")
	h.check(recorded.Execute(database, `UPDATE cursorDiskKV SET value = json_remove(value, '$.workspaceIdentifier')
		WHERE key = 'composerData:chat-1'`))
	projects := map[string]string{}
	for _, got := range h.read() {
		projects[got.ID] = got.Project
	}
	if projects["chat-1-editor"] != "/work/shop" || projects["chat-2-editor"] != "/work/shop" {
		t.Errorf("projects %v", projects)
	}
}

func TestACursorTranscriptIsReadWhereNoDatabaseHasItsChat(t *testing.T) {
	h := newHome(t)
	h.write("my-work/shop.web/price.py")
	folder := ".cursor/projects/" + slug(h.path("my-work/shop.web")) + "/agent-transcripts/a/"
	message := func(role string, content ...object) string {
		return line(object{"role": role, "message": object{"content": content}})
	}
	h.write(folder+"a.jsonl",
		message("user", object{"type": "text", "text": "<timestamp>Monday</timestamp>\n<user_query>\nrun it\n</user_query>"}),
		message("assistant", object{"type": "text", "text": "Running.\n\n[REDACTED]"},
			object{"type": "tool_use", "name": "Shell", "input": object{"command": "make"}}),
		line(object{"type": "turn_ended", "status": "error", "error": "quota"}))
	h.write(folder+"subagents/b.jsonl", message("user", object{"type": "text", "text": "count"}))
	all := h.read()
	all[0].tells(t, "user: run it", "assistant: Running.", "call: Shell make", "failed output: quota")
	if !strings.EqualFold(all[0].Project, h.path("my-work/shop.web")) || all[1].Parent != "a" {
		t.Errorf("project %q, parent %q", all[0].Project, all[1].Parent)
	}
}
