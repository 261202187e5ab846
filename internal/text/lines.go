package text

import (
	"iter"
	"strings"
)

// LF returns s with every line end, CRLF or CR, as LF.
func LF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// A Line is one line of a text.
type Line struct {
	Text       string // without its line end
	Start, End int    // in bytes, with its line end
}

// Lines yields the lines of s, whether they end in LF, CRLF or CR.
func Lines(s string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		start := 0
		for rest := range strings.Lines(s) {
			for rest != "" {
				content, after, _ := strings.Cut(strings.TrimSuffix(rest, "\n"), "\r")
				size := len(rest)
				if after != "" { // a lone CR ends the line before the LF does
					size = len(content) + 1
				}
				if !yield(Line{content, start, start + size}) {
					return
				}
				rest = rest[size:]
				start += size
			}
		}
	}
}
