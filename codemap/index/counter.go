package index

import (
	"encoding/binary"
	"path"
	"slices"

	"smol/codemap/outline"
	"smol/internal/words"
)

// A counter makes the terms of one file after another. The zero value is ready.
type counter struct {
	splitter words.Splitter
	recent   []spelling // by the top bits of its key, so that few words need stemming or the map
	slots    map[Key]int32
	postings []Posting // by slot; the counts are those of the current file
	used     []int32
}

// A spelling leads from a word as it is written to the slot of its stem.
type spelling struct {
	key  Key
	slot int32
}

const (
	recentBits = 14
	// maxWords bounds a counter's memory.
	maxWords = 1 << 17
)

func (c *counter) count(file string, scanned outline.File, src []byte) Terms {
	if c.slots == nil || len(c.postings) > maxWords {
		c.recent = make([]spelling, 1<<recentBits)
		c.slots = map[Key]int32{}
		c.postings = c.postings[:0]
	}
	dir, name := path.Split(file)
	c.addText(dir, InFolder)
	c.addText(name, InName)
	c.addText(scanned.Purpose, InPurpose)
	for _, symbol := range scanned.Symbols {
		c.addText(symbol.Name, InSymbols)
		field := Declared
		if symbol.Kind == outline.Field || symbol.Kind == outline.Heading {
			field = Labelled
		}
		c.add(c.slot(NameKey(symbol.Name)), field)
	}
	c.addText(string(src), InBody)

	sorted := make([]Posting, len(c.used))
	for i, slot := range c.used {
		sorted[i] = c.postings[slot]
		c.postings[slot] &= keyMask
	}
	c.used = c.used[:0]
	slices.Sort(sorted)
	terms := make(Terms, 0, postingSize*len(sorted))
	for _, posting := range sorted {
		terms = binary.LittleEndian.AppendUint64(terms, uint64(posting))
	}
	return terms
}

func (c *counter) addText(text string, field Field) {
	for word := range c.splitter.Split(text) {
		key := KeyOf(word.Text)
		known := &c.recent[key>>(64-recentBits)]
		if known.key != key {
			*known = spelling{key, c.slot(KeyOf(words.Stem(word.Text)))}
		}
		c.add(known.slot, field)
	}
}

func (c *counter) slot(key Key) int32 {
	slot, ok := c.slots[key]
	if !ok {
		slot = int32(len(c.postings))
		c.slots[key] = slot
		c.postings = append(c.postings, key)
	}
	return slot
}

func (c *counter) add(slot int32, field Field) {
	posting := c.postings[slot]
	if posting&^keyMask == 0 {
		c.used = append(c.used, slot)
	}
	if posting>>field.shift&field.limit < field.limit {
		c.postings[slot] += 1 << field.shift
	}
}
