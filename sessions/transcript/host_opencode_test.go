package transcript

import (
	"strings"
	"testing"
)

const opencodeDB = ".local/share/opencode/opencode.db"

func (h *home) stories() string {
	var all strings.Builder
	for _, transcript := range h.read() {
		all.WriteString(transcript.story())
	}
	return all.String()
}

func TestOpencodeKeepsOutputThatTheCopyOfVersion2Lacks(t *testing.T) {
	h := newHome(t, "opencode2-upgraded")
	before := h.stories()
	h.execute(opencodeDB, `UPDATE session_message SET data = replace(data, 'got 1099', '[Old tool result content cleared]')`)
	if got := h.stories(); got != before || strings.Count(got, "got 1099") != 1 {
		t.Errorf("stories:\n%s", got)
	}
}

func TestOpencodeSessionsAreReadWhileVersion2CopiesThem(t *testing.T) {
	h := newHome(t, "opencode2-upgraded")
	h.execute(opencodeDB, `DELETE FROM session_v2 WHERE id <> (SELECT max(id) FROM session)`)
	for _, prompt := range []string{"Why does the checkout test fail?", "Look for the wombat.", "Leave this numbat"} {
		if got := h.stories(); strings.Count(got, "user: "+prompt) != 1 {
			t.Errorf("%q is not there once in:\n%s", prompt, got)
		}
	}
}

func TestOpencode2FollowsARedoAndAnAnswerThatStreams(t *testing.T) {
	h := newHome(t, "opencode2")
	var got collector
	stamps := map[string]bool{}
	endsWith := func(want string) {
		t.Helper()
		sources, _ := h.sources()
		main := sources[len(sources)-1]
		h.check(got.readOn(t, main))
		if !strings.HasSuffix(got.story(), want) || stamps[main.Stamp] {
			t.Errorf("stamp %s; the story does not end with %q:\n%s", main.Stamp, want, got.story())
		}
		stamps[main.Stamp] = true
	}
	endsWith("Noted: bilby\n")
	h.execute(opencodeDB, `UPDATE session_v2 SET revert = NULL`)
	endsWith("Noted: quoll\n")
	h.execute(opencodeDB, `INSERT INTO session_message VALUES ('m', ?1, 'assistant', 200, 1, 1, '{"content":[]}');
		INSERT INTO session_part VALUES ('m', ?1, 0, 'text', NULL, 1, 1, '{"type":"text","text":"Half"}')`, got.ID)
	endsWith("Noted: quoll\nassistant: Half\n")
	h.execute(opencodeDB, `UPDATE session_part SET time_updated = 2, data = '{"type":"text","text":"Whole"}'`)
	endsWith("Noted: quoll\nassistant: Whole\n")
	h.execute(opencodeDB, `DROP TABLE session_part`) // as in the first releases of version 2
	endsWith("Noted: quoll\n")
}

func TestOpencodeNeedsOnlyItsConversationTables(t *testing.T) {
	h := newHome(t, "opencode2-upgraded")
	before := h.stories()
	for table := range strings.FieldsSeq("account account_state control_account credential session_share kv event project") {
		h.execute(opencodeDB, "DROP TABLE IF EXISTS "+table)
	}
	if got := h.stories(); got != before {
		t.Errorf("stories:\n%s", got)
	}
	h.execute(opencodeDB, `DROP TABLE session; ALTER TABLE session_v2 RENAME TO session_v3`)
	if _, problems := h.sources(); len(problems) != 1 || !strings.Contains(problems[0].Error(), "a newer smol may read it") {
		t.Errorf("problems: %v", problems)
	}
}
