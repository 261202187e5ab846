package sessions

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"smol/fixtures/recorded"
)

func (h *home) hostFiles() map[string][32]byte {
	files, all := map[string][32]byte{}, os.DirFS(h.dir)
	h.check(fs.WalkDir(all, ".", func(path string, _ fs.DirEntry, err error) error {
		if data, _ := fs.ReadFile(all, path); !strings.HasPrefix(path, ".smol") {
			files[path] = sha256.Sum256(data)
		}
		return err
	}))
	return files
}

func TestRecordedStores(t *testing.T) {
	for store, subagent := range map[string]bool{
		"claude": true, "codex": true, "codex-codemode": false, "gemini": true, "gemini-compressed": false,
		"opencode": true, "opencode-legacy": true, "opencode2": true, "opencode2-upgraded": true,
		"pi": false, "pi-codemode": false,
	} {
		t.Run(store, func(t *testing.T) {
			h := newHome(t)
			h.recorded(store)
			before := h.hostFiles()
			hits := h.hits(Query{Text: `"FAIL: TestCheckout"`})
			if len(hits) != 1 || hits[0].Project != "/home/dev/shop" || !strings.HasPrefix(store, hits[0].Host) ||
				hits[0].Time.Year() != 2027 {
				t.Fatalf("hits: %+v", hits)
			}
			story := h.story(hits[0].ID)
			for _, once := range []string{"user: Why does the checkout test fail?\n", "sh ./test.sh\n", "1099", "truncates cents"} {
				if strings.Count(story, once) != 1 {
					t.Errorf("%q is not there once in:\n%s", once, story)
				}
			}
			if hits[0].Followed == nil || !strings.Contains(story, "failed output: ") {
				t.Errorf("no failure in:\n%s", story)
			}
			if subagent {
				h.finds(`"Subagent report"`, hits[0].ID)
			}
			h.finds(`HOOK OR "AGENTS-MD-MARKER" OR "additional context"`)
			status, err := h.Status(t.Context())
			h.check(err)
			for _, host := range status.Hosts {
				if len(host.Skipped) > 0 || status.Problems != nil {
					t.Errorf("skipped %v; problems %v", host.Skipped, status.Problems)
				}
			}
			if !maps.Equal(before, h.hostFiles()) {
				t.Error("the host's files changed")
			}
		})
	}
}

// All nine stores tell one story, and lie in one home. A word stands for each part of that story.
func TestEachRecordedStoreGivesItsWholeStoryOnce(t *testing.T) {
	lacks := map[string]string{
		"copilot": "", "kilo": "", "qwen": "", "goose": "", "kimi": "",
		"cline": "echidna", "crush": "echidna", "droid": "echidna wombat", "continue": "platypus wombat",
	}
	h := newHome(t)
	h.recorded(slices.Collect(maps.Keys(lacks))...)
	for host, lacking := range lacks {
		hits := h.hits(Query{Text: "quokka", Host: host})
		if len(hits) != 1 || hits[0].Project != "/home/dev/shop" || !strings.Contains(strings.ToLower(hits[0].Title), "quokka") {
			t.Fatalf("%s gives %+v", host, hits)
		}
		story := h.story(hits[0].ID)
		for _, once := range []string{
			"user: Fix the quokka rounding in price.py\n", "reasoning: The platypus test", "FAIL: quokka total", "edit: ",
			"query: numbat rounding", "output: Only checkout calls the wombat|assistant: Only checkout calls the wombat",
			"assistant: It was float drift", "user: Is the echidna discount affected?\n",
		} {
			isLacking := slices.ContainsFunc(strings.Fields(lacking), func(word string) bool { return strings.Contains(once, word) })
			if !isLacking && !slices.ContainsFunc(strings.Split(once, "|"),
				func(form string) bool { return strings.Count(story, form) == 1 }) {
				t.Errorf("%q is not there once in %s's:\n%s", once, host, story)
			}
		}
	}
	h.finds("numbat")
	for _, injected := range []string{"HOOKTEXT", "the host's own text", "turn-context", "No past session matches"} {
		if h.holds(injected) {
			t.Errorf("the archive holds %q", injected)
		}
	}
}

