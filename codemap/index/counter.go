package index

import (
	"encoding/binary"
	"path"
	"slices"

	"smol/codemap/outline"
	"smol/internal/words"
)

const (
	// recentBits makes the table of recent runs about as large as a core's cache.
	recentBits = 15
	// maxStems bounds a counter's memory.
	maxStems = 1 << 19
	// pieceSize is about how many bytes are counted at a time, so that their edges and hashes stay in a core's cache.
	pieceSize = 8 << 10
)

// A counter makes the terms of one file after another. The zero value is ready.
//
// Splitting and stemming cost far more than counting, and code repeats its names.
// So the counter counts whole runs, and remembers the stems of the recent ones.
// With runEdges and terms, that took the first search of Go's source from 1.7 s of CPU to 1.1 s.
type counter struct {
	splitter words.Splitter
	recent   *[1 << recentBits]recentRun // by the top bits of its hash
	stems    []Key                       // of all the recent runs
	counted  []int32                     // the places in recent whose counts are not 0

	edges    []int32   // of the runs in the piece at hand
	hashes   []uint64  // of those runs
	postings []Posting // of the file at hand, each for one field, in any order and with repeats
	table    []Posting
	names    []byte
}

type recentRun struct {
	hash         uint64
	count        int32
	first, stems int32 // where its stems lie
}

func (c *counter) count(file string, scanned outline.File, src []byte) Terms {
	if c.recent == nil {
		c.recent = new([1 << recentBits]recentRun)
		c.stems = make([]Key, 0, maxStems)
	}
	if len(c.stems) > maxStems*7/8 {
		clear(c.recent[:])
		c.stems = c.stems[:0]
	}
	c.postings = c.postings[:0]
	c.names = c.names[:0]
	for _, symbol := range scanned.Symbols {
		c.names = append(append(c.names, symbol.Name...), ' ')
		field := Declared
		if symbol.Kind == outline.Field || symbol.Kind == outline.Heading {
			field = Labelled
		}
		c.postings = append(c.postings, NameKey(symbol.Name)|1<<field.shift)
	}
	dir, name := path.Split(file)
	c.addText([]byte(dir), InFolder)
	c.addText([]byte(name), InName)
	c.addText([]byte(scanned.Purpose), InPurpose)
	c.addText(c.names, InSymbols)
	c.addText(src, InBody)
	return c.terms()
}

func (c *counter) addText(text []byte, field Field) {
	for len(text) > 0 {
		end := min(pieceSize, len(text))
		for end < len(text) && inRun[text[end]] == 1 {
			end++
		}
		c.countRuns(text[:end], field)
		text = text[end:]
	}
	for _, place := range c.counted {
		c.flush(&c.recent[place], field)
	}
	c.counted = c.counted[:0]
}

// countRuns hashes first and counts then. With few branches in the second loop, its look-ups overlap.
func (c *counter) countRuns(piece []byte, field Field) {
	c.edges = runEdges(c.edges[:0], piece)
	c.hashes = c.hashes[:0]
	for edges := c.edges; len(edges) >= 2; edges = edges[2:] {
		c.hashes = append(c.hashes, hashRun(piece, int(edges[0]), int(edges[1])))
	}

	n := len(c.counted)
	counted := slices.Grow(c.counted, len(c.hashes))[:n+len(c.hashes)]
	for i, hash := range c.hashes {
		place := int32(hash >> (64 - recentBits))
		run := &c.recent[place]
		if run.hash != hash {
			c.flush(run, field)
			*run = c.split(piece[c.edges[2*i]:c.edges[2*i+1]], hash)
		}
		counted[n] = place
		if run.count == 0 {
			n++
		}
		run.count++
	}
	c.counted = counted[:n]
}

func (c *counter) split(text []byte, hash uint64) recentRun {
	first := len(c.stems)
	for word := range c.splitter.Split(string(text)) {
		c.stems = append(c.stems, KeyOf(words.Stem(word.Text)))
	}
	return recentRun{hash: hash, first: int32(first), stems: int32(len(c.stems) - first)}
}

// flush turns a run's count into postings for its stems.
func (c *counter) flush(run *recentRun, field Field) {
	if run.count == 0 {
		return
	}
	count := min(Posting(run.count), field.limit) << field.shift
	for _, stem := range c.stems[run.first:][:run.stems] {
		c.postings = append(c.postings, stem|count)
	}
	run.count = 0
}

// terms adds up the postings of each key, and sorts them. Keys are spread evenly,
// so a table with each key near its expected place does most of both.
func (c *counter) terms() Terms {
	places := 2 * len(c.postings)
	c.table = slices.Grow(c.table[:0], places+len(c.postings))[:places+len(c.postings)]
	clear(c.table)
	for _, posting := range c.postings {
		i := expectedPlace(posting&keyMask, places)
		for c.table[i] != 0 && (c.table[i]^posting)&keyMask != 0 {
			i++
		}
		c.table[i] = posting.plus(c.table[i])
	}

	n := 0
	for _, posting := range c.table {
		c.table[n] = posting // An append under the condition would be mispredicted at every other place.
		if posting != 0 {
			n++
		}
	}
	sorted := c.table[:n]
	for i := range sorted {
		for j := i; j > 0 && sorted[j-1] > sorted[j]; j-- {
			sorted[j-1], sorted[j] = sorted[j], sorted[j-1]
		}
	}
	terms := make(Terms, 0, postingSize*len(sorted))
	for _, posting := range sorted {
		terms = binary.LittleEndian.AppendUint64(terms, uint64(posting))
	}
	return terms
}
