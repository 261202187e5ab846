package index

import (
	"encoding/binary"
	"slices"
	"strings"

	"smol/codemap/outline"
	"smol/internal/words"
)

// terms is the index of one file: a sorted run of postings, eight bytes each. An index
// for each file, not one for all, means that an edit costs only the file that it touched.
type terms []byte

// A posting is the key of a word in its high 44 bits, and below that how often each field holds the word.
type posting uint64

const keyMask posting = 1<<64 - 1<<20

// A field is a place in a file where a word can stand, and the bits of a posting that count it.
type field struct{ shift, limit posting }

var (
	inBody    = field{0, 511}
	inSymbols = field{9, 31}
	inPurpose = field{14, 1}
	inName    = field{15, 1}
	inFolder  = field{16, 1}
	declared  = field{17, 1} // the word is the whole name of a declaration
	labelled  = field{18, 1} // or of a field or a heading
)

func (p posting) count(f field) float64 { return float64(p >> f.shift & f.limit) }

// keyOf hashes with FNV-1a, which is the same in every process and quick on short words.
func keyOf[T string | []byte](word T) posting {
	h := uint64(14695981039346656037)
	for i := range len(word) {
		h = (h ^ uint64(word[i])) * 1099511628211
	}
	return posting((h^h>>32)*0x9E3779B97F4A7C15) & keyMask
}

// nameKey is the key of a symbol's whole name. It is not stemmed, and ignores only case and underscores.
func nameKey(name string) posting {
	return keyOf("=" + strings.ToLower(strings.ReplaceAll(name, "_", "")))
}

func (t terms) at(i int) posting { return posting(binary.LittleEndian.Uint64(t[8*i:])) }

// find returns the posting of a key, or 0. Keys are spread evenly, so it starts where the key should be.
func (t terms) find(key posting) posting {
	n := len(t) / 8
	if n == 0 {
		return 0
	}
	i := int(uint64(key) >> 32 * uint64(n) >> 32)
	for i > 0 && t.at(i) > key {
		i--
	}
	for ; i < n && t.at(i) <= key|^keyMask; i++ {
		if t.at(i) >= key {
			return t.at(i)
		}
	}
	return 0
}

// A counter makes the terms of one file after another. The zero value is ready.
type counter struct {
	splitter words.Splitter
	recent   []spelling // by the top bits of its key, so that few words need stemming or the map
	slots    map[posting]int32
	postings []posting // by slot; the counts are those of the current file
	used     []int32
}

// A spelling leads from a word as it is written to the slot of its stem.
type spelling struct {
	key  posting
	slot int32
}

const (
	recentBits = 14
	// maxWords bounds a counter's memory.
	maxWords = 1 << 17
)

func (c *counter) count(p string, file outline.File, src []byte) terms {
	if c.slots == nil || len(c.postings) > maxWords {
		c.recent, c.slots, c.postings = make([]spelling, 1<<recentBits), map[posting]int32{}, c.postings[:0]
	}
	name := base(p)
	c.addText(p[:len(p)-len(name)], inFolder)
	c.addText(name, inName)
	c.addText(file.Purpose, inPurpose)
	for _, s := range file.Symbols {
		c.addText(s.Name, inSymbols)
		if s.Kind == outline.Field || s.Kind == outline.Heading {
			c.add(c.slot(nameKey(s.Name)), labelled)
		} else {
			c.add(c.slot(nameKey(s.Name)), declared)
		}
	}
	c.addText(string(src), inBody)

	sorted := make([]posting, len(c.used))
	for i, slot := range c.used {
		sorted[i] = c.postings[slot]
		c.postings[slot] &= keyMask
	}
	c.used = c.used[:0]
	slices.Sort(sorted)
	t := make(terms, 0, 8*len(sorted))
	for _, p := range sorted {
		t = binary.LittleEndian.AppendUint64(t, uint64(p))
	}
	return t
}

func (c *counter) addText(text string, f field) {
	for word := range c.splitter.Split(text) {
		key := keyOf(word.Text)
		known := &c.recent[key>>(64-recentBits)]
		if known.key != key {
			*known = spelling{key, c.slot(keyOf(words.Stem(word.Text)))}
		}
		c.add(known.slot, f)
	}
}

func (c *counter) slot(key posting) int32 {
	slot, ok := c.slots[key]
	if !ok {
		slot = int32(len(c.postings))
		c.slots[key], c.postings = slot, append(c.postings, key)
	}
	return slot
}

func (c *counter) add(slot int32, f field) {
	p := c.postings[slot]
	if p&^keyMask == 0 {
		c.used = append(c.used, slot)
	}
	if p>>f.shift&f.limit < f.limit {
		c.postings[slot] += 1 << f.shift
	}
}
