package sessions

import (
	"math/bits"
	"strings"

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

// A lexicon lists the distinct words of pieces. It remembers recent words, which saves stemming them
// and tells whether the piece at hand has had them.
type lexicon struct {
	splitter words.Splitter
	seen     map[string]*entry
	piece    int
	list     []byte
}

type entry struct {
	stem  *entry // nil if the word is its own stem
	text  string
	piece int // the last one that it was listed for
}

const maxLexicon = 50_000

// distinct returns each word of text once, as it is spelt and as its stem. The spellings serve
// prefixes, and rare words whose stem is common.
func (l *lexicon) distinct(text string) string {
	if l.seen == nil || len(l.seen) > maxLexicon {
		l.seen = make(map[string]*entry, maxLexicon/4)
	}
	l.piece++
	l.list = l.list[:0]
	for word := range l.splitter.Split(text) {
		e := l.seen[string(word.Text)]
		if e == nil {
			e = l.learn(word.Text)
		}
		for ; e != nil && e.piece != l.piece; e = e.stem {
			e.piece = l.piece
			l.list = append(append(l.list, e.text...), ' ')
		}
	}
	return string(l.list)
}

func (l *lexicon) learn(word []byte) *entry {
	e := &entry{text: string(word)}
	l.seen[e.text] = e
	if stem := words.Stem(word); string(stem) != e.text {
		// A stem is kept apart from the word that is spelt like it, which may have a shorter stem still.
		key := "=" + string(stem)
		if e.stem = l.seen[key]; e.stem == nil {
			e.stem = &entry{text: strings.TrimPrefix(key, "=")}
			l.seen[key] = e.stem
		}
	}
	return e
}
