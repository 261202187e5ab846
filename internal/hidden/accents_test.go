package hidden

import "testing"

func TestAnAccentMatchesWhetherOrNotItIsJoinedToItsLetter(t *testing.T) {
	const joined, apart = "/w/caf\u00e9", "/w/cafe\u0301"
	if !Covers(joined, apart+"/key") || !Covers(apart, joined+"/key") || Covers(joined, "/w/cafe/key") {
		t.Error("the two forms differ, or the accent does not count")
	}
}
