package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"smol/fixtures/recorded"
	"smol/internal/host"
)

const (
	crushDB = "shop/.crush/crush.db"
	gooseDB = ".local/share/goose/sessions/sessions.db"
)

// The recordings have no compaction, no error of a provider and no command typed by hand. These
// records are in the shapes that each host's source writes.
func TestRecordsThatTheRecordingsLack(t *testing.T) {
	event := func(kind string, data object) string { return line(object{"type": kind, "data": data}) }
	kimi := func(text string, origin object) string {
		return line(object{"type": "context.append_message",
			"message": object{"role": "user", "content": []object{{"text": text}}, "origin": origin}})
	}
	parts := func(text string) object { return object{"parts": []object{{"text": text}}} }
	for _, c := range []struct {
		file          string
		records, want []string
		title         string
	}{
		{file: ".copilot/session-state/old.jsonl", records: []string{
			event("user.message", object{"content": "the skill's text", "source": "skill-pdf"}),
			event("tool.user_requested", object{"toolCallId": "1", "toolName": "bash", "arguments": object{"command": "make"}}),
			event("tool.execution_complete", object{"toolCallId": "1", "success": true,
				"result": object{"content": "<exited with exit code 2>"}}),
			event("session.compaction_complete", object{"summaryContent": "so far"}), event("session.error", object{"message": "quota"}),
		}, want: []string{"call: bash make", "failed output: <exited with exit code 2>", "summary: so far", "failed output: quota"}},

		{file: ".cline/data/sessions/s/s.messages.json", records: []string{line(object{"messages": []object{
			{"role": "user", "content": "<mode_notice>now acting</mode_notice>\n<user_command slash=\"team\">review</user_command>"},
			{"role": "user", "content": "so far", "metadata": object{"kind": "compaction_summary", "displayRole": "system"}},
			{"role": "user", "content": "a reminder", "metadata": object{"displayRole": "system"}},
			{"role": "assistant", "content": "quota", "metadata": object{"displayRole": "error"}},
		}})}, want: []string{"user: /team review", "summary: so far", "failed output: quota"}},

		{file: ".qwen/projects/p/chats/archive/s.jsonl", title: "Mine", records: []string{
			line(object{"type": "user", "subtype": "mid_turn_user_message", "message": parts("[The user says] stop"),
				"systemPayload": object{"displayText": "stop"}}),
			line(object{"type": "user", "subtype": "goal_runtime", "message": parts("go on")}),
			line(object{"type": "system", "subtype": "chat_compression",
				"systemPayload": object{"compressedHistory": []object{parts("stop")}}}),
			line(object{"type": "system", "subtype": "chat_compression", "systemPayload": object{
				"compressedHistory": []object{parts("so far\n\nResume the prior task using the summary above. Continue")}}}),
			line(object{"type": "system", "subtype": "custom_title", "systemPayload": object{"customTitle": "Mine"}}),
		}, want: []string{"user: stop", "summary: so far"}},

		{file: ".factory/sessions/s.jsonl", records: []string{
			line(object{"type": "session_start", "title": "New Session"}),
			line(object{"type": "compaction_state", "summaryText": "so far"}),
		}, want: []string{"summary: so far"}},

		{file: ".factory/sessions/greeting.jsonl", records: []string{line(object{"type": "session_start", "title": "hi"})}},
		{file: ".factory/sessions/named.jsonl", title: "hi", records: []string{
			line(object{"type": "session_start", "title": "hi", "isSessionTitleManuallySet": true}),
		}},

		{file: ".kimi-code/sessions/p/session_s/agents/main/wire.jsonl", records: []string{
			kimi("the skill's text", object{"kind": "skill_activation", "trigger": "user-slash", "skillName": "release",
				"skillArgs": "1.2"}),
			kimi("the skill's text", object{"kind": "skill_activation", "trigger": "model-tool"}),
			kimi("<bash-input>\nmake &amp;&amp; ls\n</bash-input>", object{"kind": "shell_command", "phase": "input"}),
			kimi("<bash-stdout></bash-stdout><bash-stderr>broke</bash-stderr>", object{"kind": "shell_command", "isError": true}),
			line(object{"type": "context.apply_compaction", "summary": "so far"}),
		}, want: []string{"user: /release 1.2", "call: Bash make && ls", "failed output: broke", "summary: so far"}},

		{file: ".continue/sessions/s.json", title: "Mine", records: []string{line(object{"title": "Mine", "history": []object{
			{"message": object{"role": "assistant", "content": "so far"}, "conversationSummary": "so far"},
			{"message": object{"role": "user", "content": []object{{"type": "text", "text": "ask"}}}},
			{"message": object{"role": "thinking", "content": "hmm"}},
			{"message": object{"role": "assistant"}, "toolCallStates": []object{
				{"toolCallId": "1", "toolCall": object{"function": object{"name": "memory"}}, "status": "done",
					"output": []object{{"content": "echo"}}},
				{"toolCallId": "2", "toolCall": object{"function": object{"name": "Bash"}}, "status": "errored",
					"output": []object{{"content": "broke"}}},
			}},
			{"message": object{"role": "tool", "content": "broke"}},
		}})}, want: []string{"summary: so far", "user: ask", "reasoning: hmm", "call: memory", "call: Bash", "failed output: broke"}},

		{file: ".local/share/goose/sessions/20250101_120000.jsonl", title: "Old", records: []string{
			line(object{"working_dir": "/w", "description": "Old"}),
			line(object{"role": "assistant", "content": []object{{"type": "toolRequest", "toolCall": object{"value": object{
				"name": "developer__text_editor", "arguments": object{"command": "view", "path": "a"}}}}}}),
			line(object{"role": "user", "content": []object{{"type": "toolResponse", "toolResult": object{"value": []object{
				{"text": "whole", "annotations": object{"audience": []string{"assistant"}}},
				{"text": "whole", "annotations": object{"audience": []string{"user"}}}}}}}}),
		}, want: []string{"call: view a\nview", "output: whole"}},
	} {
		t.Run(c.file, func(t *testing.T) {
			h := newHome(t)
			h.write(c.file, c.records...)
			got := h.only()
			got.tells(t, c.want...)
			if got.Title != c.title || got.Skipped != nil {
				t.Errorf("title %q, skipped %v", got.Title, got.Skipped)
			}
		})
	}
}

