package sessions

import (
	"strings"
	"testing"
)

func TestARangeHasEditsAsData(t *testing.T) {
	h := newHome(t)
	h.write(claude("aaaa"), user("Round it \x1b[31mnow"),
		call("Edit", object{"file_path": "/w/shop/cart.go", "old_string": "same\nold", "new_string": "same\nnew"}),
		result("Edit", "Updated.", false), assistant("Rounded."))
	h.indexed()
	r, err := h.Read(t.Context(), "aaaa", 0, 3)
	h.check(err)
	if len(r.Entries) != 3 || r.First != 1 || r.Last != 4 || r.Entries[0].Text != "Round it now" {
		t.Fatalf("got %+v", r)
	}
	edit, output := r.Entries[1], r.Entries[2]
	if edit.Call == 0 || edit.Call != output.Call {
		t.Errorf("the edit is of call %d and its output of %d", edit.Call, output.Call)
	}
	if len(edit.Edits) != 1 || edit.Edits[0].Path != "cart.go" || !strings.HasSuffix(edit.Edits[0].Diff, "@@\n same\n-old\n+new\n") {
		t.Errorf("the edits are %+v", edit.Edits)
	}
	if r, err := h.Read(t.Context(), "aaaa", 5, 3); err != nil || len(r.Entries) != 0 {
		t.Errorf("past the end: %+v, %v", r, err)
	}
	if _, err := h.Read(t.Context(), "aaaa", idsPerTranscript+1, 3); err == nil {
		t.Error("a subagent that the session never had was read")
	}
}

func TestAnUnfinishedWordIsTakenAsAStart(t *testing.T) {
	h := newHome(t)
	h.write(claude("bird"), user("Draw a pelican on a bicycle"))
	h.write(claude("ruin"), user("Date the relic, and the pen"))
	for typed, want := range map[string]string{
		"pelic": "pelic* bird", "bicycle peli": "bicycle peli* bird", "pelican": "pelican bird", "pen": "pen ruin", "zebr": "zebr ",
	} {
		result, searched, err := h.SearchAsTyped(t.Context(), Query{Text: typed, Limit: 5, Anonymous: true})
		h.check(err)
		if got := searched + " " + strings.Join(ids(result.Hits), ","); got != want {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}
