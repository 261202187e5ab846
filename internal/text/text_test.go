package text

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOneLineJoinsTheFields(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOf(rapid.RuneFrom([]rune("abc  é\t\n\u00a0"))).Draw(t, "text")
		if got, want := OneLine(s), strings.Join(strings.Fields(s), " "); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestPagesAddUpToTheText(t *testing.T) {
	footer := regexp.MustCompile(`\n\[\d+ more characters: repeat with offset=(\d+)\]$`)
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOfN(rapid.RuneFrom([]rune("ab é世\n")), 0, 900, -1).Draw(t, "text")
		limit := rapid.IntRange(60, 200).Draw(t, "limit")
		var read strings.Builder
		for offset := 0; ; {
			page := Page(s, offset, limit)
			if Len(page) > limit {
				t.Fatalf("a page has %d characters", Len(page))
			}
			read.WriteString(footer.ReplaceAllString(page, ""))
			next := footer.FindStringSubmatch(page)
			if next == nil {
				break
			}
			offset, _ = strconv.Atoi(next[1])
		}
		if strings.ReplaceAll(read.String(), "\n", "") != strings.ReplaceAll(s, "\n", "") {
			t.Fatalf("read %q", read.String())
		}
	})
}

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Clip("春夏秋冬", 4), "春夏秋冬"},
		{Clip("春夏秋冬", 3), "春夏…"},
		{Clip("abc", 0), ""},
		{Count(1, "entry") + Count(2, "entry") + Count(0, "match"), "1 entry2 entries0 matches"},
		{Page("abc", 9, 100), "[nothing at offset 9: the text has 3 characters]"},
		{Printable("\x1b[31mred\x1b[0m\x1b]52;c;eA==\a\r\n\tok\u009b\u202e\x1b"), "red\n\tok"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
