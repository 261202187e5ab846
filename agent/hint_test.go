package agent_test

import (
	"strings"
	"testing"

	"smol/fixtures/model"
	"smol/sessions"
)

func TestARepeatedErrorBringsItsHintOnce(t *testing.T) {
	r := newRig(t, model.Steps(bash("sh check.sh"), bash("SHOP_DB=memory sh check.sh"), model.Say("Done.")))
	r.needSandbox()
	r.write("check.sh", `[ -n "$SHOP_DB" ] || { echo "error: SHOP_DB is required"; exit 3; }`)
	r.open().must("Check the shop")
	archive := sessions.New(r.opts.Env)
	defer archive.Close()
	if _, err := archive.Index(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	hints := func() int { return strings.Count(r.last().Text(), "cured by putting `SHOP_DB=memory` before") }

	r.model.Play(model.Steps(bash("sh check.sh"), bash("sh check.sh"), model.Say("Done.")))
	r.open().must("Check again")
	if got := hints(); got != 1 {
		t.Errorf("after two failures there are %d hints:\n%s", got, r.last().Text())
	}
	r.model.Play(model.Steps(model.Say("I see.")))
	r.open().must("CI says 100% of the time, in café mode:\nerror: SHOP_DB is required")
	if got := hints(); got != 1 {
		t.Errorf("after a pasted error there are %d hints:\n%s", got, r.last().Text())
	}
}
