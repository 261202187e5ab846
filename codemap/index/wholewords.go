package index

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

// IsNamePart reports whether r can be part of an identifier.
func IsNamePart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_'
}

// FirstWholeWord returns the first offset that WholeWords would yield, or -1.
func FirstWholeWord(text []byte, word string) int {
	for offset := range WholeWords(text, []byte(word)) {
		return offset
	}
	return -1
}

// WholeWords yields the offsets at which word stands in text, and is not part of a longer name.
func WholeWords(text, word []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; len(word) > 0; {
			i := bytes.Index(text[from:], word)
			if i < 0 {
				return
			}
			start, end := from+i, from+i+len(word)
			before, _ := utf8.DecodeLastRune(text[:start])
			after, _ := utf8.DecodeRune(text[end:])
			if !IsNamePart(before) && !IsNamePart(after) && !yield(start) {
				return
			}
			from = end
		}
	}
}
