package text

import (
	"strings"
	"unicode/utf8"
)

const (
	blackFlag = '\U0001F3F4'
	firstTag  = '\U000E0000'
	cancelTag = '\U000E007F'
)

// ForModel returns untrusted text without what a terminal would obey and what
// a person could not see, though a model would read it.
func ForModel(s string) string { return withoutHidden(Printable(s)) }

func withoutHidden(s string) string {
	var out strings.Builder
	for at, r := FindHidden(s); at >= 0; at, r = FindHidden(s) {
		out.WriteString(s[:at])
		s = s[at+utf8.RuneLen(r):]
	}
	if out.Len() == 0 {
		return s
	}
	return out.String() + s
}

// FindHidden finds the first direction override or tag character, or returns -1.
// Joiners and direction marks pass: Persian, Hebrew and emoji need them, and
// they can neither reverse a word nor carry text.
func FindHidden(s string) (at int, r rune) {
	for at < len(s) {
		r, width := utf8.DecodeRuneInString(s[at:])
		switch {
		case r == blackFlag:
			width += flagTags(s[at+width:])
		case '\u202A' <= r && r <= '\u202E', '\u2066' <= r && r <= '\u2069', firstTag <= r && r <= cancelTag:
			return at, r
		}
		at += width
	}
	return -1, 0
}

// flagTags measures the tags that turn a black flag into that of England,
// Scotland or Wales, the only such emoji. Other tags could spell anything.
func flagTags(s string) int {
	for _, region := range []string{"gbeng", "gbsct", "gbwls"} {
		tags := strings.Map(func(r rune) rune { return firstTag + r }, region) + string(cancelTag)
		if strings.HasPrefix(s, tags) {
			return len(tags)
		}
	}
	return 0
}
