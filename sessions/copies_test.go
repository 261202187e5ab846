package sessions

import (
	"strings"
	"testing"
)

// days returns a prompt for each word, on the days that follow from days ago.
func days(from int, words ...string) (records string) {
	for i, word := range words {
		records += ago(from-i, user(word))
	}
	return records
}

// tells checks the prompts of session s, in order.
func (h *home) tells(want string) {
	h.t.Helper()
	h.hits(Query{})
	if got := strings.Join(strings.Fields(strings.ReplaceAll(h.story("s"), "user:", "")), " "); got != want {
		h.t.Errorf("it tells %q, want %q", got, want)
	}
}

func TestATranscriptThatLosesMessagesTakesNoneFromTheArchive(t *testing.T) {
	whole := days(40, "one", "two", "three", "four")
	for name, c := range map[string]struct {
		versions []string // of the file; an empty one removes it
		want     string
	}{
		"cut short":             {[]string{whole[:len(whole)/2+9]}, "one two three four"},
		"cut short, then whole": {[]string{days(40, "one"), whole + days(1, "five")}, "one two three four five"},
		"cut short, then continued": {[]string{days(40, "one"), days(40, "one") + days(5, "a", "b", "c", "d")},
			"one a b c d one two three four"},
		"expired while it was open":   {[]string{"", days(1, "five")}, "five one two three four"},
		"begun anew, then made whole": {[]string{days(1, "five"), whole + days(1, "five")}, "one two three four five"},
		"edited":                      {[]string{days(40, "one") + days(38, "three", "four")}, "one three four"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(claude("other"), user("other"))
			h.write(claude("s"), whole)
			for _, version := range c.versions {
				h.finds("four", "s")
				h.write(claude("s"), version)
				if version == "" {
					h.remove(claude("s"))
				}
			}
			h.tells(c.want)
			h.answers(Query{Text: "four", Until: epoch.Add(-30 * day)}, "s")
			h.now = epoch.Add(2 * month)
			h.tells(c.want)
		})
	}
}

func TestDeletingASessionHidesItsEarlierCopyToo(t *testing.T) {
	h := newHome(t)
	h.write(claude("other"), user("other"))
	h.write(claude("s"), days(9, "quokka"))
	h.finds("quokka", "s")
	h.write(claude("s"), days(1, "wombat"))
	h.finds("quokka", "s")
	h.remove(claude("s"))
	h.finds("quokka OR wombat")
}

func TestADeletedSessionDoesNotReturnWithItsHostsLastNote(t *testing.T) {
	h := newHome(t)
	h.write(claude("other"), user("other"))
	h.write(claude("s"), user("quokka"))
	h.finds("quokka", "s")
	h.remove(claude("s"))
	h.finds("quokka")
	h.write(claude("s"), line(object{"type": "last-prompt"}))
	h.finds("quokka")
	_, err := h.Restore(t.Context(), Selection{})
	h.check(err)
	h.finds("quokka", "s")
}

func TestADeletedSessionDoesNotReturnWithItsSubagent(t *testing.T) {
	h := newHome(t)
	h.write(claude("s"), user("quokka"))
	h.write(".claude/projects/-w-shop/s/subagents/agent-1.jsonl", user("wombat"))
	h.finds("wombat", "s")
	h.remove(claude("s"))
	h.finds("wombat")
	h.now = epoch.Add(month)
	h.finds("wombat")
	h.write(".smol/config.json", `{"sessions": {"excludeProjects": ["/elsewhere"]}}`)
	h.finds("wombat")
}

func TestCopiesOfASession(t *testing.T) {
	start := days(40, "one", "two", "three")
	for name, c := range map[string]struct{ local, synced, want string }{
		"equal":    {start, start, "one two three"},
		"stale":    {start + days(31, "four"), days(40, "one", "two"), "one two three four"},
		"ahead":    {start, start + days(31, "four"), "one two three four"},
		"diverged": {start + days(35, "here"), start + days(33, "over", "there"), "one two three over there one two three here"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(".smol/config.json", `{"sessions": {"roots": ["~/laptop"]}}`)
			h.write(claude("s"), c.local)
			h.write("laptop/"+claude("s"), c.synced)
			h.tells(c.want)
			h.remove(claude("s"))
			h.tells(c.want)
			h.remove("laptop")
			h.tells(c.want)
		})
	}
}

func TestSubagentsOfTwoSessionsMayShareAnID(t *testing.T) {
	h := newHome(t)
	for id, word := range map[string]string{"a": "quokka", "b": "wombat"} {
		h.write(claude(id), user("ask"))
		h.write(".claude/projects/-w-shop/"+id+"/subagents/agent-1.jsonl", user(word))
	}
	h.finds("quokka", "a")
	h.finds("wombat", "b")
}

func TestStoresThatOverlapAreReadOnce(t *testing.T) {
	h := newHome(t)
	h.env.Vars["PI_CODING_AGENT_SESSION_DIR"] = "~/sync/sessions/x"
	h.write(".smol/config.json", `{"sessions": {"roots": [{"path": "~/sync", "host": "pi"}]}}`)
	h.write("sync/sessions/x/1.jsonl", pi("p", "quokka"))
	_, err := h.Forget(t.Context(), Selection{Session: "p"}, false)
	h.check(err)
	if h.holds("quokka") {
		t.Error("forgetting left a trace")
	}
}
