package tui

import (
	"regexp"
	"strings"

	"charm.land/glamour/v2"
	glam "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"smol/internal/text"
)

// Glamour drops what looks like HTML, as in Vec<T>, and decodes entities, of
// which &#27; is an escape; and Markdown makes a bold init.py of __init__.py.
// So it sees private characters for those <, & and _.
var (
	mistaken = regexp.MustCompile(`<[A-Za-z/!?]|&#|&[A-Za-z]|__[a-z]\w*__`)
	disguise = strings.NewReplacer("<", "\U0010fffc", "&", "\U0010fffd", "_", "\U0010fffb").Replace
	reveal   = strings.NewReplacer("\U0010fffc", "<", "\U0010fffd", "&", "\U0010fffb", "_").Replace

	hyperlink = regexp.MustCompile("\x1b]8;[^\a]*\a")
	tableRule = regexp.MustCompile(`(?m)^[ >|:-]*(\|[ :]*-|-[ :]*\|)[ |:-]*$`)
	lineStart = regexp.MustCompile(`^[ │]*(• |\d+\. |\[.\] )?`)

	// Glamour's time is cubic in the depth of lists and quotes.
	tooDeep = regexp.MustCompile(`(?m)^( *(>|[-*+] |\d+[.)] )){8}|^[ >]{40,}[-*+>\d]`)
)

// prose draws a part of some Markdown that is no code block.
func (r *renderer) prose(source string) (lines []string) {
	if len(source) > maxStyled || tooDeep.MatchString(source) {
		return wrap(source, r.width-1)
	}
	// Glamour wraps only tables: it would pad every other line, and not indent the lines of a list item.
	out := r.styled(source, 0)
	if tableRule.MatchString(source) && lipgloss.Width(out) >= r.width {
		out = r.styled(source, r.width-1)
	}
	for line := range strings.Lines(out) {
		if bare := strings.TrimRight(ansi.Strip(line), " \n"); bare != "" {
			unpadded := ansi.Truncate(strings.TrimSuffix(line, "\n"), ansi.StringWidth(bare), "")
			lines = append(lines, r.hangingIndent(unpadded, bare)...)
		} else if len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, "")
		}
	}
	if len(lines) > 0 && lines[len(lines)-1] == "" {
		return lines[:len(lines)-1]
	}
	return lines
}

// styled returns Glamour's rendering, or the source itself if that fails or is blank.
func (r *renderer) styled(source string, width int) (out string) {
	term, err := glamour.NewTermRenderer(glamour.WithStyles(r.proseStyle()), glamour.WithWordWrap(width),
		glamour.WithPreservedNewLines(), glamour.WithInlineTableLinks(true), glamour.WithChromaFormatter("terminal16m"))
	if err == nil {
		out, err = term.Render(mistaken.ReplaceAllStringFunc(source, disguise))
	}
	if err != nil || strings.TrimSpace(ansi.Strip(out)) == "" {
		return source
	}
	return reveal(hyperlink.ReplaceAllString(out, ""))
}

// hangingIndent wraps a line under its own start, past any bullet or bar.
func (r *renderer) hangingIndent(line, bare string) []string {
	start, _ := text.Split(lineStart.FindString(bare), r.width/2)
	if columns(bare) < r.width {
		return []string{line}
	}
	n := text.Len(start)
	lines := wrap(ansi.TruncateLeft(line, n, ""), r.width-1-n)
	bars := strings.TrimRight(start, " •0123456789.[]x✓")
	under := r.muted.Render(bars) + strings.Repeat(" ", n-text.Len(bars))
	for i := range lines {
		if i == 0 {
			lines[i] = ansi.Truncate(line, n, "") + lines[i]
		} else {
			lines[i] = under + lines[i]
		}
	}
	return lines
}

func (r *renderer) proseStyle() (s glam.StyleConfig) {
	on := new(true)
	colour := func(name string) *string { return new(r.colours[name]) }
	s.Heading.StylePrimitive = glam.StylePrimitive{Bold: on, Color: colour("accent"), BlockSuffix: "\n"}
	s.H1.Underline = on
	s.Strong.Bold = on
	s.Emph.Italic = on
	s.Strikethrough.CrossedOut = on
	s.BlockQuote = glam.StyleBlock{Indent: new(uint(1)), IndentToken: new("│ ")}
	s.BlockQuote.Italic = on
	s.List.LevelIndent = 2
	s.Item.BlockPrefix, s.Enumeration.BlockPrefix = "• ", ". "
	s.Task.Ticked, s.Task.Unticked = "[✓] ", "[ ] "
	s.HorizontalRule = glam.StylePrimitive{Color: colour("border"), Format: "\n" + strings.Repeat("─", 20) + "\n"}
	s.Link = glam.StylePrimitive{Color: colour("accent"), Underline: on}
	s.Image = s.Link
	s.CodeBlock.Theme, s.CodeBlock.Margin = r.syntax.Name, new(uint(2))
	s.Code.Color = colour("code")
	if r.profile <= colorprofile.ASCII {
		s.Code.Prefix, s.Code.Suffix = "`", "`"
	}
	return s
}
