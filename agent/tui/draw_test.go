package tui

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"smol/agent"
	"smol/internal/text"
)

func rendererAt(width int) *renderer {
	l := &renderer{width: width, height: 30, profile: colorprofile.TrueColor}
	l.load(agent.Env{}, "dark", true)
	return l
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"A **b** Vec<T> &amp; `&lt;` &copy":              "A b Vec<T> &amp; &lt; &copy",
		"<div>\nkept\n</div>":                            "<div>\nkept\n</div>",
		"- one two three four five six seven eight":      "• one two three four five six\n  seven eight",
		"> one two three four five six seven eight":      "│ one two three four five six\n│ seven eight",
		strings.Repeat(">", 29*20):                       strings.TrimSpace(strings.Repeat(strings.Repeat(">", 29)+"\n", 20)),
		"1. a\n\n2. b":                                   "1. a\n\n2. b",
		"x\n````md\n```\n\ny\n````\nz":                   "x\n\n╭─ md\n```\n\ny\n╰─\n\nz",
		"```sh\necho a very long line is never broken\n": "╭─ sh\necho a very long line is never broken",
		"a\r\n\r\n```\r\nb\r\n```\r\n":                   "a\n\n╭─ \nb\n╰─",
		"| a | 値 |\n|---|---|\n| 1 | 2 |":                " a │ 値\n───┼────\n 1 │ 2",
		"Edit __init__.py, __Now__":                      "Edit __init__.py, Now",
		"[1]: https://example.com":                       "[1]: https://example.com",
		"See [the guide](https://a.example).":            "See the guide\nhttps://a.example.",
	} {
		if got := ansi.Strip(strings.Join(rendererAt(30).markdown(source), "\n")); got != want {
			t.Errorf("%q is drawn as\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestJoinedEmojiFitByEitherMeasure(t *testing.T) {
	const family, sign = "👨‍👩‍👧 ", "⚠️ "
	families, signs := strings.Repeat(family, 9), strings.Repeat(sign, 12)
	for _, source := range []string{families, signs, signs + families} {
		for _, line := range rendererAt(30).markdown(source) {
			if ansi.StringWidth(line) > 30 || ansi.StringWidthWc(line) > 30 {
				t.Errorf("%q is wider than 30 columns", line)
			}
		}
	}
}

func TestDiffNumbersItsLines(t *testing.T) {
	diff := "--- a\n+++ b\n@@ -1,2 +1,2 @@\n same\n--- old\n+++ new\n@@ -9 +9,2 @@\n x\n+y\n"
	want := "     1   same\n     2 - -- old\n     2 + ++ new\n       ⋮ \n     9   x\n    10 + y"
	if got := ansi.Strip(strings.Join(rendererAt(40).diff(diff), "\n")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if added, removed := diffSize(diff); added != 2 || removed != 1 {
		t.Errorf("+%d -%d, want +2 -1", added, removed)
	}
}

// scramble makes text of the things that trouble a parser or a terminal.
func scramble(r *rand.Rand) string {
	bits := []string{
		"word ", "longer-words here ", "\n", "\n", "\n\n", "```", "```go\n", "~~~\n", "- ", "1. ", "> ", "# ", "  ", "\t", "**", "`", "\r",
		"|a|b|\n|-|-|\n", "漢字漢字漢字", "🎉", "👩‍💻", "<b>", "[x](http://a.example/&#7;)", "&#27;[2J", "&#x9b;", "&#27", "&", "#27;", `\`,
		"\x1b[2J", "\x1b]0;x\a", "\x1b", "\u009b", "\u202e", "\xff", "@@ -1 +1 @@\n", "+",
	}
	var s strings.Builder
	for range r.IntN(40) {
		s.WriteString(bits[r.IntN(len(bits))])
	}
	return s.String()
}

func TestAnyTextFitsAndStaysText(t *testing.T) {
	r, style := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`\x1b\[[0-9;:]*m`)
	for range 400 {
		s, l := scramble(r), rendererAt(20+r.IntN(60))
		lines := slices.Concat(l.unfinished(block{kind: agent.Text, text: s}), l.unfinished(block{kind: agent.Reasoning, text: s}))
		for _, kind := range []agent.Kind{agent.Reset, agent.User, agent.Reasoning, agent.Notice, agent.ToolEnd, agent.Asking} {
			use := agent.ToolUse{Name: s, Title: s, Output: s, Diff: s, Args: map[string]any{"command": s}}
			b := block{kind: kind, text: s, call: &call{ToolUse: use, ended: true}, asked: &agent.Approval{Command: s, Diff: s}}
			lines = append(lines, l.block(b, r.IntN(2) == 0)...)
		}
		dialog, _ := newPicker(&agent.Ask{Title: s, Text: s, Choices: []agent.Choice{{Label: s, Detail: s}}}).draw(l)
		for _, line := range append(lines, dialog...) {
			bare := style.ReplaceAllString(line, "")
			if bare != text.Printable(bare) || strings.ContainsAny(bare, "\n\t") || ansi.StringWidth(line) > l.width {
				t.Fatalf("at %d columns, %q gives the line %q", l.width, s, line)
			}
		}
	}
}

func TestStreamingInPiecesEqualsAtOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		s := scramble(r)
		var whole, pieces transcript
		whole.record(agent.Event{Type: agent.Text, Text: s})
		for rest := s; rest != ""; {
			var piece string
			piece, rest = text.Split(rest, 1+r.IntN(5))
			pieces.record(agent.Event{Type: agent.Text, Text: piece})
		}
		whole.endReply()
		pieces.endReply()
		if !slices.Equal(whole.blocks, pieces.blocks) {
			t.Fatalf("%q is cut into\n%#v\nbut in pieces into\n%#v", s, whole.blocks, pieces.blocks)
		}
	}
}

func TestADiscardedReplyIsNotDrawnAgain(t *testing.T) {
	conversation := transcript{now: time.Now}
	for _, e := range []agent.Event{
		{Type: agent.Text, Text: "Wrong.\n\nStill wr"}, {Type: agent.Discard}, {Type: agent.Text, Text: "Right."}, {Type: agent.ReplyEnd},
	} {
		conversation.record(e)
	}
	lines := slices.Concat(rendererAt(60).latest(conversation.blocks, 100, true)...)
	if got, want := ansi.Strip(strings.Join(lines, "\n")), "\n· The reply broke off, and starts again.\n\nRight."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
