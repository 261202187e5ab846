package secrets

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A cueIndex finds the places where a cue may be, in one pass for all rules.
//
// Each rule is filed under three bytes of its cue, its trigram. Most of the time goes into ruling places out,
// so that is done for two at once: a window of four bytes holds a trigram at its first or at its second byte.
type cueIndex struct {
	group   [1 << 15]uint16 // by trigram; an index into groups, or 0
	groups  [][]filedRule
	windows windowTable
	filled  sync.Once    // the windows
	scanned atomic.Int64 // bytes, counted up to windowsAfter
}

// A windowTable has, at a window's hash, bit 0 or 1 set if a trigram may start at that byte of the window.
type windowTable [1 << windowBits]uint8

const (
	windowBits = 19
	// windowsAfter is how many bytes a process scans before the windows pay for the time to fill them.
	// A start and a hook scan only the memory files, and never get there.
	windowsAfter = 64 << 10
)

type filedRule struct {
	rule
	offset int // of the trigram in the cue
}

var loadIndex = sync.OnceValue(func() *cueIndex {
	index := &cueIndex{groups: make([][]filedRule, 1)}
	for _, r := range slices.Concat(shapeRules(), nameRules(), commandRules(), callRules(), webRules(), formatRules()) {
		index.add(r)
	}
	return index
})

// trigram packs the low five bits of three bytes. That folds letter case, and makes any other byte equal to some letter.
func trigram(s string) uint { return uint(s[0]&31)<<10 | uint(s[1]&31)<<5 | uint(s[2]&31) }

// window hashes the low five bits of four bytes.
func window(s string) uint32 {
	word := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	return (word & 0x1f1f1f1f) * 0x9e3779b1 >> (32 - windowBits)
}

func (x *cueIndex) add(r rule) {
	offset := rarestTrigram(r.cue)
	filed := trigram(r.cue[offset:])
	if x.group[filed] == 0 {
		x.group[filed] = uint16(len(x.groups))
		x.groups = append(x.groups, nil)
	}
	x.groups[x.group[filed]] = append(x.groups[x.group[filed]], filedRule{r, offset})
}

func (x *cueIndex) fillWindows() {
	for _, r := range slices.Concat(x.groups...) {
		after := r.offset + 3
		part := r.cue[r.offset:after]
		// Beyond the ends of the cue any byte may stand.
		for b := range byte(32) {
			if after == len(r.cue) || r.cue[after]&31 == b {
				x.windows[window(part+string(rune(b)))] |= 1
			}
			if r.offset == 0 || r.cue[r.offset-1]&31 == b {
				x.windows[window(string(rune(b))+part)] |= 2
			}
		}
	}
}

// windowsFor returns nil while it is quicker to try every place of a text.
func (x *cueIndex) windowsFor(text string) *windowTable {
	if x.scanned.Load() < windowsAfter && x.scanned.Add(int64(len(text))) < windowsAfter {
		return nil
	}
	x.filled.Do(x.fillWindows)
	return &x.windows
}

// rarestTrigram returns the offset of the trigram of a cue whose two windows ordinary text is least likely to have.
func rarestTrigram(cue string) (offset int) {
	least := math.Inf(1)
	before := oddsOf(cue[:3])
	for at := range len(cue) - 2 {
		after := oddsOf(cue[at:min(len(cue), at+4)])
		if before+after < least {
			least, offset = before+after, at
		}
		before = after
	}
	return offset
}

// oddsOf estimates how often a few bytes occur in text, once they are folded as in the index.
func oddsOf(s string) float64 {
	const byFrequency = "`etaoinsrlcdhumpfgybwvk\x7f}{|~xjqz" // Folded, a space is the first and an underscore \x7f.
	odds := 1.0
	folded := []byte(s)
	for i := range folded {
		folded[i] = folded[i]&31 | '`'
		odds /= float64(4 + 2*strings.IndexByte(byFrequency, folded[i]))
	}
	return odds / float64(int(1)<<(3*oddPairs(string(folded))))
}

// matches yields the rules whose cue is in text, each with the place where the cue starts.
func (x *cueIndex) matches(text string) iter.Seq2[int, rule] {
	return func(yield func(int, rule) bool) {
		windows := x.windowsFor(text)
		for block := 0; block < len(text); block += blockSize {
			skipped, starts := windows.skip(text[block:])
			block += skipped
			for ; starts != 0; starts &= starts - 1 {
				at := block + bits.TrailingZeros8(starts)
				if at+3 > len(text) {
					return
				}
				for _, r := range x.groups[x.group[trigram(text[at:])]] {
					if start := at - r.offset; start >= 0 && hasCue(text[start:], r.cue) && !yield(start, r.rule) {
						return
					}
				}
			}
		}
	}
}

// blockSize is how many places are ruled out with one branch.
const blockSize = 8

// skip finds the first block of text in which a trigram may start, and sets a bit in starts for each such place.
// A nil table rules out no place.
func (w *windowTable) skip(text string) (skipped int, starts uint8) {
	if w == nil {
		return 0, math.MaxUint8
	}
	rest := text
	for ; len(rest) > blockSize+2; rest = rest[blockSize:] {
		a, b := w[window(rest)], w[window(rest[2:])]
		c, d := w[window(rest[4:])], w[window(rest[6:])]
		if a|b|c|d != 0 {
			return len(text) - len(rest), a | b<<2 | c<<4 | d<<6
		}
	}
	return len(text) - len(rest), math.MaxUint8 // The last bytes fill no windows.
}
