package secrets

import "strings"

// lookahead bounds what a rule reads before it has decided.
const lookahead = 256

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isAlnum(c byte) bool  { return isLower(c) || isUpper(c) || isDigit(c) }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isToken(c byte) bool  { return isDotted(c) || isBase64(c) || c == '~' || c == '%' || c == '|' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// isBare holds for the bytes of a value that has no quotes around it.
func isBare(c byte) bool { return c > ' ' && c != '\\' && !isQuote(c) }

// run returns where the bytes of a class that start at from end. JSON's
// escapes for punctuation (\/ and \u0026) count as the byte that they stand for.
func run(text string, from int, class func(byte) bool) int {
	for from < len(text) {
		c, width := text[from], 1
		if c == '\\' {
			c, width = unescape(text[from:])
		}
		if !class(c) {
			break
		}
		from += width
	}
	return from
}

// peek is run, for at most lookahead bytes.
func peek(text string, from int, class func(byte) bool) int {
	return run(text[:min(len(text), from+lookahead)], from, class)
}

func unescape(text string) (c byte, width int) {
	switch {
	case strings.HasPrefix(text, `\/`):
		return '/', 2
	case len(text) >= 6 && text[1:4] == "u00":
		const digits = "0123456789abcdef"
		return byte(strings.IndexByte(digits, text[4]|0x20)<<4 | strings.IndexByte(digits, text[5]|0x20)), 6
	}
	return '\\', 1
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
	colour := back(1) == 'm' && (back(2) == '[' || isDigit(back(2)) && strings.ContainsAny(text[max(0, at-5):at], "[;"))
	if back(6) == '\\' && back(5) == 'u' {
		escaped, _ := unescape(text[at-6:])
		return !isWord(escaped)
	}
	return !isAlnum(back(1)) || back(2) == '\\' || back(3) == '%' || colour
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// containsAny reports whether text contains one of the space-separated parts.
func containsAny(text, parts string) bool {
	for part := range strings.FieldsSeq(parts) {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// oneOf reports whether word is in a list that has a space on both sides of each.
func oneOf(word, list string) bool { return strings.Contains(list, " "+word+" ") }
