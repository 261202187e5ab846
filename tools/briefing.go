package tools

import (
	"strings"

	"smol/internal/safefile"
	"smol/internal/text"
)

// briefingMap is the most characters of the map in a briefing.
const briefingMap = 1500

// Briefing is what a model needs to carry on after a compaction. It is empty
// outside a project, and leaves out whatever cannot be read.
func (t *Tools) Briefing() string {
	p, err := t.Project()
	if err != nil {
		return ""
	}
	body := mapHead(p.Root)
	if body == "" {
		return ""
	}
	return "# smol briefing" + body
}

func mapHead(root string) string {
	page, err := safefile.In(root, ".smol", "codemap.md").Read()
	if err != nil || len(page) == 0 {
		return ""
	}
	return "\n\nThe code map, .smol/codemap.md, begins:\n\n" + wholeLines(text.Decode(page), briefingMap)
}

// wholeLines shortens s to limit characters, at the end of a line if there is one.
func wholeLines(s string, limit int) string {
	head, rest := text.Split(strings.TrimSpace(text.Printable(s)), limit)
	if rest == "" {
		return head
	}
	if end := strings.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end+1]
	}
	return head + "…"
}
