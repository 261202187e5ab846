package secrets

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"smol/internal/text"
)

// A class is a set of bytes.
type class [256]bool

const (
	digitChars = "0123456789"
	lowerChars = "abcdefghijklmnopqrstuvwxyz"
	upperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnumChars = lowerChars + upperChars + digitChars
)

var (
	digit        = only(digitChars)
	lower        = only(lowerChars)
	upper        = only(upperChars)
	letter       = only(lowerChars + upperChars)
	alnum        = only(alnumChars)
	hex          = only(digitChars + "abcdefABCDEF")
	upperOrDigit = only(upperChars + digitChars)
	identifier   = only(alnumChars + "_")
	dashed       = only(alnumChars + "_-")
	dotted       = only(alnumChars + "_-.")
	base64Char   = only(alnumChars + "+/=")
	tokenChar    = only(alnumChars + "_-.+/=~%|")
	symbol       = only("!@#$%^&*+?~")
	blank        = only(" \t")
	quoteChar    = only("\"'`")
	bareChar     = except(" \"'`\\") // of a value that has no quotes around it
	lineChar     = except("")
)

func only(chars string) *class {
	var c class
	for i := range len(chars) {
		c[chars[i]] = true
	}
	return &c
}

// except returns all bytes but chars and the control characters. A tab goes with a space.
func except(chars string) *class {
	var c class
	c['\t'] = !strings.Contains(chars, " ")
	for b := ' '; b < 256; b++ {
		c[b] = strings.IndexByte(chars, byte(b)) < 0
	}
	return &c
}

// prefix returns the length of the part of s that starts it and lies in the class.
func (c *class) prefix(s string) int {
	for i := range len(s) {
		if !c[s[i]] {
			return i
		}
	}
	return len(s)
}

// suffix is prefix from the other end.
func (c *class) suffix(s string) int {
	n := 0
	for n < len(s) && c[s[len(s)-1-n]] {
		n++
	}
	return n
}

func (c *class) all(s string) bool { return c.prefix(s) == len(s) }

func (c *class) any(s string) bool {
	for i := range len(s) {
		if c[s[i]] {
			return true
		}
	}
	return false
}

func toLower(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

// unescape reads the JSON escape that starts text, however often it was escaped again.
// A character beyond ASCII gives the byte 0x80, and an escape that JSON does not have gives a backslash.
func unescape(text string) (c byte, width int) {
	const deepest = 8
	for width < min(len(text), deepest) && text[width] == '\\' {
		width++
	}
	rest := text[width:]
	if rest == "" {
		return '\\', width
	}
	if i := strings.IndexByte(`nrtbf/"'`, rest[0]); i >= 0 {
		return "\n\r\t\b\f/\"'"[i], width + 1
	}
	if len(rest) >= 5 && rest[0] == 'u' && hex.all(rest[1:5]) {
		code, _ := strconv.ParseUint(rest[1:5], 16, 16)
		return byte(min(code, utf8.RuneSelf)), width + 5
	}
	return '\\', width
}

// unescaped returns text with each escape replaced by the byte that it stands for.
func unescaped(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	var out []byte
	for c := (cursor{text: text}); c.at < len(text); c.step() {
		out = append(out, c.peek())
	}
	return string(out)
}

// startsWord reports whether no word runs into the place. An escape before it
// (\n, \u003d, %3D, a terminal colour) ends in a letter but is not a word.
func startsWord(text string, at int) bool {
	back := func(n int) byte {
		if n > at {
			return 0
		}
		return text[at-n]
	}
	if !alnum[back(1)] {
		return true
	}
	if back(6) == '\\' && back(5) == 'u' {
		escaped, _ := unescape(text[at-6:])
		return !dashed[escaped]
	}
	afterCode := digit[back(2)] && strings.ContainsAny(text[max(0, at-5):at], "[;")
	isColour := back(1) == 'm' && (back(2) == '[' || afterCode)
	return back(2) == '\\' || back(3) == '%' || isColour
}

// A wordSet holds the words of a list that is separated by white space.
type wordSet map[string]bool

func setOf(list string) wordSet {
	return text.Set(list)
}

func (set wordSet) hasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}
