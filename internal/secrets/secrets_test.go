package secrets_test

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"smol/internal/secrets"
	smoltext "smol/internal/text"
)

const (
	base62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	hex    = "0123456789abcdef"
)

func draw(rng *rand.Rand, alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(b)
}

// A leak is a text in which the secret stands for the @@.
type leak struct{ text, secret string }

func (l leak) with(value string) string { return strings.Replace(l.text, "@@", value, 1) }

func leaks(seed uint64) []leak {
	rng := rand.New(rand.NewPCG(seed, 1))
	r := func(n int) string { return draw(rng, base62, n) }
	begin, end := "-----BEGIN RSA "+"PRIVATE KEY-----\n", "\n-----END RSA "+"PRIVATE KEY-----"
	return []leak{
		{"use @@.", "sk-" + "ant-api03-" + r(93)},
		{"one\n@@\ntwo", "sk-" + "proj-" + r(120)},
		{"\x1b[31m@@\x1b[0m", "sk-" + r(48)},
		{"q=a%3D@@&b", "ghp" + "_" + r(36)},
		{"(@@)", "github" + "_pat_" + r(22) + "_" + r(59)},
		{"id @@ ok", "AK" + "IA" + draw(rng, base62[:26]+"234567", 16)},
		{"@@", "AI" + "za" + r(35)},
		{"brave: @@", "BS" + "A" + r(28)},
		{"@@", "xox" + "b-1234567890-1234567890-" + r(24)},
		{"@@", "hf" + "_" + r(34)},
		{"jwt @@;", "ey" + "J" + r(30) + ".ey" + "J" + r(400) + "." + r(43)},
		{begin + "@@" + end, r(64) + "\n" + r(64) + "\n" + r(6) + "=="},
		{begin + "@@\n[cut]", r(64) + "\n" + r(64)},
		{begin + "     2→@@" + end, r(64) + "\n     3→" + r(64)},
		{"postgres://app:@@@db:5432/shop", "hunter2"},
		{"redis://:@@@cache", "p@ss&" + r(8)},
		{"curl -H 'Authorization: Bearer @@' x", r(32)},
		{`{"Authorization": "Basic @@"}`, "dXNlcjpo" + "dW50ZXIy"},
		{`h.Set("Authorization", "token @@")`, draw(rng, hex, 40)},
		{"A=1\nMAPS_KEY=@@\nB=2", draw(rng, hex, 32)},
		{"export DB_PASSWORD=@@", "correcthorse"},
		{`DB_PASSWORD="@@"`, "correct horse & battery"},
		{"DB_PASS=@@", "Tr0ub4dor&3"},
		{"aws_secret_access_key = @@", r(20) + "/" + r(19)},
		{`{"apiKey":"@@","n":1}`, r(32)},
		{"  password: @@\n", "hunter22"},
		{`conn(password="@@")`, "s3cr3t!x"},
		{"Server=db;Password=@@;Port=1", "Winter2026"},
		{"GET /v1?access_token=@@&x=1", r(40)},
		{"login --token @@ now", r(30)},
		{"X-Subscription-Token: @@", r(31)},
		{"//registry/:_authToken=@@", r(36)},
		{`os.environ["SERVICE_TOKEN"] = '@@'`, r(24)},
	}
}

func escaped(text string) string {
	b, _ := json.Marshal(text)
	return string(b)
}

