package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"smol/internal/text"
)

// Every text from outside passes through clean or plain before it is styled.

// clean leaves nothing in s that a terminal would obey.
func clean(s string) string { return strings.ReplaceAll(text.Printable(s), "\t", "    ") }

// plain is clean, in one line.
func plain(s string) string { return text.OneLine(text.Printable(s)) }

// wider is the measure by which s takes more columns. Terminals differ on
// joined emoji, and a line must fit by both or Bubble Tea loses count of the rows.
func wider(s string) ansi.Method {
	if ansi.StringWidthWc(s) > ansi.StringWidth(s) {
		return ansi.WcWidth
	}
	return ansi.GraphemeWidth
}

func columns(s string) int { return max(ansi.StringWidthWc(s), ansi.StringWidth(s)) }

// wrap breaks text between words, and fold at the last column. In both, each line carries its own styles.
func wrap(s string, width int) []string {
	return foldAll(styledLines(wider(s).Wrap(s, max(2, width), "")), width)
}

func fold(line string, width int) []string {
	width = max(2, width)
	if len(line) <= width || columns(line) <= width {
		return []string{line}
	}
	return styledLines(ansi.HardwrapWc(ansi.Hardwrap(line, width, true), width, true))
}

func styledLines(s string) []string {
	var out strings.Builder
	styled := lipgloss.NewWrapWriter(&out)
	_, _ = styled.Write([]byte(s)) // a Builder takes everything
	_ = styled.Close()
	return strings.Split(out.String(), "\n")
}

func foldAll(lines []string, width int) (folded []string) {
	for _, line := range lines {
		folded = append(folded, fold(line, width)...)
	}
	return folded
}

func (r *renderer) clip(line string) string { return ansi.Truncate(line, r.width, "…") }

// note draws plain text behind a mark.
func (r *renderer) note(style lipgloss.Style, mark, s string) (lines []string) {
	indent := strings.Repeat(" ", text.Len(mark))
	for _, line := range wrap(strings.TrimSpace(clean(s)), r.width-1-len(indent)) {
		lines = append(lines, style.Render(mark+line))
		mark = indent
	}
	return lines
}

func tail[T any](all []T, n int) []T { return all[len(all)-min(len(all), max(0, n)):] }

func lastBytes(s string, n int) string { return strings.ToValidUTF8(s[max(0, len(s)-n):], "") }
