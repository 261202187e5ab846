package query

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"smol/internal/words"
)

// stems returns a test for the stems of some words.
func stems(list string) func(stem string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[string(words.Stem([]byte(word)))] = true
		}
		return set
	})
	return func(stem string) bool { return set()[stem] }
}

var (
	// isAskingWord is true of the words with which people ask about any matter. The session that has the
	// answer seldom has them.
	isAskingWord = stems(`remind recall remember please thanks earlier previous yesterday ago discuss discussion decide
		rationale reason behind outcome conclusion trouble workaround solution downside drawback upside tradeoff`)
	// isTimeWord and isWorkWord make up questions such as "what were we working on last time".
	isTimeWord = stems(`yesterday last latest recent recently previous earlier`)
	isWorkWord = stems(`work worked working done happen happened time week month session sessions conversation leave left off`)
)

// discountAskingWords makes minor terms of the words that only ask, if the query has others.
func (e *Expression) discountAskingWords() {
	hasMatter := slices.ContainsFunc(e.Terms, func(t Term) bool { return !t.Minor && !isAskingWord(t.Stem) })
	for i := range e.Terms {
		if t := &e.Terms[i]; hasMatter && isAskingWord(t.Stem) {
			t.Minor, t.Name = true, false
		}
	}
}

// AsksForLatest reports whether a query names no matter, and only asks what was done lately or in its Period.
func (e *Expression) AsksForLatest() bool {
	// Outside a question, a date may be text to look for, as from a log.
	isQuestion := strings.HasPrefix(e.Typed, "what ")
	isTime := func(t Term) bool { return isTimeWord(t.Stem) || isQuestion && e.IsDate(t) }
	hasMatter := slices.ContainsFunc(e.Terms, func(t Term) bool { return !isTime(t) && !isWorkWord(t.Stem) })
	hasTime := slices.ContainsFunc(e.Terms, isTime)
	return hasTime && !hasMatter && !e.IsStrict() && strings.Contains(e.Typed, " ")
}

// foreignQuestion finds the question words of some languages that can be written in ASCII alone.
var foreignQuestion = pattern(`\b(?:warum|wieso|wie|welche[mnrs]?|pourquoi|quel(?:le)?|por ?que|como|waarom|hoe|dlaczego|kenapa)\b`)

// Loanwords splits the words of a question that is not in English. The loanwords, such as AVIF or
// max_size, are the same in any language. Both sets are empty for an English question.
func (e *Expression) Loanwords() (loanwords, own Mask) {
	const shortest = 4 // bytes: "die" and "por" are in English texts too
	isNotASCII := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	isNotLatin := func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
	if !strings.ContainsFunc(e.Typed, isNotASCII) && !foreignQuestion().MatchString(e.Typed) {
		return 0, 0
	}
	hasOtherScript := strings.ContainsFunc(e.Typed, isNotLatin)
	for i, t := range e.Terms {
		switch {
		case t.Minor, t.IsNumber():
		case t.isCode, hasOtherScript && !strings.ContainsFunc(t.Spelling, isNotLatin):
			loanwords |= 1 << i
		case len(t.Spelling) >= shortest:
			own |= 1 << i
		}
	}
	return loanwords, own
}
