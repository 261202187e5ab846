package words

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A class is what a character does in a word.
type class uint8

const (
	space class = iota // anything that separates words
	lower              // also letters that have no case
	upper
	digit
	underscore
	mark      // a combining accent or vowel sign
	ideograph // a letter of a script that is written without spaces
)

var ascii = func() (table [256]class) {
	for c := range 26 {
		table['a'+c] = lower
		table['A'+c] = upper
	}
	for c := range 10 {
		table['0'+c] = digit
	}
	table['_'] = underscore
	return table
}()

func classAt(text string, i int) (kind class, size int) {
	if c := text[i]; c < utf8.RuneSelf {
		return ascii[c], 1
	}
	return wideClass(text[i:])
}

func wideClass(text string) (kind class, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r >= '\u2190' && r <= '\u2bff': // arrows and box drawing, which fill terminal output
		return space, size
	case unicode.IsMark(r) || r == 'ﾞ' || r == 'ﾟ':
		return mark, size
	case unicode.IsDigit(r):
		return digit, size
	case !unicode.IsLetter(r):
		return space, size
	case unicode.IsUpper(r):
		return upper, size
	case r == 'ー' || r == 'ｰ' || r >= 'ก' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai):
		return ideograph, size
	}
	return lower, size
}

// fold appends word to dst in lower case, without accents or underscores, up to about MaxLen bytes.
func fold(dst []byte, word string) []byte {
	for i := 0; i < len(word) && len(dst) < MaxLen; {
		c := word[i]
		if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(word[i:])
			pieces := norm.NFKD.PropertiesString(word[i:]).Decomposition()
			if pieces == nil {
				dst = foldRune(dst, r)
			}
			for _, piece := range string(pieces) {
				dst = foldRune(dst, piece)
			}
			i += size
			continue
		}
		if ascii[c] != underscore {
			dst = append(dst, c|0x20) // digits have this bit already
		}
		i++
	}
	return dst
}

func foldRune(dst []byte, r rune) []byte {
	accent := r >= '\u0300' && r <= '\u036f' || r == '\u3099' || r == '\u309a' || unicode.Is(unicode.Variation_Selector, r)
	if accent || r < utf8.RuneSelf && ascii[r] == space {
		return dst
	}
	r = unicode.ToLower(r)
	if plain, ok := plainLetters[r]; ok {
		return append(dst, plain...)
	}
	return utf8.AppendRune(dst, r)
}

// plainLetters spells the letters that Unicode does not decompose.
var plainLetters = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'ς': "σ"}
