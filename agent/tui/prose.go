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
	tooDeep   = regexp.MustCompile(`(?m)^( *(>|[-*+] |\d+[.)] )){8}|^[ >]{40,}[-*+>\d]`) // Glamour's time is cubic in the depth
	lineStart = regexp.MustCompile(`^[ │]*(• |\d+\. |\[.\] )?`)
)

// prose draws a part of some Markdown that is no code block.
func (l *look) prose(source string) (lines []string) {
	if len(source) > maxStyled || tooDeep.MatchString(source) {
		return wrap(source, l.width-1)
	}
	out := l.styled(source, 0) // it would pad every line and not indent a list's, so it wraps only tables
	if tableRule.MatchString(source) && lipgloss.Width(out) >= l.width {
		out = l.styled(source, l.width-1)
	}
	for line := range strings.Lines(out) {
		if bare := strings.TrimRight(ansi.Strip(line), " \n"); bare != "" {
			lines = append(lines, l.hang(ansi.Truncate(strings.TrimSuffix(line, "\n"), ansi.StringWidth(bare), ""), bare)...)
		} else if len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, "")
		}
	}
	if len(lines) > 0 && lines[len(lines)-1] == "" {
		return lines[:len(lines)-1]
	}
	return lines
}

// styled is Glamour's work, or the source itself where nothing else would show.
func (l *look) styled(source string, width int) (out string) {
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(l.proseStyle()), glamour.WithWordWrap(width),
		glamour.WithPreservedNewLines(), glamour.WithInlineTableLinks(true), glamour.WithChromaFormatter("terminal16m"))
	if err == nil {
		out, err = renderer.Render(mistaken.ReplaceAllStringFunc(source, disguise))
	}
	if err != nil || strings.TrimSpace(ansi.Strip(out)) == "" {
		return source
	}
	return reveal(hyperlink.ReplaceAllString(out, ""))
}

// hang wraps a line under its own start, past any bullet or bar.
func (l *look) hang(line, bare string) []string {
	start, _ := text.Split(lineStart.FindString(bare), l.width/2)
	if columns(bare) < l.width {
		return []string{line}
	}
	n := text.Len(start)
	lines := wrap(ansi.TruncateLeft(line, n, ""), l.width-1-n)
	bars := strings.TrimRight(start, " •0123456789.[]x✓")
	under := l.muted.Render(bars) + strings.Repeat(" ", n-text.Len(bars))
	for i := range lines {
		if i == 0 {
			lines[i] = ansi.Truncate(line, n, "") + lines[i]
		} else {
			lines[i] = under + lines[i]
		}
	}
	return lines
}

func (l *look) proseStyle() (s glam.StyleConfig) {
	on, colour := new(true), func(name string) *string { return new(l.colours[name]) }
	s.Heading.StylePrimitive = glam.StylePrimitive{Bold: on, Color: colour("accent"), BlockSuffix: "\n"}
	s.H1.Underline = on
	s.Strong.Bold, s.Emph.Italic, s.Strikethrough.CrossedOut = on, on, on
	s.BlockQuote = glam.StyleBlock{Indent: new(uint(1)), IndentToken: new("│ "), StylePrimitive: glam.StylePrimitive{Italic: on}}
	s.List.LevelIndent, s.Item.BlockPrefix, s.Enumeration.BlockPrefix = 2, "• ", ". "
	s.Task.Ticked, s.Task.Unticked = "[✓] ", "[ ] "
	s.HorizontalRule = glam.StylePrimitive{Color: colour("border"), Format: "\n" + strings.Repeat("─", 20) + "\n"}
	s.Link = glam.StylePrimitive{Color: colour("accent"), Underline: on}
	s.Image = s.Link
	s.CodeBlock.Theme, s.CodeBlock.Margin = l.syntax.Name, new(uint(2))
	if s.Code.Color = colour("code"); l.profile <= colorprofile.ASCII {
		s.Code.Prefix, s.Code.Suffix = "`", "`"
	}
	return s
}
