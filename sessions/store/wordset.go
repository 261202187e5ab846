package store

import (
	"hash/maphash"
	"strings"

	"smol/internal/words"
)

// LongStem is the length from which a stem is rare enough to stand for its spellings in the index.
// Most such words are identifiers, and each new word costs the index far more than a known one.
const LongStem = 9

// A wordSet lists the distinct words of messages. It knows a word again by its hash, in a table small
// enough to stay in the processor's cache. A word that is pushed out is listed twice, which is harmless.
type wordSet struct {
	splitter words.Splitter
	seen     [1 << 12]uint64
	salt     uint64 // differs for each message and is added to each hash, so that seen need not be cleared
	list     []byte
}

var hashSeed = maphash.MakeSeed()

// distinct returns each word of text once, as it is spelt and as its stem. The spellings serve
// prefixes, and rare words whose stem is common.
func (s *wordSet) distinct(text string) string {
	s.salt++
	s.list = s.list[:0]
	for word := range s.splitter.Split(text) {
		if isLineNumber(text, word) {
			continue
		}
		sum := maphash.Bytes(hashSeed, word.Text)
		slot := &s.seen[sum%uint64(len(s.seen))]
		if *slot == sum+s.salt {
			continue
		}
		*slot = sum + s.salt
		start := len(s.list)
		s.list = append(s.list, word.Text...)
		if stem := words.Stem(word.Text); len(stem) >= LongStem {
			s.list = append(s.list[:start], stem...)
		} else if string(stem) != string(s.list[start:]) {
			s.list = append(append(s.list, ' '), stem...)
		}
		s.list = append(s.list, ' ')
	}
	return string(s.list)
}

// isLineNumber reports whether a word numbers a line of a file that an agent read, as in "    42→" or
// "    42\t". Indexed, they would make every long file a hit for a search for 404.
func isLineNumber(text string, word words.Word) bool {
	const width = 6 // of the column in which they stand, as cat -n writes it
	if text[word.Start] > '9' {
		return false
	}
	before, after := text[:word.Start], text[word.End:]
	column := word.End - width
	inColumn := column >= 0 && column < word.Start && strings.TrimLeft(before[column:], " ") == "" && (column == 0 || text[column-1] == '\n')
	marked := strings.HasPrefix(after, "→") || strings.HasPrefix(after, "\t")
	return inColumn && marked && strings.Trim(text[word.Start:word.End], "0123456789") == ""
}
