package tui

import (
	"cmp"
	"regexp"
	"strings"

	"charm.land/glamour/v2"
	glam "charm.land/glamour/v2/ansi"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"smol/internal/text"
)

// firstPart returns the length of the first part of some Markdown that nothing
// after it can change, or 0. A part is a code block, or ends at an empty line.
func firstPart(source string) int {
	var offset int
	var fence string
	var begun, gap, nested bool
	for line := range strings.Lines(source) {
		whole, blank := strings.HasSuffix(line, "\n"), strings.TrimSpace(line) == ""
		indented := line[0] == ' ' || line[0] == '\t'
		switch {
		case fence != "":
			if whole && closes(line, fence) {
				if fence = ""; !nested {
					return offset + len(line)
				}
			}
		case begun && !blank && !indented && (gap || whole && fenceOf(line) != ""):
			return offset
		default:
			fence, nested, begun, gap = fenceOf(line), indented, begun || !blank, blank
		}
		offset += len(line)
	}
	return 0
}

// fenceOf returns the backticks or tildes with which a line opens a code block.
func fenceOf(line string) string {
	line = strings.TrimSpace(line)
	for _, mark := range []string{"`", "~"} {
		if info := strings.TrimLeft(line, mark); len(line)-len(info) >= 3 && !strings.Contains(info, "`") {
			return line[:len(line)-len(info)]
		}
	}
	return ""
}

func closes(line, fence string) bool {
	return strings.HasPrefix(fenceOf(line), fence) && strings.Trim(line, fence[:1]+" \t\r\n") == ""
}

// markdown draws Markdown. Only lines of code may be wider than the screen.
func (l *look) markdown(source string) (lines []string) {
	for source = clean(source); strings.TrimSpace(source) != ""; {
		n := cmp.Or(firstPart(source), len(source))
		part := strings.Trim(source[:n], "\n")
		if source = source[n:]; len(lines) > 0 {
			lines = append(lines, "")
		}
		if head, body, _ := strings.Cut(part, "\n"); fenceOf(head) != "" && head[0] != ' ' {
			lines = append(lines, l.codeBlock(head, body)...)
		} else {
			lines = append(lines, l.prose(part)...)
		}
	}
	return lines
}

// maxStyled is the size of the largest part that is parsed; a larger one is shown as it is, at once.
const maxStyled = 64 << 10

// codeBlock draws code from the first column and unwrapped, so that it can be copied.
func (l *look) codeBlock(head, body string) []string {
	fence, end := fenceOf(head), strings.LastIndex(body, "\n")+1
	closed := closes(body[end:], fence)
	if closed {
		body = body[:end]
	}
	language, _, _ := strings.Cut(strings.TrimSpace(head[len(fence):]), " ")
	lines := append([]string{l.clip(l.muted.Render(head))}, l.highlight(language, strings.TrimSuffix(body, "\n"))...)
	if closed {
		lines = append(lines, l.clip(l.muted.Render(fence)))
	}
	return lines
}

func (l *look) highlight(language, code string) []string {
	if language == "" || len(code) > maxStyled {
		return strings.Split(code, "\n")
	}
	tokens, err := chroma.Coalesce(cmp.Or(lexers.Get(language), lexers.Fallback)).Tokenise(nil, code)
	if err != nil {
		return strings.Split(code, "\n")
	}
	var out strings.Builder
	usual := l.syntax.Get(chroma.Text).Colour
	for token := range tokens.Stdlib() {
		colour := l.syntax.Get(token.Type).Colour
		if colour == usual || !colour.IsSet() || token.Type == chroma.Error || strings.TrimSpace(token.Value) == "" {
			out.WriteString(token.Value)
			continue
		}
		on := ansi.Style{}.ForegroundColor(ansi.RGBColor{R: colour.Red(), G: colour.Green(), B: colour.Blue()}).String()
		out.WriteString(on + strings.ReplaceAll(token.Value, "\n", ansi.ResetStyle+"\n"+on) + ansi.ResetStyle)
	}
	return strings.Split(out.String(), "\n")[:strings.Count(code, "\n")+1] // a lexer may add a line end
}

// Glamour drops what looks like HTML, as in Vec<T>, and decodes entities, of
// which &#27; is an escape. So it sees private characters for those < and &.
var (
	htmlStart = regexp.MustCompile(`<[A-Za-z/!?]|&#|&[A-Za-z]`)
	hideHTML  = strings.NewReplacer("<", "\U0010fffc", "&", "\U0010fffd").Replace
	showHTML  = strings.NewReplacer("\U0010fffc", "<", "\U0010fffd", "&").Replace

	hyperlink = regexp.MustCompile("\x1b]8;[^\a]*\a")
	tableRule = regexp.MustCompile(`(?m)^[ >|:-]*(\|[ :]*-|-[ :]*\|)[ |:-]*$`)
	lineStart = regexp.MustCompile(`^[ │]*(• |\d+\. |\[.\] )?`)
)

func (l *look) prose(source string) (lines []string) {
	if len(source) > maxStyled {
		return wrap(source, l.width-1)
	}
	width := 0 // Glamour pads every line and does not indent a list's, so it wraps only tables
	if tableRule.MatchString(source) {
		width = min(l.width-1, 120)
	}
	var out string
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(l.proseStyle()), glamour.WithWordWrap(width),
		glamour.WithPreservedNewLines(), glamour.WithInlineTableLinks(true), glamour.WithChromaFormatter("terminal16m"))
	if err == nil {
		out, err = renderer.Render(htmlStart.ReplaceAllStringFunc(source, hideHTML))
	}
	if err != nil || strings.TrimSpace(ansi.Strip(out)) == "" {
		out = source
	}
	for line := range strings.Lines(showHTML(hyperlink.ReplaceAllString(out, ""))) {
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

// hang wraps a line under its own start, past any bullet or bar.
func (l *look) hang(line, bare string) []string {
	start, _ := text.Split(lineStart.FindString(bare), l.width/2)
	if ansi.StringWidth(bare) < l.width {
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
