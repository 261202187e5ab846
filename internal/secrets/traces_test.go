package secrets_test

import (
	"strings"
	"testing"

	"smol/internal/secrets"
)

func TestTracesTellWhatWasTakenOut(t *testing.T) {
	for _, c := range []struct {
		text, removed string
		version       int
		staysHidden   bool
	}{
		{"use @@ for the lab", "mauve-otter-41", secrets.Version, true},
		{"use @@ for the lab", "mauve-otter-41", 1, true},
		{"LAB=@@", "mauve-otter-41", secrets.Version, true},
		{"LAB=@@", "q7xk29zv4mw8", 1, true},
		{"f(API_KEY=@@)", "settings.API_KEY", 1, false},
		{"PAD_TOKEN=@@", "tokenizer.eos_token_id", 1, false},
		{"'password' => '@@',", "required|string|min:8", 1, false},
		{"start @@ first", "lm-studio", 1, false},
	} {
		var traces secrets.Traces
		traces.Add(strings.Replace(c.text, "@@", secrets.Mark, 1), c.version)
		got := traces.Recover(strings.Replace(c.text, "@@", c.removed, 1))
		if c.staysHidden != (len(got) > 0) || c.staysHidden && got[0] != c.removed {
			t.Errorf("%+v: recovered %q", c, got)
		}
	}
}
