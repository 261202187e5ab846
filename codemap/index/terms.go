package index

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"smol/internal/words"
)

// Terms is the index of one file: a sorted run of postings. An index for each
// file, not one for all, means that an edit costs only the file that it touched.
type Terms []byte

// A Posting is the Key of a word, with how often each Field holds the word in the bits below it.
type Posting uint64

// A Key is a word's hash, in the high 44 bits.
type Key = Posting

const (
	postingSize         = 8
	keyMask     Posting = 1<<64 - 1<<20
)

// A Field is a place in a file where a word can stand, and the bits of a posting that count it.
type Field struct{ shift, limit Posting }

// The fields.
var (
	InBody    = Field{0, 511}
	InSymbols = Field{9, 31}
	InPurpose = Field{14, 1}
	InName    = Field{15, 1}
	InFolder  = Field{16, 1}
	Declared  = Field{17, 1} // the word is the whole name of a declaration
	Labelled  = Field{18, 1} // the word is the whole name of a field or a heading
)

// Count is how often a field holds the posting's word, up to the field's limit.
func (p Posting) Count(field Field) float64 { return float64(p >> field.shift & field.limit) }

// plus adds the counts of another posting of the same key, each up to its field's limit.
func (p Posting) plus(other Posting) Posting {
	body := min(p&InBody.limit+other&InBody.limit, InBody.limit)
	symbols := min(p>>InSymbols.shift&InSymbols.limit+other>>InSymbols.shift&InSymbols.limit, InSymbols.limit)
	flags := (p | other) >> InPurpose.shift << InPurpose.shift // with the key; these fields count only to 1
	return flags | symbols<<InSymbols.shift | body
}

// The constants of FNV-1a, a hash that is the same in every process and quick on short words.
const (
	hashSeed  uint64 = 14695981039346656037
	hashPrime uint64 = 1099511628211
)

// KeyOf returns the key of a word as it stands.
func KeyOf[T string | []byte](word T) Key {
	hash := hashSeed
	for i := range len(word) {
		hash = (hash ^ uint64(word[i])) * hashPrime
	}
	return spreadHash(hash)
}

// goldenRatio is the usual multiplier for mixing the bits of a hash.
const goldenRatio = 0x9E3779B97F4A7C15

// spreadHash mixes a hash so that keys lie evenly over their range.
func spreadHash(hash uint64) Key {
	return Key((hash^hash>>32)*goldenRatio) & keyMask
}

// NameKey is the key of a symbol's whole name. It is not stemmed, and ignores only case and the marks in a_b, a-b, a? and a!.
func NameKey(name string) Key {
	folded := append(make([]byte, 0, words.MaxLen), '=')
	for _, r := range name {
		if r != '_' && r != '-' && r != '?' && r != '!' {
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		}
	}
	return KeyOf(folded)
}

// WordKey is the key under which a file's text counts a name. It is 0 for a name without letters or digits.
func WordKey(name string) Key {
	var splitter words.Splitter
	for word := range splitter.Split(name) {
		return KeyOf(words.Stem(word.Text))
	}
	return 0
}

func (t Terms) at(i int) Posting { return Posting(binary.LittleEndian.Uint64(t[postingSize*i:])) }

// expectedPlace is where among n sorted postings a key should be, as keys are spread evenly.
func expectedPlace(key Key, n int) int { return int(uint64(key) >> 32 * uint64(n) >> 32) }

// Find returns the posting of a key, or 0.
func (t Terms) Find(key Key) Posting {
	n := len(t) / postingSize
	if n == 0 {
		return 0
	}
	i := expectedPlace(key, n)
	for i > 0 && t.at(i) > key {
		i--
	}
	for i < n && t.at(i) < key {
		i++
	}
	if i == n || t.at(i)&keyMask != key {
		return 0
	}
	return t.at(i)
}
