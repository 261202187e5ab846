package secrets

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// The index reads a text in blocks, so each prefix is tried at each offset in one.
func TestEveryPrefixIsFoundAtEveryOffset(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for _, p := range shapes {
		for prefix := range strings.FieldsSeq(p.prefixes) {
			key := []byte(prefix)
			for len(key) < len(prefix)+max(p.min, min(32, p.max)) {
				if b := alnumChars[rng.IntN(len(alnumChars))]; p.body[b] {
					key = append(key, b)
				}
			}
			for offset := range blockSize + 1 {
				margin := strings.Repeat(" ", offset)
				if got := Redact(margin + string(key)); got != margin+Mark {
					t.Errorf("%s gives %q", prefix, got)
					break
				}
			}
		}
	}
}
