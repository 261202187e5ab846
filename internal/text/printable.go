package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// sequences matches a terminal's colour and cursor codes, and its title, link and clipboard commands.
var sequences = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]P_^X][^\x07\x1b\n]*(\x07|\x1b\\)|\(B)`)
})

// Printable returns s without anything that a terminal would obey: escape
// sequences, control characters but for tab and newline, and direction overrides.
func Printable(s string) string {
	if strings.Contains(s, "\x1b") {
		s = sequences().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		override := '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
		if override || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}
