package sessions

import (
	"strings"

	"smol/internal/text"
)

const snippetLength = 280

// snippet returns one line of about snippetLength characters that holds the bytes from start to end.
func snippet(content string, start, end int) string {
	leadIn := max(0, snippetLength-(end-start)) / 3
	from := max(0, min(start-leadIn, len(content)-snippetLength+len("…")))
	if line := strings.LastIndexByte(content[from:start], '\n'); line >= 0 && len(content) > snippetLength {
		from += line + 1
	} else if space := strings.IndexByte(content[from:start], ' '); from > 0 && space >= 0 {
		from += space + 1
	}
	from = text.CharacterStart(content, from)
	enough := content[from:min(len(content), from+8*snippetLength)]
	line := text.OneLine(text.Printable(enough))
	if from > 0 {
		line = "…" + line
	}
	return text.Clip(strings.ToValidUTF8(line, ""), snippetLength)
}
