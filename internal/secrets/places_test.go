package secrets_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"smol/internal/secrets"
)

// examples reads a file of testdata, which says how it is written.
func examples(t *testing.T, name string) (texts []string) {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		line = strings.TrimRight(line, "\r\n")
		if line != "" && !strings.HasPrefix(line, "// ") {
			texts = append(texts, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return texts
}

var slot = regexp.MustCompile(`§|¤|«.*»`)

// places fills the slot of each example with values that are made up.
func places(t *testing.T) (all []leak) {
	values := map[string][]string{
		"§": {"Zq9xLm22" + "pQ7vK4dT", "Tr0ub4dor!3x", "Winter2026!", "k3j9x0q2m7" + "v5b1n8c4z6"},
		"¤": {"Zq9xLm22pQ7vK4" + "dTb8NwY3hR6sJf", "9fceb02d0ae598e9" + "5dc970b74767f193"},
	}
	for _, example := range examples(t, "places.txt") {
		written := slot.FindString(example)
		fillings, ok := values[written]
		if !ok {
			fillings = []string{strings.TrimSuffix(strings.TrimPrefix(written, "«"), "»")}
		}
		for _, value := range fillings {
			all = append(all, leak{strings.Replace(example, written, "@@", 1), value})
		}
	}
	return all
}

// wrappings are how a file's text appears in a transcript.
var wrappings = map[string]func(string) string{
	"plain":     func(text string) string { return text },
	"escaped":   escaped,
	"CRLF":      func(text string) string { return strings.ReplaceAll("one\n"+text+"\ntwo", "\n", "\r\n") },
	"in a diff": func(text string) string { return strings.ReplaceAll("@ -0 +1\n"+text+"\ntwo", "\n", "\n+") },
	"numbered": func(text string) string {
		var out strings.Builder
		for i, line := range strings.Split(text, "\n") {
			fmt.Fprintf(&out, "%6d\t%s\n", i+9, line)
		}
		return out.String()
	},
}

func TestSecretsAreKnownByTheirPlace(t *testing.T) {
	for _, l := range places(t) {
		for name, wrap := range wrappings {
			if hasMargin := strings.Contains(l.text, "→") || l.text[0] == '+'; hasMargin && name != "plain" {
				continue
			}
			if got := secrets.Redact(wrap(l.with(l.secret))); got != wrap(l.with(secrets.Mark)) {
				t.Errorf("%s: got %q", name, got)
			}
		}
	}
}

func TestLookalikesAreLeftAlone(t *testing.T) {
	for _, example := range examples(t, "lookalikes.txt") {
		for name, wrap := range wrappings {
			if got := secrets.Redact(wrap(example)); got != wrap(example) {
				t.Errorf("%s: %q became %q", name, example, got)
			}
		}
	}
}

func TestRandomKeysAreSeldomTakenForNames(t *testing.T) {
	const tries = 2000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{base62, hex, base62[26:], base62 + "+/", base62 + "-_"} {
		missed := 0
		for range tries {
			if secrets.Check("token: "+draw(rng, alphabet, 32)) == nil {
				missed++
			}
		}
		if missed > tries/100 {
			t.Errorf("%d of %d keys from %s were missed", missed, tries, alphabet)
		}
	}
}

func TestRedactingTwiceEqualsRedactingOnce(t *testing.T) {
	pieces := []string{`"`, `'`, `\`, "\n", " ", "=", ":", ",", "é", secrets.Mark, strings.Repeat("字", 90), strings.Repeat("q7", 140)}
	for _, l := range append(places(t), leaks(0)...) {
		before, after, _ := strings.Cut(l.text, "@@")
		pieces = append(pieces, before, l.secret, after, l.with(l.secret))
	}
	piece := rapid.OneOf(rapid.SampledFrom(pieces[:12]), rapid.SampledFrom(pieces))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "pieces"), "")
		once := secrets.Redact(text, "Winter2026!")
		if twice := secrets.Redact(once, "Winter2026!"); twice != once || !utf8.ValidString(once) {
			t.Fatalf("once %q, twice %q", once, twice)
		}
		cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
		record, _ := json.Marshal(map[string]any{"a": text[:cut], "b": 12345678, "c": []string{text[cut:]}, "password": 12345678})
		if got := secrets.Redact(string(record)); !json.Valid([]byte(got)) {
			t.Fatalf("%s became %s", record, got)
		}
	})
}

func TestVariablesThatHoldSecrets(t *testing.T) {
	for want, variables := range map[bool]string{
		true: `PGPASSWORD=x MYSQL_PWD=x SECRET_KEY_BASE=x DB_PASSWORD_PROD=x GH_TOKEN=x MAPS_KEY=x npm_config__authToken=x SSHPASS=x
			AWS_ACCESS_KEY_ID=x SSH_AUTH_SOCK=/tmp/s DATABASE_URL=postgres://app:hunter2@db/shop JAVA_OPTS=-Ddb.password=Winter2026`,
		false: `PWD=/srv/shop OLDPWD=/srv PATH=/bin:/opt/lm-studio/bin KEYTIMEOUT=1 TOKENIZERS_PARALLELISM=false GIT_AUTHOR_NAME=Ann
			XAUTHORITY=/tmp/x MAX_TOKENS=4096 GIT_ASKPASS=/bin/ask DATABASE_URL=postgres://db/shop PASSWORD_STORE_DIR=/srv/p GIT_CONFIG_KEY_0=a.b`,
	} {
		for variable := range strings.FieldsSeq(variables) {
			if name, value, _ := strings.Cut(variable, "="); secrets.IsVariable(name, value) != want {
				t.Errorf("IsVariable(%s) = %v", variable, !want)
			}
		}
	}
}
