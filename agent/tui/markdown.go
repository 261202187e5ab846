package tui

import (
	"cmp"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/x/ansi"

	"smol/internal/markdown"
)

// firstPart returns the length of the first part of some Markdown that nothing
// after it can change, or 0. A part is a code block, or ends at an empty line.
func firstPart(source string) int {
	var offset int
	var fences markdown.FenceScanner
	var begun, afterGap, inList bool
	for line := range strings.Lines(source) {
		whole, blank := strings.HasSuffix(line, "\n"), strings.TrimSpace(line) == ""
		indented := line[0] == ' ' || line[0] == '\t'
		switch role := fences.Scan(line); {
		case role == markdown.Closing && whole && !inList:
			return offset + len(line)
		case role == markdown.Inside, role == markdown.Closing:
		case begun && !blank && !indented && (afterGap || whole && role == markdown.Opening):
			return offset
		default:
			inList = indented
			begun = begun || !blank
			afterGap = blank
		}
		offset += len(line)
	}
	return 0
}

func opensCode(line string) bool { return new(markdown.FenceScanner).Scan(line) == markdown.Opening }

// markdown draws Markdown. Only lines of code may be wider than the screen.
func (r *renderer) markdown(source string) (lines []string) {
	for source = clean(source); strings.TrimSpace(source) != ""; {
		n := cmp.Or(firstPart(source), len(source))
		part := strings.Trim(source[:n], "\n")
		source = source[n:]
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		if head, body, _ := strings.Cut(part, "\n"); opensCode(head) && head[0] != ' ' {
			lines = append(lines, r.codeBlock(head, body)...)
		} else {
			lines = append(lines, r.prose(part)...)
		}
	}
	return lines
}

// maxStyled is the size of the largest part that is parsed; a larger one is shown as it is, at once.
const maxStyled = 64 << 10

// codeBlock draws code from the first column and unwrapped, so that it can be copied.
func (r *renderer) codeBlock(head, body string) []string {
	var fences markdown.FenceScanner
	fences.Scan(head)
	info := fences.Info
	lastLine := strings.LastIndex(body, "\n") + 1
	closed := fences.Scan(body[lastLine:]) == markdown.Closing
	if closed {
		body = body[:lastLine]
	}
	language, _, _ := strings.Cut(info, " ")
	lines := []string{r.clip(r.border.Render("╭─ ") + r.muted.Render(info))}
	lines = append(lines, r.highlight(language, strings.TrimSuffix(body, "\n"))...)
	if closed {
		lines = append(lines, r.border.Render("╰─"))
	}
	return lines
}

func (r *renderer) highlight(language, code string) []string {
	if language == "" || len(code) > maxStyled {
		return strings.Split(code, "\n")
	}
	tokens, err := chroma.Coalesce(cmp.Or(lexers.Get(language), lexers.Fallback)).Tokenise(nil, code)
	if err != nil {
		return strings.Split(code, "\n")
	}
	var out strings.Builder
	usual := r.syntax.Get(chroma.Text).Colour
	for token := range tokens.Stdlib() {
		colour := r.syntax.Get(token.Type).Colour
		if colour == usual || !colour.IsSet() || token.Type == chroma.Error || strings.TrimSpace(token.Value) == "" {
			out.WriteString(token.Value)
			continue
		}
		on := ansi.Style{}.ForegroundColor(ansi.RGBColor{R: colour.Red(), G: colour.Green(), B: colour.Blue()}).String()
		out.WriteString(on + strings.ReplaceAll(token.Value, "\n", ansi.ResetStyle+"\n"+on) + ansi.ResetStyle)
	}
	return strings.Split(out.String(), "\n")[:strings.Count(code, "\n")+1] // a lexer may add a line end
}
