package sessions

import (
	"fmt"
	"testing"
)

func (h *home) hiddenCount() int {
	h.t.Helper()
	h.hits(Query{})
	hidden, err := h.Hidden(h.t.Context())
	h.check(err)
	return len(hidden)
}

func TestAHostsOwnRetentionSettingIsObeyed(t *testing.T) {
	for _, c := range []struct {
		settings    string
		age, hidden int
	}{
		{`{"cleanupPeriodDays": 7}`, 8, 0},
		{`{"cleanupPeriodDays": 7}`, 3, 1},
		{`{"cleanupPeriodDays": 365}`, 40, 1},
		{`{}`, 8, 1},
		{`{"cleanupPeriodDays": `, 1, 0},
	} {
		h := newHome(t)
		h.write(".claude/settings.json", c.settings)
		h.write(claude("s"), ago(c.age, user("quokka")))
		h.write(claude("other"), user("other"))
		h.finds("quokka", "s")
		h.remove(claude("s"))
		if got := h.hiddenCount(); got != c.hidden {
			t.Errorf("with %s, %d hidden at %d days", c.settings, got, c.age)
		}
	}
}

func TestSessionsThatVanishTogetherWereCleanedUp(t *testing.T) {
	for _, c := range []struct{ all, gone, hidden int }{{20, 1, 1}, {20, 3, 3}, {20, 5, 0}, {4, 3, 0}} {
		h := newHome(t)
		for i := range c.all {
			h.write(claude(fmt.Sprint(i)), user("quokka"))
		}
		h.hits(Query{})
		for i := range c.gone {
			h.remove(claude(fmt.Sprint(i)))
		}
		if got := h.hiddenCount(); got != c.hidden {
			t.Errorf("%d of %d are gone, and %d hidden", c.gone, c.all, got)
		}
	}
}

func TestClearingAStoreWhileASessionGoesOnHidesNothing(t *testing.T) {
	h := newHome(t)
	h.write(claude("done"), days(2, "quokka"))
	h.write(claude("open"), days(1, "quokka"))
	h.finds("quokka", "done", "open")
	h.remove(".claude/projects")
	h.write(claude("open"), user("wombat"))
	h.finds("quokka", "done", "open")
	h.finds("wombat", "open")
}

func TestStatusShowsAStoreThatYieldsNoSession(t *testing.T) {
	h := newHome(t)
	h.write(claude("s"), line(object{"type": "novel"}))
	h.hits(Query{})
	status, err := h.Status(t.Context())
	h.check(err)
	for _, host := range status.Hosts {
		if host.Found() != (host.Host == "claude") || host.Sessions > 0 || !host.Latest.IsZero() {
			t.Errorf("%+v", host)
		}
	}
}
