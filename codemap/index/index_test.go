package index

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"smol/codemap/outline"
	"smol/internal/project"
	"smol/internal/words"
)

// The counter takes many short cuts. What it counts must be just what the splitter and the stemmer give.
func TestTermsAreTheStemsOfTheText(t *testing.T) {
	word := rapid.OneOf(
		rapid.SampledFrom([]string{"parseConfig", "parse_config", "parsing", "HTTPServers", "größe", "修复redis", "0x1F", "_", "a"}),
		rapid.StringMatching(`[a-cA-C_0-1]{1,80}`), rapid.String(), rapid.SampledFrom([]string{" ", "\n", ".", "'", "$", "\xff"}))
	var c counter // shared, since it remembers across files
	rapid.Check(t, func(t *rapid.T) {
		piece := strings.Join(rapid.SliceOfN(word, 0, 60).Draw(t, "words"), "")
		text := strings.Repeat(piece, rapid.SampledFrom([]int{1, 2, 600}).Draw(t, "times"))
		want := map[Key]float64{}
		var splitter words.Splitter
		for word := range splitter.Split(text) {
			key := KeyOf(words.Stem(word.Text))
			want[key] = min(want[key]+1, float64(InBody.limit))
		}
		terms := c.count("", outline.File{}, []byte(text))
		if len(terms) != postingSize*len(want) {
			t.Fatalf("%d postings for %d stems", len(terms)/postingSize, len(want))
		}
		for key, count := range want {
			if got := terms.Find(key); got != key|Posting(count) {
				t.Fatalf("the posting of %x is %x, with %v uses", key, got, count)
			}
		}
	})
}

func TestAFileThatVanishedIsUnreadable(t *testing.T) {
	listing := &Listing{Root: t.TempDir()}
	if got := listing.NewReader().describe(project.File{Path: "gone.go"}, nil, false).Skip; got != Unreadable {
		t.Errorf("skipped as %q", got)
	}
}

func TestAWordAcrossTwoPiecesCountsWhole(t *testing.T) {
	var c counter
	terms := c.count("a.txt", outline.File{}, []byte(strings.Repeat(" ", pieceSize-3)+"timeout timeout"))
	if got := terms.Find(WordKey("timeout")).Count(InBody); got != 2 {
		t.Errorf("counted %v, want 2", got)
	}
}