func TestGooseCompaction(t *testing.T) {
	h := newHome(t, "goose")
	before := h.read()[0].story()
	for _, m := range [][3]string{
		{"user", "so far", "false"}, {"assistant", "Your context was compacted. Go on.", "false"},
		{"user", "Is the echidna discount affected?", "true"}, {"assistant", "No.", "true"},
	} {
		h.execute(gooseDB, `INSERT INTO messages (session_id, role, content_json, created_timestamp, metadata_json)
			VALUES ('20270102_1', ?, json_array(json_object('type', 'text', 'text', ?)), 1,
				'{"userVisible":' || ? || '}')`, m[0], m[1], m[2])
	}
	if got := h.read()[0].story(); got != before+"summary: so far\nassistant: No.\n" {
		t.Errorf("story:\n%s", got)
	}
}

func TestCrushFollowsAnAnswerThatGrowsWithinOneSecond(t *testing.T) {
	h := newHome(t, "crush")
	sources, _ := h.sources()
	var got collector
	h.check(got.readOn(t, sources[0]))
	h.execute(crushDB, `UPDATE messages SET is_summary_message = 1, parts = ? WHERE rowid = (SELECT max(rowid) FROM messages)`,
		`[{"type":"text","data":{"text":"so far"}},{"type":"shell_command","data":{"command":"make","output":"broke","exit_code":2}}]`)
	changed, _ := h.sources()
	h.check(got.readOn(t, changed[0]))
	const want = "wombat total.\nsummary: so far\ncall: bash make\nfailed output: broke\n"
	if changed[0].Stamp == sources[0].Stamp || !strings.HasSuffix(got.story(), want) {
		t.Errorf("stamp %s, story:\n%s", changed[0].Stamp, got.story())
	}
}

