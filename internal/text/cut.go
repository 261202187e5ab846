// Package text cuts text to a budget, and makes it safe for a terminal, a model
// or a shell. Lengths and offsets count Unicode code points, unless they are said to be bytes.
package text

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Len returns the number of code points in s.
func Len(s string) int { return utf8.RuneCountInString(s) }

// Split returns the first n code points of s, and the rest.
func Split(s string, n int) (head, rest string) {
	for i := range s {
		if n <= 0 {
			return s[:i], s[i:]
		}
		n--
	}
	return s, ""
}

// Clip shortens s to at most n code points, the last of them an ellipsis.
func Clip(s string, n int) string {
	if _, rest := Split(s, n); rest == "" {
		return s
	}
	if n <= 0 {
		return ""
	}
	head, _ := Split(s, n-1)
	return head + "…"
}

// OneLine joins the words of s with single spaces.
func OneLine(s string) string {
	// Plain ASCII with single spaces is returned as it is, with no allocation.
	for i, r := range s {
		if r > '~' || r < ' ' || r == ' ' && (i == 0 || i == len(s)-1 || s[i+1] == ' ') {
			return strings.Join(strings.Fields(s), " ")
		}
	}
	return s
}

// Count words a number of things: "1 file", "2 files", "2 entries".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ry"):
		noun = noun[:len(noun)-1] + "ies"
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Page returns at most limit code points of s, starting at offset. When more
// remains it ends at a line if one is near, and says which offset reads on.
func Page(s string, offset, limit int) string {
	const more = "\n[%d more characters: repeat with offset=%d]"
	_, rest := Split(s, offset)
	if rest == "" && offset > 0 {
		return fmt.Sprintf("[nothing at offset %d: the text has %d characters]", offset, Len(s))
	}
	left := Len(rest)
	if left <= limit {
		return rest
	}
	head, _ := Split(rest, max(1, limit-len(fmt.Sprintf(more, left, offset+limit))))
	if end := strings.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end+1]
	}
	shown := Len(head)
	return strings.TrimSuffix(head, "\n") + fmt.Sprintf(more, left-shown, offset+shown)
}
