package index

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// A run is a stretch of text without ASCII spaces or punctuation. No word reaches across two runs.

// inRun is 1 for the bytes of a run.
var inRun = func() (table [256]uint8) {
	for b := range table {
		if b >= utf8.RuneSelf || IsNamePart(rune(b)) {
			table[b] = 1
		}
	}
	return table
}()

// blockSize is the bytes that one bit mask covers.
const blockSize = 64

// runEdges appends the offsets at which the runs in text start and end, in turn. It finds them in
// bit masks, because a branch for each byte would be mispredicted twice a word.
func runEdges(edges []int32, text []byte) []int32 {
	var carry uint64 // 1 if the block before ended in a run
	for start := 0; start <= len(text); start += blockSize {
		var block [blockSize]byte
		copy(block[:], text[start:])
		var mask uint64
		for i := 0; i < blockSize; i += 8 {
			b := block[i : i+8]
			eight := inRun[b[0]] | inRun[b[1]]<<1 | inRun[b[2]]<<2 | inRun[b[3]]<<3 |
				inRun[b[4]]<<4 | inRun[b[5]]<<5 | inRun[b[6]]<<6 | inRun[b[7]]<<7
			mask |= uint64(eight) << (i % blockSize)
		}
		for changes := mask ^ (mask<<1 | carry); changes != 0; changes &= changes - 1 {
			edges = append(edges, int32(start+bits.TrailingZeros64(changes)))
		}
		carry = mask >> (blockSize - 1)
	}
	return edges
}

// hashRun hashes text[start:end] eight bytes at a time. The result is never 0.
func hashRun(text []byte, start, end int) uint64 {
	hash := uint64(end - start)
	for ; end-start > 8; start += 8 {
		hash = mix(hash ^ binary.LittleEndian.Uint64(text[start:]))
	}
	var last uint64
	if start+8 <= len(text) {
		last = binary.LittleEndian.Uint64(text[start:]) << (64 - 8*(end-start))
	} else {
		for _, b := range text[start:end] {
			last = last>>8 | uint64(b)<<56
		}
	}
	return mix(hash^last) | 1
}

func mix(value uint64) uint64 {
	high, low := bits.Mul64(value, goldenRatio)
	return high ^ low
}
