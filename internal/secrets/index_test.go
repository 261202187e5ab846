package secrets

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryCueIsFoundWithAndWithoutTheWindows(t *testing.T) {
	loaded := loadIndex()
	index := &cueIndex{group: loaded.group, groups: loaded.groups}
	for _, scanned := range []int64{0, windowsAfter} {
		for i, r := range slices.Concat(loaded.groups...) {
			index.scanned.Store(scanned)
			place := i % (2 * blockSize)
			found := false
			for start, matched := range index.matches(strings.Repeat(" ", place) + r.cue + " and some more text") {
				found = found || start == place && matched.cue == r.cue
			}
			if !found {
				t.Errorf("after %d bytes, %q is not found at %d", scanned, r.cue, place)
			}
		}
	}
}
