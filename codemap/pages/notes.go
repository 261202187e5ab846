package pages

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"smol/internal/text"
)

// People write notes into the generated list, as items of their own or at the end of smol's.
// So an update takes an item off a page only if codemap.json records that smol wrote exactly
// that item, or if doing so loses no word. Every other item is kept as a note.

// itemDigestLength is the hex digits in the record of one item.
const itemDigestLength = 12

func itemDigest(item string) string {
	return text.Digest(itemDigestLength, strings.TrimSpace(item))
}

// listDigests returns the record of a generated list.
func listDigests(list string) string {
	var digests []string
	for line := range strings.Lines(list) {
		if strings.HasPrefix(line, "- ") {
			digests = append(digests, itemDigest(line))
		}
	}
	return strings.Join(digests, " ")
}

// wasGenerated reports whether item can go from the page of dir, whose list is now as given.
func (s *status) wasGenerated(dir, list, item string) bool {
	if strings.HasPrefix(list, item+"\n") || strings.Contains(list, "\n"+item+"\n") || s.state.itemDigests()[itemDigest(item)] {
		return true
	}
	// An item without a record may be from opencode-smol, from an earlier smol, or from before codemap.json was lost.
	name := strings.Trim(strings.TrimPrefix(item, "- "), "`")
	if _, wasMapped := s.state.sums[path.Join(dir, name)]; wasMapped {
		return true
	}
	for successor := range strings.Lines(list) {
		if addsOnly(item, successor) {
			return true
		}
	}
	return false
}

// addsOnly reports whether successor starts with the same word as item, and has all the others in the same order.
func addsOnly(item, successor string) bool {
	old, current := itemWords(item), itemWords(successor)
	if len(old) == 0 || len(current) == 0 || old[0] != current[0] {
		return false
	}
	for _, word := range old {
		i := slices.Index(current, word)
		if i < 0 {
			return false
		}
		current = current[i+1:]
	}
	return true
}

// itemWords splits an item at spaces, and at the punctuation that the list itself puts between words.
func itemWords(item string) []string {
	return strings.FieldsFunc(strings.TrimPrefix(item, "- "), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("`:(),", r)
	})
}
