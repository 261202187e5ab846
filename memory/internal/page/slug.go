package page

import (
	"cmp"
	"strings"
	"unicode"

	"smol/internal/text"
)

// maxSlugBytes leaves room for a date and a suffix in the 255 bytes of a file name.
const maxSlugBytes = 220

// Slug makes s part of a file name: its letters and digits in any script,
// lower-cased, joined by hyphens and cut to n. With none it returns otherwise.
func Slug(s string, n int, otherwise string) string {
	parts := strings.FieldsFunc(Fold(s), func(r rune) bool {
		// Many scripts write their vowels as marks.
		return !unicode.In(r, unicode.L, unicode.N, unicode.M) || unicode.Is(unicode.Variation_Selector, r)
	})
	slug, _ := text.Split(strings.Join(parts, "-"), n)
	slug = text.FirstBytes(slug, maxSlugBytes)
	return cmp.Or(strings.TrimRight(slug, "-"), otherwise)
}
