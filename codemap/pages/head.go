package pages

import (
	"strings"

	"smol/internal/safefile"
	"smol/internal/secrets"
	"smol/internal/text"
	"smol/internal/textfile"
)

// minCutLine is the least room in which the start of a long paragraph is worth showing.
const minCutLine = 200

// Head returns at most limit characters from the start of the root page, in whole lines
// and without comments or empty headings. It reads one file, and is empty if there is no map.
func Head(root string, limit int, known secrets.Redactor) string {
	file := safefile.In(root, Path("."))
	file.Limit = maxPage
	data, _ := file.Read()
	var head strings.Builder
	heading := ""
	for line := range strings.Lines(textfile.Decode(data)) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "<!--") && strings.HasSuffix(line, "-->") {
			continue
		}
		if strings.HasPrefix(line, "## ") {
			heading = line + "\n"
			continue
		}
		line = heading + text.Printable(known.Redact(line)) + "\n"
		heading = ""
		if text.Len(line) > limit {
			if limit >= minCutLine {
				head.WriteString(text.Clip(line, limit))
			}
			break
		}
		head.WriteString(line)
		limit -= text.Len(line)
	}
	return head.String()
}
