package secrets

import (
	"strings"
	"unicode/utf8"
)

const (
	blackFlag = '\U0001F3F4'
	firstTag  = '\U000E0000'
	cancelTag = '\U000E007F'
)

// Visible returns text without the characters that Check refuses as hidden.
func Visible(text string) string {
	var out strings.Builder
	for at, r := hidden(text); at >= 0; at, r = hidden(text) {
		out.WriteString(text[:at])
		text = text[at+utf8.RuneLen(r):]
	}
	if out.Len() == 0 {
		return text
	}
	return out.String() + text
}

// hidden finds the first direction override or tag character, or returns -1.
// Joiners and direction marks pass: Persian, Hebrew and emoji need them, and
// they can neither reverse a word nor carry text.
func hidden(text string) (at int, r rune) {
	for at < len(text) {
		r, width := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == blackFlag:
			width += flagTags(text[at+width:])
		case '\u202A' <= r && r <= '\u202E', '\u2066' <= r && r <= '\u2069', firstTag <= r && r <= cancelTag:
			return at, r
		}
		at += width
	}
	return -1, 0
}

// flagTags measures the tags that turn a black flag into that of England,
// Scotland or Wales, the only such emoji. Other tags could spell anything.
func flagTags(text string) int {
	for _, region := range []string{"gbeng", "gbsct", "gbwls"} {
		tags := strings.Map(func(r rune) rune { return firstTag + r }, region) + string(cancelTag)
		if strings.HasPrefix(text, tags) {
			return len(tags)
		}
	}
	return 0
}