func TestASessionOfOpencode1IsContinuedByVersion2(t *testing.T) {
	h := newHome(t)
	h.recorded("opencode2-upgraded")
	const id = "ses_d29a932bbffewFUxy0CxnqRGcc"
	h.change(opencodeDB, `ALTER TABLE session_v2 RENAME TO not_yet`)
	h.finds("platypus", id)
	h.finds("echidna")
	h.change(opencodeDB, `ALTER TABLE not_yet RENAME TO session_v2`)
	h.finds("echidna", id)
	h.finds("dingo") // Version 2 deleted this session, and left its old rows.
	if story := h.story(id); strings.Count(story, "got 1099") != 1 || strings.Count(story, "user: Look for the wombat.") != 1 {
		t.Errorf("story:\n%s", story)
	}
}

func TestOlderAndRelatedFormats(t *testing.T) {
	h := newHome(t)
	response := func(payload object) string { return line(object{"type": "response_item", "payload": payload}) }
	message := func(role, text string) string {
		return response(object{"type": "message", "role": role, "content": []object{{"text": text}}})
	}
	h.write(".codex/sessions/2025/09/01/rollout-a.jsonl", line(object{"type": "session_meta", "payload": object{"id": "codex"}}),
		message("developer", "rules"), message("user", "<environment_context><cwd>/w</cwd></environment_context>"),
		message("user", "ask"),
		line(object{"type": "event_msg", "payload": object{"type": "user_message", "message": "ask"}}),
		response(object{"type": "function_call", "name": "shell", "call_id": "1", "arguments": `{"command":["make","all"]}`}),
		response(object{"type": "function_call_output", "call_id": "1", "output": `{"output":"broke","metadata":{"exit_code":2}}`}),
		line(object{"type": "event_msg", "payload": object{"type": "agent_message", "message": "told"}}), message("assistant", "told"))
	bare := func(blocks ...string) string {
		var content []object
		for _, text := range blocks {
			content = append(content, object{"text": text})
		}
		return line(object{"type": "message", "role": "user", "content": content})
	}
	h.write(fmt.Sprintf(".gemini/tmp/%x/chats/session-1.json", sha256.Sum256([]byte("/w"))), `{"sessionId": "gemini", "messages": [
		{"type": "user", "content": "ask"},
		{"type": "gemini", "content": "", "toolCalls": [{"name": "shell", "args": {"command": "make all"}, "status": "error",
			"result": [{"functionResponse": {"response": {"error": "broke"}}}]}]},
		{"type": "gemini", "content": "told"}]}`)
	h.write(".gemini/projects.json", `{"projects": {"/w": "w"}}`)
	entry := func(message object) string { return line(object{"type": "message", "message": message}) }
	for id, file := range map[string]string{"pi": ".pi/agent", "smolt": ".smolt/agent", "smol": ".smol/agent"} {
		h.write(file+"/sessions/--w--/2027_"+id+".jsonl", line(object{"type": "session", "id": id, "cwd": "/w"}),
			entry(object{"role": "user", "content": "ask"}), entry(object{"role": "hookMessage", "content": "injected"}),
			entry(object{"role": "assistant", "content": []object{{"type": "toolCall", "name": "shell",
				"arguments": object{"command": "make all"}}}}),
			entry(object{"role": "toolResult", "content": []object{{"text": "broke"}}, "isError": true}),
			entry(object{"role": "assistant", "content": []object{{"type": "text", "text": "told"}}}))
	}
	for _, hit := range h.hits(Query{}) {
		if got := h.story(hit.ID); got != "user: ask\ncall: shell make all\nfailed output: broke\nassistant: told\n" ||
			hit.Host != hit.ID || hit.Project != "/w" {
			t.Errorf("%+v:\n%s", hit, got)
		}
	}
	h.write(".codex/sessions/2025/08/20/rollout-b.jsonl", line(object{"id": "first", "timestamp": epoch}),
		line(object{"record_type": "state"}),
		bare("# AGENTS.md instructions for /w",
			"<environment_context>\nCurrent working directory: /w\nApproval policy: never\n</environment_context>"),
		bare("<image name=[Image #1]>", "", "</image>", "picture"),
		line(object{"type": "event_msg", "payload": object{"type": "user_message", "message": "picture"}}),
		bare("<skill>\nbody\n</skill>"))
	if hits := h.hits(Query{Text: "picture"}); len(hits) != 1 || hits[0].Project != "/w" || h.story("first") != "user: picture\n" {
		t.Errorf("%+v:\n%s", hits, h.story("first"))
	}
	h.finds("broke", "codex", "gemini", "pi", "smol", "smolt")
	h.write(".smol/agent/sessions/--w--/2027_smol/2028_sub.jsonl", line(object{"type": "session", "id": "sub", "parentSession": "x"}),
		entry(object{"role": "user", "content": "delegated"}),
		entry(object{"role": "assistant", "content": []object{{"type": "toolCall", "id": "1", "name": "memory"}}}),
		entry(object{"role": "toolResult", "toolCallId": "1", "content": "echo"}))
	h.finds("delegated", "smol")
	h.finds("echo")
}

