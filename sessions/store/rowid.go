package store

import (
	"math/bits"

	"smol/sessions/transcript"
)

// A RowID names a message in the index of words. It holds all that filtering and ranking need, so
// that they open no chunk. From the top: the transcript, the message's number, its kind and its size.
// Row ids therefore sort by transcript, and then by number.
type RowID int64

const (
	numberBits = 20
	kindBits   = 4
	sizeBits   = 3

	// Kinds and SizeClasses are the lengths of arrays that are indexed by a row's Kind and SizeClass.
	Kinds       = 1 << kindBits
	SizeClasses = 1 << sizeBits
)

// This fails to compile once a kind no longer fits its bits.
const _ = uint(Kinds - 1 - transcript.Recall)

// FirstRow is the lowest row id that a message can have.
func FirstRow(transcript int64, number int) RowID {
	return RowID(chunkKey(transcript, number) << (kindBits + sizeBits))
}

// newRowID leaves the transcript out, since only the writer knows its number.
func newRowID(number int, kind transcript.Kind, length int) RowID {
	sizeClass := min(bits.Len(uint(length>>6)), SizeClasses-1)
	return FirstRow(0, number) | RowID(kind)<<sizeBits | RowID(sizeClass)
}

// Transcript is the number of the row's transcript.
func (r RowID) Transcript() int64 { return int64(r >> (numberBits + kindBits + sizeBits)) }

// Number is the message's number in its transcript, or TitleNumber.
func (r RowID) Number() int { return int(r>>(kindBits+sizeBits)) & (1<<numberBits - 1) }

// Kind is the message's kind.
func (r RowID) Kind() transcript.Kind { return transcript.Kind(r>>sizeBits) & (Kinds - 1) }

// SizeClass is 0 for a message under 64 bytes, and one more for each doubling.
func (r RowID) SizeClass() int { return int(r) & (SizeClasses - 1) }