func TestAnUnchangedDatabaseIsNotOpenedAgain(t *testing.T) {
	h := newHome(t, "goose")
	age := func(hours time.Duration) {
		h.check(os.Chtimes(h.path(gooseDB), time.Time{}, time.Now().Add(-hours*time.Hour)))
	}
	age(2)
	first, _ := h.sources()
	first[0].Store.Close()
	second, _ := h.sources()
	if len(second) != 2 || second[0].Store.db != nil {
		t.Fatalf("%d sessions, database %v", len(second), second[0].Store.db)
	}
	var got collector
	h.check(got.readOn(t, second[0]))
	h.execute(gooseDB, `UPDATE sessions SET name = 'Renamed'`)
	age(1)
	if after := h.read()[0]; got.Title != "Quokka rounding fix" || after.Title != "Renamed" {
		t.Errorf("titles %q and %q", got.Title, after.Title)
	}
}

func TestRetentionFollowsTheHostsSettings(t *testing.T) {
	for _, c := range []struct {
		host, settings string
		want           Retention
	}{
		{"claude", ``, Retention{MaxAge: 30 * day}},
		{"claude", `{"cleanupPeriodDays": 7}`, Retention{MaxAge: 7 * day}},
		{"claude", `{"cleanupPeriodDays": 999999}`, Retention{MaxAge: longestRetention}},
		{"claude", `{"cleanupPeriodDays": `, unknownRetention},
		{"gemini", `{"general": {}}`, Retention{MaxAge: 30 * day}},
		{"gemini", `{"general": {"sessionRetention": {"maxAge": "2w", "maxCount": 5}}} // mine`, Retention{14 * day, 5}},
		{"gemini", `{"general": {"sessionRetention": {"enabled": false}}}`, Retention{}},
		{"gemini", `{"general": {"sessionRetention": {"maxAge": "soon"}}}`, unknownRetention},
		{"codex", ``, Retention{}},
	} {
		h := newHome(t)
		if c.settings != "" {
			h.write("."+c.host+"/settings.json", c.settings)
		}
		host, err := FindHost(c.host)
		h.check(err)
		if got := host.Stores(h.env)[0].Retention(); got != c.want {
			t.Errorf("%s with %s gives %+v", c.host, c.settings, got)
		}
	}
}

// The composed stores have this word wherever a host adds text or keeps a credential.
func TestComposedStoresYieldNothingInjected(t *testing.T) {
	eachRecordedStore(t, func(t *testing.T, _ string, h *home) {
		for _, transcript := range h.read() {
			if strings.Contains(transcript.Title+transcript.story(), "INJECTED") {
				t.Errorf("%s:\n%s", transcript.Title, transcript.story())
			}
		}
	})
}

func TestZedThreadsAreUnpacked(t *testing.T) {
	packer, err := zstd.NewWriter(nil)
	h := newHome(t, "zed-composed")
	h.check(err)
	thread := packer.EncodeAll([]byte(`{"messages":[{"User":{"content":[{"Text":"packed"}]}}]}`), nil)
	database := filepath.Join(host.Named("zed").Data.Path(h.env), "threads", "threads.db")
	h.check(recorded.Execute(database, `UPDATE threads SET data_type = 'zstd', data = ?`, thread))
	h.read()[0].tells(t, "user: packed")
}

func TestAWorkspaceOfSeveralFoldersIsTheProjectOfItsFirst(t *testing.T) {
	h := newHome(t)
	h.write("work/all.code-workspace", `{"folders": [{"path": "shop"}, {"path": "web"},]} // mine`)
	address := "file:///" + strings.TrimPrefix(filepath.ToSlash(h.path("work/all.code-workspace")), "/")
	h.write("storage/workspace.json", line(object{"workspace": address}))
	if got := workspaceFolder(h.path("storage")); filepath.Clean(got) != h.path("work/shop") {
		t.Errorf("got %s", got)
	}
}
