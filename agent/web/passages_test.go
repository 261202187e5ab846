//go:build browser

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// finds opens the past with a given result, so that a test does not depend on the ranking.
// The only hit is the session about the mug, with the fields of a JavaScript object.
func (w *window) finds(fields string) {
	w.Helper()
	w.until(`(real => window.fetch = async (url, request) => {
		const answer = await real(url, request);
		if (!request.body.includes("sessions/search")) return answer;
		const mug = JSON.parse(await answer.json()).hits.find(({id}) => id === "` + mugSession + `");
		const passage = (message_id, text, ...matches) => ({message_id, kind: "user", text, matches});
		return Response.json(JSON.stringify({query: "mug", total: 1, hits: [{...mug, ...` + fields + `}]}));
	})(fetch)`)
	w.click("The past")
	w.hits(1)
}

func TestAHitOpensAtAPassageThatTheListShows(t *testing.T) {
	w := newWindow(t, nil).withPast().open()
	w.finds(`{message_id: 2, passages: [
		passage(1, "a b c", [0, 1], [2, 3], [4, 5]), passage(2, "a", [0, 1]), passage(4, "a b", [0, 1], [2, 3])]}`)
	w.openFirstHit(kb.Enter)
	w.see(".hit", "Find out why and fix it")
}

func TestALongPassageIsCutToItsMatch(t *testing.T) {
	w := newWindow(t, nil).withPast().open()
	w.finds(`{passages: [passage(1, "word ".repeat(80) + "mug" + " word".repeat(80), [400, 403])]}`)
	w.until(`(row => row.offsetHeight < 150 && row.querySelector("mark").getBoundingClientRect().bottom < row.getBoundingClientRect().bottom)
		(document.querySelector(".passage"))`)
}

func TestAHitWithNoPassageShowsItsSnippet(t *testing.T) {
	w := newWindow(t, nil).withPast().open()
	w.finds(`{passages: [], snippet: "the mug was mentioned"}`)
	w.see(".passage", "the mug was mentioned")
}