func TestSecretsAreRedactedAndRefused(t *testing.T) {
	for seed := range uint64(20) {
		for _, l := range leaks(seed) {
			text, want := l.with(l.secret), l.with(secrets.Mark)
			if got := secrets.Redact(text); got != want {
				t.Errorf("Redact(%q) = %q", text, got)
			}
			if got := secrets.Redact(escaped(text)); got != escaped(want) {
				t.Errorf("Redact(%s) = %s", escaped(text), got)
			}
			if err := secrets.Check(text); err == nil || strings.Contains(err.Error(), l.secret) {
				t.Errorf("Check(%q) = %v", text, err)
			}
			if err := secrets.Check(want); err != nil {
				t.Errorf("Check(%q) = %v", want, err)
			}
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"The staging key lives in ~/.ssh/staging",
		"The password is in the vault. Token: rotated monthly. API key: ask infrastructure.",
		"OPENAI_API_KEY=sk-your-api-key-goes-here", "BRAVE_API_KEY=<key>", "API_KEY=$OTHER_KEY", "TOKEN=${CI_TOKEN}", "API_KEY=...",
		"GITHUB_TOKEN=ghp" + "_" + strings.Repeat("x", 36), "AK" + "IAIOSFODNN7EXAMPLE", "API_KEY=\nOTHER=12345678",
		"SSH_PRIVATE_KEY=/home/ann/.ssh/id_ed25519", "POSTGRES_PASSWORD=postgres", "PWD=/srv/app1", "SORT_KEY=created_at",
		"postgres://user:password@localhost/db", "https://x:${TOKEN}@host", "http://host:8080?to=a@b.c", "ssh://git@host:22/x",
		"Authorization: Bearer $TOKEN", "uses Bearer authentication throughout", `Authorization: "Bearer " + token`,
		"A key file starts with -----BEGIN RSA " + "PRIVATE KEY----- and must never be committed.",
		"commit 9fceb02d0ae598e95dc970b74767f19372d61af8", `{"key":"3f2504e0-4f89-11d3-9a0c-0305e82c3301"}`,
		`"nextPageToken": "Cg0KC2FiYzEyM2RlZjQ1Ng7h"`, "CACHE_KEY=9fceb02d0ae598e95dc970b74767f193",
		"token := lexer.NextToken2(input)", "password = user.password1", "password: string;", "secret: Uint8Array", `if password == "a1b2c3d4" {`,
		`API_KEY = os.getenv("API_KEY")`, "const API_KEY=process.env.API_KEY;", `RESET_PASSWORD = "resetPassword"`,
		"--- PASS: TestSHA256 (0.01s)",
		"PrivateKey: testRSA2048PrivateKey,", "OPEN_KEY=n++,CLOSE_KEY=n++,TRUE2=n++,TRUE3=n++",
		`"encryptionKey": "arn:aws:kms:us-west-2:123456789012:key/c9fe2447"`, `"ClientToken": "4752b573-40a6-4eac-a8a4-a72058761219"`,
		"task-management-system-overview-2024", "sk-learn-is-a-library-for-models", "npm_config_registry_url_for_the_whole_team",
		"👨‍👩‍👧 ❤️ 🇳🇱 🏴‍☠️ 🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
		"می\u200cخواهم שלום\u200f 認証の修正 Кэш", "password: 请输入您的密码", "na\xEFve",
	} {
		if got := secrets.Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
		if err := secrets.Check(text); err != nil {
			t.Errorf("Check(%q) = %v", text, err)
		}
	}
}

// BenchmarkRedact shows the usual speed, and that text made of cues costs no more per byte as it grows.
func BenchmarkRedact(b *testing.B) {
	for name, piece := range map[string]string{
		"code":   "\tif err := db.Query(ctx, key); err != nil {\n\t\treturn fmt.Errorf(\"reading the orders: %w\", err)\n\t}\n",
		"prefix": "sk-", "name": "key=", "jwt": `\u0041eyJ`,
		"command": "curl ", "call": "auth(", "cookie": "cookie:a=1;", "manifest": "kind: Secret\ndata:\n", "secrets": "DB_PASS=hunter2 ",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			text := strings.Repeat(piece, size/len(piece))
			b.Run(name+"/"+strconv.Itoa(size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					secrets.Redact(text)
				}
			})
		}
	}
}

func TestKnownValues(t *testing.T) {
	known := []string{"", "ollama", "plainlookingvalue"}
	if got := secrets.Redact("ollama sent plainlookingvalue", known...); got != "ollama sent "+secrets.Mark {
		t.Errorf("got %q", got)
	}
	if err := secrets.Check("a\nb plainlookingvalue", known...); err == nil || !strings.HasPrefix(err.Error(), "line 2 ") {
		t.Errorf("got %v", err)
	}
	if err := secrets.Check("ollama", known...); err != nil {
		t.Error(err)
	}
}

func TestHiddenCharactersAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"a\u202Eb":    "U+202E",
		"a\u2066b":    "U+2066",
		"a\U000E0041": "U+E0041",
		"🏴\U000E0072\U000E006D\U000E0072\U000E0066\U000E007F": "U+E0072",
	} {
		if err := secrets.Check(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check(%q) = %v, want %s", text, err, want)
		}
		if got := smoltext.ForModel(text); secrets.Check(got) != nil || !strings.HasPrefix(got, text[:1]) {
			t.Errorf("ForModel(%q) = %q", text, got)
		}
	}
}

func TestFileNames(t *testing.T) {
	for want, names := range map[bool]string{
		true:  `.env app/.env.local prod.env .ENV id_ed25519 /h/.ssh/staging tls/server.key C:\u\.aws\credentials .npmrc .codex/auth.json`,
		false: `.env.example .env.local.sample env.go id_rsa.pub .ssh/config keys.go secrets.go credentials/doc.md config.json .env.d.ts`,
	} {
		for name := range strings.FieldsSeq(names) {
			if secrets.IsFile(name) != want {
				t.Errorf("IsFile(%q) = %v", name, !want)
			}
		}
	}
}

func TestRedactedJSONStaysValid(t *testing.T) {
	pieces := []string{`"`, `'`, `\`, "\n", " ", "=", ":", "&", "é", "://", "@", "/", "API_KEY", "password", "Bearer ", "sk-", "eyJ", "-----"}
	for _, l := range leaks(0) {
		pieces = append(pieces, l.secret, l.with(l.secret), l.with(""))
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		text = text[:rapid.IntRange(0, len(text)).Draw(t, "cut")]
		secrets.Redact(text)
		if got := secrets.Redact(escaped(text)); !json.Valid([]byte(got)) {
			t.Fatalf("%s became %s", escaped(text), got)
		}
	})
}
