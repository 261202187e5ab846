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
	seen     [1 << 12]seenWord
	message  uint32 // counts the messages, so that seen need not be cleared
	list     []byte
}

// A seenWord is a word that was met lately, with its stem.
type seenWord struct {
	hash    uint64
	message uint32 // the last that had it
	size    uint8  // of the stem, or 0 if that is not known or does not fit
	stem    [19]byte
}

var hashSeed = maphash.MakeSeed()

// distinct returns each word of text once, as it is spelt and as its stem. The spellings serve
// prefixes, and rare words whose stem is common.
func (s *wordSet) distinct(text string) string {
	s.message++
	s.list = s.list[:0]
	for word := range s.splitter.Split(text) {
		if text[word.Start] <= '9' && isLineNumber(text, word) {
			continue
		}
		hash := maphash.Bytes(hashSeed, word.Text)
		seen := &s.seen[hash%uint64(len(s.seen))]
		if seen.hash != hash {
			*seen = seenWord{hash: hash}
		} else if seen.message == s.message {
			continue
		}
		seen.message = s.message
		start := len(s.list)
		s.list = append(s.list, word.Text...)
		if stem := seen.stemOf(word.Text); len(stem) >= LongStem {
			s.list = append(s.list[:start], stem...)
		} else if string(stem) != string(s.list[start:]) {
			s.list = append(append(s.list, ' '), stem...)
		}
		s.list = append(s.list, ' ')
	}
	return string(s.list)
}

// stemOf is words.Stem, which it calls only once for most words.
func (w *seenWord) stemOf(word []byte) []byte {
	if w.size > 0 {
		return w.stem[:w.size]
	}
	stem := words.Stem(word)
	if len(stem) <= len(w.stem) {
		w.size = uint8(copy(w.stem[:], stem))
	}
	return stem
}

// isLineNumber reports whether a word numbers a line of a file that an agent read, as in "    42→" or
// "    42\t". Indexed, they would make every long file a hit for a search for 404.
func isLineNumber(text string, word words.Word) bool {
	const width = 6 // of the column in which they stand, as cat -n writes it
	before, after := text[:word.Start], text[word.End:]
	column := word.End - width
	inColumn := column >= 0 && column < word.Start && strings.TrimLeft(before[column:], " ") == "" && (column == 0 || text[column-1] == '\n')
	marked := strings.HasPrefix(after, "→") || strings.HasPrefix(after, "\t")
	return inColumn && marked && strings.Trim(text[word.Start:word.End], "0123456789") == ""
}