func TestStoresAreFollowedWhereTheyMove(t *testing.T) {
	for _, c := range []struct{ store, from, to, variable, value, config string }{
		{"claude", ".claude", "c", "CLAUDE_CONFIG_DIR", "~/c", ""},
		{"codex", ".codex", "c", "CODEX_HOME", "~/c", ""},
		{"gemini", ".gemini", "g/.gemini", "GEMINI_CLI_HOME", "~/g", ""},
		{"opencode", ".local/share", "data", "XDG_DATA_HOME", "~/data", ""},
		{"opencode", opencodeDB, ".local/share/opencode/mine.sqlite", "OPENCODE_DB", "mine.sqlite", ""},
		{"opencode", opencodeDB, ".local/share/opencode/opencode-dev.db", "", "", ""},
		{"pi", ".pi/agent", "p", "PI_CODING_AGENT_DIR", "~/p", ""},
		{"pi", ".pi/agent/sessions/--home-dev-shop--", "p", "PI_CODING_AGENT_SESSION_DIR", "~/p", ""},
		{"pi", ".pi/agent", "p", "SMOLT_CODING_AGENT_DIR", "~/p", ""},
		{"pi", ".pi/agent/sessions/--home-dev-shop--", "p", "SMOLT_CODING_AGENT_SESSION_DIR", "~/p", ""},
		{"copilot", ".copilot", "c", "COPILOT_HOME", "~/c", ""},
		{"cline", ".cline", "c", "CLINE_DIR", "~/c", ""},
		{"cline", ".cline/data/sessions", "c", "CLINE_SESSION_DATA_DIR", "~/c", ""},
		{"kilo", ".local/share/kilo/kilo.db", ".local/share/kilo/mine", "KILO_DB", "mine", ""},
		{"qwen", ".qwen", "q", "QWEN_RUNTIME_DIR", "~/q", ""},
		{"crush", ".local/share/crush", "c", "CRUSH_GLOBAL_DATA", "~/c", ""},
		{"goose", ".local/share/goose", "g/data", "GOOSE_PATH_ROOT", "~/g", ""},
		{"droid", ".factory", "d/.factory", "FACTORY_HOME_OVERRIDE", "~/d", ""},
		{"kimi", ".kimi-code", "k", "KIMI_CODE_HOME", "~/k", ""},
		{"continue", ".continue", "c", "CONTINUE_GLOBAL_DIR", "~/c", ""},
		{"codex", ".codex", "sync/codex", "", "", `{"sessions": {"roots": [{"path": "~/sync/codex", "host": "codex"}]}}`},
	} {
		h := newHome(t)
		h.recorded(c.store)
		from, err := filepath.Rel(h.dir, recorded.PlaceOf(c.from, h.dir))
		h.check(err)
		h.move(from, c.to)
		h.env.Vars[c.variable] = c.value
		h.write(".smol/config.json", c.config)
		if hits := h.hits(Query{Text: "1099"}); len(hits) != 1 {
			t.Errorf("%+v gives %+v", c, hits)
		}
	}
}

