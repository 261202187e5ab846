package refrain

import (
	"slices"
	"strings"
	"sync"

	"smol/internal/markdown"
	"smol/internal/text"
	"smol/internal/words"
	"smol/sessions/internal/complaint"
)

// ruleSigns mark a sentence that lays down how to work, or corrects how it was done.
var ruleSigns = []string{
	" always ", " never ", " don't ", " dont ", " do not ", " stop ", " instead", " prefer", " remember ", " make sure ", " avoid ",
	" i told you ", " must ", " shouldn't ", " should not ", " no need ", " use ", " before you ", " from now on",
}

// chatter has such a sign, and is no rule.
var chatter = []string{" i don't ", " i dont ", " i do not ", " never mind"}

// fillers are the terms that only agree, ask nicely or make a sentence a rule. They say nothing of its matter.
var fillers = sync.OnceValue(func() []string {
	return words.Terms("yes yeah ok okay please thanks great good sure let go ahead again " +
		"always never don't dont stop instead prefer remember make avoid told use")
})

type sentence struct {
	text   string
	in     Prompt
	terms  []string
	isRule bool
	weight float64 // the rarity of all its terms
	taken  bool    // by a refrain
	shared overlap // with the sentence that it was last compared to
}

// An overlap is the terms that a sentence shares with another.
type overlap struct {
	with   *sentence
	terms  int
	weight float64
}

var sentenceEnds = strings.NewReplacer(". ", ".\n", "! ", "!\n", "? ", "?\n")

// sentencesOf leaves out questions, commands, code and whatever else is not prose.
func sentencesOf(p Prompt) (all []*sentence) {
	var fences markdown.FenceScanner
	for line := range text.Lines(sentenceEnds.Replace(p.Text)) {
		said := text.OneLine(line.Text)
		if fences.Scan(line.Text) != markdown.Outside || !isProse(said) {
			continue
		}
		lower := " " + strings.ToLower(strings.ReplaceAll(said, "’", "'")) + " "
		has := func(sign string) bool { return strings.Contains(lower, sign) }
		isRule := slices.ContainsFunc(ruleSigns, has) && !slices.ContainsFunc(chatter, has)
		terms := slices.DeleteFunc(words.Terms(said), func(term string) bool { return slices.Contains(fillers(), term) })
		all = append(all, &sentence{text: said, in: p, terms: terms, isRule: isRule})
	}
	return all
}

func isProse(said string) bool {
	const longest = 240
	isPastedError := strings.Contains(said, ": ") && len(complaint.Find(said)) > 0
	first, _, _ := strings.Cut(said, " ") // Output often begins with a file and a line.
	isMarkup := strings.IndexAny(said, "/<[{$#>|!\"") == 0 || strings.Contains(first, ":") && strings.Contains(first, ".")
	return strings.Count(said, " ") >= 2 && len(said) <= longest && !strings.HasSuffix(said, "?") && !isMarkup && !isPastedError
}
