package quote

import (
	"hash/maphash"
	"slices"

	"smol/internal/words"
)

// A wordSet is the sorted hashes of a sentence's stems, without stop words.
type wordSet []uint64

var seed = maphash.MakeSeed()

func newWordSet(sentence string) (set wordSet) {
	for word := range new(words.Splitter).Split(sentence) {
		if !word.Part && !words.IsStop(word.Text) {
			set = append(set, maphash.Bytes(seed, words.Stem(word.Text)))
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// mostlyIn reports whether a sentence adds little to another.
func (set wordSet) mostlyIn(other wordSet) bool {
	const most = 0.7
	shared := 0
	for _, word := range set {
		if _, found := slices.BinarySearch(other, word); found {
			shared++
		}
	}
	return float64(shared) > most*float64(len(set))
}