func TestACodexThreadTakesItsName(t *testing.T) {
	h := newHome(t)
	h.recorded("codex")
	h.finds("quokka")
	h.change(".codex/state_5.sqlite", `UPDATE threads SET name = 'Quokka' WHERE id LIKE '%113d'`)
	if hits := h.hits(Query{Text: "quokka"}); len(hits) != 1 || hits[0].Title != "Quokka" {
		t.Errorf("hits: %+v", hits)
	}
}

func TestOpencodeUpdatesPartsInPlace(t *testing.T) {
	h := newHome(t)
	h.recorded("opencode")
	const id = "ses_d2ad2a345ffe4kVQZQAeJZY3Tv"
	before := h.story(id)
	part := func(tool, state string) string {
		return `{"type":"tool","tool":"` + tool + `","callID":"c","state":` + state + `}`
	}
	h.change(opencodeDB, `INSERT INTO message VALUES ('m', ?1, 1798873000000, 1, '{"role":"assistant"}');
		INSERT INTO part VALUES ('p', 'm', ?1, 1, 1, ?2)`,
		id, part("smol_session_search", `{"status":"running","input":{"query":"still there"}}`))
	h.finds("still there")
	h.write(".local/share/opencode/tool-output/tool_1", "all of it")
	h.change(opencodeDB, `UPDATE part SET time_updated = 2, data = ? WHERE id = 'p'`,
		part("bash", `{"status":"completed","input":{"command":"ls"},"output":"cut","metadata":{"outputPath":"/x/tool_1"}}`))
	if got := h.story(id); !strings.Contains(got, "Still here after compaction.\ncall: bash ls\noutput: all of it\n") ||
		len(got) != len(before)+32 {
		t.Errorf("story:\n%s", got)
	}
	h.change(opencodeDB, `UPDATE part SET time_updated = 3, data = replace(data, 'Fill the', 'Quokka') WHERE data LIKE '%Fill the%'`)
	h.finds("quokka", id)
}

func TestOpencodeClearsAwayLongOutputAndUndoesTurns(t *testing.T) {
	h := newHome(t)
	h.recorded("opencode")
	const id, saved = "ses_d2ad2a345ffe4kVQZQAeJZY3Tv", ".local/share/opencode/tool-output/tool_1"
	turn := func(name string, minute int, part string) {
		h.change(opencodeDB, `INSERT INTO message VALUES (?1, ?2, 1798880000000 + ?3 * 60000, 1, '{"role":"assistant"}');
			INSERT INTO part VALUES (?1, ?1, ?2, 1, 1, ?4)`,
			name, id, minute, part)
	}
	h.write(saved, strings.Repeat("log ", maxPiece)+"quokka")
	turn("long", 1, `{"type":"tool","tool":"bash","state":{"status":"completed","output":"cut","metadata":{"outputPath":"/x/tool_1"}}}`)
	turn("kept", 2, `{"type":"text","text":"numbat"}`)
	turn("undone", 3, `{"type":"text","text":"wombat"}`)
	h.finds("wombat", id)
	h.change(opencodeDB, `DELETE FROM part WHERE id = 'undone'; DELETE FROM message WHERE id = 'undone'`)
	h.finds("wombat")
	h.remove(saved)
	h.change(opencodeDB, `UPDATE part SET time_updated = 2 WHERE id = 'long'`) // as pruning does
	h.finds("quokka", id)
}
