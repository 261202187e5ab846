package sessions

import "testing"

func TestTheSummaryQuotesNoSessionThatWasDeletedSince(t *testing.T) {
	h := newHome(t)
	h.write(claude("old"), ago(2, user("Check the cart")))
	h.write(claude("new"), user("Draft my resignation"))
	h.indexed()
	h.remove(claude("new"))
	if got := h.Summary("/w/shop", ""); got.Sessions != 1 || got.Latest.ID != "old" {
		t.Errorf("got %+v", got)
	}

	h = newHome(t)
	h.recorded("opencode")
	last := h.hits(Query{})[0]
	if got := h.Summary(last.Project, ""); got.Latest.ID != last.ID {
		t.Fatalf("before the deletion, got %+v", got)
	}
	h.change(opencodeDB, `DELETE FROM session WHERE id = ?`, last.ID)
	if got := h.Summary(last.Project, ""); got.Latest.ID == last.ID {
		t.Errorf("got %+v", got)
	}
}
