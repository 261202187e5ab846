package sessions

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"smol/sessions/store"
)

func TestAPeekSeesTheSameSessionsAsARead(t *testing.T) {
	h := newHome(t)
	h.write(claude("main"), user("one"), user("two"), user("three"), user("in the original"))
	h.write(".claude/projects/-w-other/main.jsonl", user("one"), user("two"), user("three"), user("in the copy"))
	h.write(claude("main/subagents/agent-a"), in("/w/elsewhere", user("in a subagent")))
	h.write(claude("main/subagents/agent-b"), user("in its sibling"))
	for i := range 250 {
		h.write(claude(fmt.Sprint("s", i)), user("crowd"))
	}
	var whole *store.Catalog
	h.snapshot(func(s *store.Snapshot) { whole = s.Catalog })
	for word, sessions := range map[string]int{"original": 1, "copy": 1, "subagent": 1, "crowd": 251, "nowhere": 0} {
		h.check(h.store.Peek(t.Context(), func(s *store.Snapshot) error {
			rows, err := s.Postings(store.Term{Stem: word})
			h.check(err)
			h.check(s.Focus(rows))
			if len(s.Sessions) != sessions {
				t.Errorf("%s: %d sessions are loaded, want %d", word, len(s.Sessions), sessions)
			}
			for _, row := range rows {
				if got, want := s.SessionOf[row.Transcript()], whole.SessionOf[row.Transcript()]; !reflect.DeepEqual(got, want) {
					t.Errorf("%s: session %+v, want %+v", word, got, want)
				}
			}
			return nil
		}))
	}
}

func TestAHintNamesItsSessionByAPrefixThatNoOtherHas(t *testing.T) {
	const id = "2027-01-02-0900-cured"
	h := newHome(t)
	h.write(claude(id), curedByPrefix)
	for other, want := range map[string]string{"2027-01-02-1000": "2027-01-02-09", "2027-01-02-0901": id} {
		h.write(claude(other), user("unrelated"))
		h.indexed()
		hint, err := h.Hint(t.Context(), Failure{Root: "/w/shop", Session: other, Command: "make check", Text: noDatabase})
		if err != nil || hint.Session != want {
			t.Errorf("beside %s the hint names %q, want %q: %v", other, hint.Session, want, err)
		}
		_, err = h.Forget(t.Context(), Selection{Session: other}, false)
		h.check(err)
	}
}

func TestReadsSideBySideDoNotSeeALaterWrite(t *testing.T) {
	const messages = 21_000 // enough for a second connection
	h := newHome(t)
	h.write(claude("large"), user("quokka"), strings.Repeat(`{"type":"user","message":{"content":"filler"}}`+"\n", messages))
	h.snapshot(func(s *store.Snapshot) {
		for _, when := range []string{"before", "after"} {
			h.check(s.SideBySide(200, func(s *store.Snapshot, _ int) error {
				rows, err := s.Postings(store.Term{Stem: "quokka"})
				if len(rows) != 1 {
					t.Errorf("%d rows %s the write, want 1", len(rows), when)
				}
				return err
			}))
			h.write(claude(when), user("quokka"))
			h.indexed()
		}
	})
}

func TestTheLastWordOfALongQueryCountsLikeTheFirst(t *testing.T) {
	h := newHome(t)
	many := strings.Repeat(`{"type":"user","message":{"content":"red green blue quokka"}}`+"\n", 2100)
	for i := range 10 { // The first three words then have more rows than a search of a large archive reads.
		h.write(claude(fmt.Sprint("s", i)), user(fmt.Sprint("session ", i)), many)
	}
	h.write(claude("lone"), user("quokka"))
	h.indexed()
	for _, text := range []string{"quokka red green blue", "red green blue quokka"} {
		if found, err := h.Search(t.Context(), Query{Text: text}); err != nil || found.Total != 11 {
			t.Errorf("%q is in %d sessions, want 11: %v", text, found.Total, err)
		}
	}
}
