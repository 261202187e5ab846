package sessions

import (
	"hash/maphash"
	"math/bits"

	"smol/internal/words"
	"smol/sessions/transcript"
)

// A rowID names a piece in the table of words. It holds all that filtering and ranking need, so that
// they open no chunk: from the top, the thread, the piece's number, its kind and its size.
type rowID int64

const (
	sizeBits    = 3
	kindBits    = 3
	threadShift = pieceBits + kindBits + sizeBits
)

func firstRow(thread int64, number int) rowID {
	return rowID(chunkKey(thread, number) << (kindBits + sizeBits))
}

// newRowID leaves the thread out, since only the writer knows it. Each size is twice the one before.
func newRowID(number int, kind transcript.Kind, length int) rowID {
	return firstRow(0, number) | rowID(kind)<<sizeBits | rowID(min(bits.Len(uint(length>>6)), 1<<sizeBits-1))
}

func (r rowID) thread() int64         { return int64(r >> threadShift) }
func (r rowID) number() int           { return int(r>>(kindBits+sizeBits)) & (1<<pieceBits - 1) }
func (r rowID) kind() transcript.Kind { return transcript.Kind(r>>sizeBits) & (1<<kindBits - 1) }
func (r rowID) size() int             { return int(r) & (1<<sizeBits - 1) }

// A row is a piece as the index takes it.
type row struct {
	id    rowID
	words string
}

// A lexicon lists the distinct words of pieces. It knows a word again by its hash, in a table small
// enough to stay in the processor's cache. A word that is pushed out is listed twice, which is harmless.
type lexicon struct {
	splitter words.Splitter
	seen     [1 << 12]uint64
	piece    uint64 // added to each hash, so that the table need not be cleared
	list     []byte
}

// longStem is the length from which a stem is rare enough to stand for its spellings. Most such words
// are identifiers, and each new word costs the index far more than a known one.
const longStem = 9

var hashSeed = maphash.MakeSeed()

// distinct returns each word of text once, as it is spelt and as its stem. The spellings serve
// prefixes, and rare words whose stem is common.
func (l *lexicon) distinct(text string) string {
	l.piece++
	l.list = l.list[:0]
	for word := range l.splitter.Split(text) {
		sum := maphash.Bytes(hashSeed, word.Text)
		slot := &l.seen[sum%uint64(len(l.seen))]
		if *slot == sum+l.piece {
			continue
		}
		*slot = sum + l.piece
		start := len(l.list)
		l.list = append(l.list, word.Text...)
		if stem := words.Stem(word.Text); len(stem) >= longStem {
			l.list = append(l.list[:start], stem...)
		} else if string(stem) != string(l.list[start:]) {
			l.list = append(append(l.list, ' '), stem...)
		}
		l.list = append(l.list, ' ')
	}
	return string(l.list)
}
