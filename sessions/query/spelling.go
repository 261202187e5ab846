package query

import (
	"strings"

	"smol/internal/words"
)

const (
	// A shorter word than minTypo is one letter away from too many others. A name must be longer still,
	// since Stripe is no misspelling of strip.
	minTypo, minNameTypo = 5, 8
	maxTypo              = 30

	alphabet = "abcdefghijklmnopqrstuvwxyz"
)

// confusable lists runs of letters in which a writer puts one for its neighbour: the rows of a
// keyboard, and letters that sound alike.
var confusable = []string{"qwertyuiop", "asdfghjkl", "zxcvbnm", "aeiy", "aou", "ia", "oe", "kcsz"}

// Respellings returns what a term may be a misspelling of: the words that are one slip away from it,
// the likeliest slips first. It returns none for a term that is better left as typed.
func (e *Expression) Respellings(term int) (candidates []string) {
	t := e.Terms[term]
	word := t.Spelling
	switch {
	case e.Intent.Error, t.Minor, t.Prefix, strings.Trim(word, alphabet) != "", len(word) < minTypo, len(word) > maxTypo:
		return nil
	case t.Name && len(word) < minNameTypo && len(e.Terms) > 1:
		return nil
	}
	// The first letter is seldom wrong, so it is only ever swapped.
	for i := range len(word) - 1 {
		candidates = append(candidates, word[:i]+string(word[i+1])+string(word[i])+word[i+2:])
	}
	for i := 1; i < len(word); i++ {
		candidates = append(candidates, word[:i]+word[i+1:])
	}
	for i := 1; i <= len(word); i++ {
		for _, letter := range alphabet {
			candidates = append(candidates, word[:i]+string(letter)+word[i:])
			if i < len(word) && areConfusable(rune(word[i]), letter) {
				candidates = append(candidates, word[:i]+string(letter)+word[i+1:])
			}
		}
	}
	return candidates
}

func areConfusable(a, b rune) bool {
	for _, run := range confusable {
		if strings.Contains(run, string(a)+string(b)) || strings.Contains(run, string(b)+string(a)) {
			return true
		}
	}
	return false
}

// Respell returns a query with another word in place of each that folds to a spelling.
func Respell(typed, spelling, replacement string) string {
	var respelt strings.Builder
	copied := 0
	for word := range new(words.Splitter).Split(typed) {
		if !word.Part && string(word.Text) == spelling {
			respelt.WriteString(typed[copied:word.Start] + replacement)
			copied = word.End
		}
	}
	return respelt.String() + typed[copied:]
}
