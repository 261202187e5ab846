package blame

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func randomLines(random *rand.Rand) (lines []string) {
	for range 1 + random.IntN(30) {
		var line string
		for range random.IntN(40) {
			line += []string{"a", "b ", "(", ")", ", ", "é"}[random.IntN(6)]
		}
		lines = append(lines, line)
	}
	return lines
}

func TestAnEditHoldsItsLinesHoweverTheyAreBrokenLater(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		written := strings.Join(randomLines(random), "\n")
		var formatted strings.Builder
		for _, r := range strings.ReplaceAll(written, "\n", " ") {
			formatted.WriteString(string(r) + []string{"", "", "", "", "\t", "\r\n"}[random.IntN(6)])
		}
		edit, file := flatten(written), flatten(formatted.String())
		for _, l := range file.numbered(1, file.lineCount()) {
			if !strings.Contains(edit.agreement(file, l.Number), file.line(l.Number)) {
				t.Fatalf("line %d of %q is not in %q", l.Number, &formatted, written)
			}
		}
	}
}

func TestSharedLinesAreEqualAndInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		lines := randomLines(random)
		at := random.IntN(len(lines))
		old := flatten(strings.Join(lines, "\n") + "\n")
		lines[at] = "new\nlines"
		newer := flatten(strings.Join(lines, "\n") + "\n")
		last, lost := 0, 0
		for i, number := range sharedLines(old, newer) {
			switch {
			case number == 0:
				lost++
			case number <= last || old.line(i+1) != newer.line(number):
				t.Fatalf("line %d of %q is not line %d of %q", i+1, old.source, number, newer.source)
			}
			last = max(last, number)
		}
		if lost != 1 {
			t.Fatalf("%d lines of %q are not in %q", lost, old.source, newer.source)
		}
	}
}
