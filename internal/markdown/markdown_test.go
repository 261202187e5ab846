package markdown

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func roles(source string) string {
	var scanner FenceScanner
	var all []byte
	for line := range strings.Lines(source) {
		all = append(all, ".(-)"[scanner.Scan(line)])
	}
	return string(all)
}

func TestFences(t *testing.T) {
	for source, want := range map[string]string{
		"a\n```go\nb\n```\r\nc":    ".(-).",
		"````\n```\n~~~~\n  `````": "(--)",
		"```a``` b\n~~~\n~~~ x":    ".(-",
	} {
		if got := roles(source); got != want {
			t.Errorf("%q: got %s, want %s", source, got, want)
		}
	}
}

func TestNoCodeClosesItsBlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.StringMatching("[`~a \n]{0,30}").Draw(t, "code")
		if got := roles(CodeBlock("go", code)); strings.ReplaceAll(got, "-", "") != "()" || !strings.HasSuffix(got, ")") {
			t.Fatalf("%q: %s", code, got)
		}
	})
}

func TestSplitFrontMatter(t *testing.T) {
	for source, want := range map[string][2]string{
		"\n--- \r\na: 1\r\n---\r\nbody": {"a: 1\n", "body"},
		"text\n---\na\n---\n":           {"", "text\n---\na\n---\n"},
	} {
		if yaml, body, err := SplitFrontMatter(source); [2]string{yaml, body} != want || err != nil {
			t.Errorf("%q: %q, %q, %v", source, yaml, body, err)
		}
	}
	if _, _, err := SplitFrontMatter("---\na: 1\n"); !errors.Is(err, ErrUnclosed) {
		t.Errorf("got %v", err)
	}
}
