package text

import "unicode/utf8"

// CharacterStart moves a byte offset back to the start of the character that it lies in. Past the end of s, it gives the end.
func CharacterStart[T string | []byte](s T, offset int) int {
	if offset >= len(s) {
		return len(s)
	}
	for offset > 0 && !utf8.RuneStart(s[offset]) {
		offset--
	}
	return offset
}

// FirstBytes returns as many whole characters of s as fit in n bytes.
func FirstBytes(s string, n int) string { return s[:CharacterStart(s, n)] }
