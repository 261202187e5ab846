package tools

import (
	"strings"
	"testing"

	"smol/internal/text"
	"smol/sessions"
	"smol/sessions/transcript"
)

func TestALongDigestStillSaysHowEachTurnEnded(t *testing.T) {
	const ending = "Done. The totals were off because each line was rounded before the sum."
	d := sessions.Digest{TotalTurns: 60}
	for i := range turnsPerPage {
		d.LastTurn = sessions.Turn{
			Prompt: sessions.Message{ID: 2*i + 1, Text: strings.Repeat("Check the cart. ", 100)},
			Ending: sessions.Message{ID: 2*i + 2, Kind: transcript.Answer, Text: ending + strings.Repeat(" More.", 200)},
		}
		d.Turns = append(d.Turns, d.LastTurn)
	}
	reply := WordDigest(newDesk(t, nil).env, d, 0)
	if strings.Count(reply, ending) != turnsPerPage || text.Len(reply) > maxReply*4/5 {
		t.Errorf("%d characters:\n%s", text.Len(reply), reply)
	}
}
