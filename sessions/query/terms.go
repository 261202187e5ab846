package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"smol/internal/words"
)

// A Term is a word that a query looks for.
type Term struct {
	Stem, Spelling string
	Prefix         bool // Spelling is only the start of the word
	Hash           bool // a commit's hash, which a text may give longer or shorter
	Name           bool // written as names are, so that no other word can stand in for it
	Group          Mask // itself and the terms that OR joins it to
	// A Minor term helps the ranking but need not be there: a part of an identifier, a word that only
	// asks, or one from the frames of a stack trace.
	Minor bool

	isCode bool // written like PDF, parseURL or max_size
}

// ShortestHash is the length to which git abbreviates a hash.
const ShortestHash = 7

// IsHash reports whether a word in lower case could be a commit's hash, whole or abbreviated.
func IsHash(word string) bool {
	return len(word) >= ShortestHash && strings.Trim(word, "0123456789abcdef") == "" &&
		strings.ContainsAny(word, "0123456789") && strings.ContainsAny(word, "abcdef")
}

// IsNumber reports whether a term begins with a digit.
func (t *Term) IsNumber() bool { return t.Spelling[0] <= '9' }

// isSpelt reports whether a folded word of a text is the term without the help of its stem.
func (t *Term) isSpelt(word []byte) bool {
	switch {
	case len(word) >= len(t.Spelling):
		return (t.Prefix || t.Hash || len(word) == len(t.Spelling)) && string(word[:len(t.Spelling)]) == t.Spelling
	case t.Hash:
		return len(word) >= ShortestHash && string(word) == t.Spelling[:len(word)]
	}
	return false
}

// mayShareStem is a quick test before stemming, which changes no more than the last two letters that it keeps.
func (t *Term) mayShareStem(word []byte) bool {
	root := t.Stem[:max(0, len(t.Stem)-2)]
	return !t.Prefix && len(word) >= len(root) && string(word[:len(root)]) == root
}

// A termList gathers the terms of an Expression.
type termList struct {
	*Expression
	skip func(word []byte) bool
	last Mask
}

// add makes terms of a phrase's words, and returns the whole words among them. If capitalIsUsual,
// a capital at the start of the phrase makes no name.
func (l *termList) add(p phrase, capitalIsUsual bool) (added Mask) {
	wholes := 0
	unspaced := false
	for word := range new(words.Splitter).Split(p.typed) {
		typed := p.typed[word.Start:word.End]
		if !word.Part {
			wholes++
			unspaced = isIdeographPair(typed)
		}
		t := Term{Spelling: string(word.Text), Minor: word.Part, Prefix: p.prefix && wholes == len(p.stems)}
		uselessPart := t.Minor && (t.Prefix || unspaced)
		if t.Spelling == "" || uselessPart || !t.Prefix && l.skip(word.Text) {
			continue
		}
		t.Stem = string(words.Stem(word.Text))
		t.Hash = !t.Minor && IsHash(t.Spelling)
		t.isCode = !t.Minor && isCode(typed)
		isProperNoun := !t.Minor && startsWithCapital(typed) && (!capitalIsUsual || wholes > 1) && !isMonth(typed)
		t.Name = t.isCode || isProperNoun
		if number, ok := l.insert(t); ok && !t.Minor {
			added |= 1 << number
		}
	}
	return added
}

// insert returns the number of a term, which is new unless the query has had its stem already.
func (l *termList) insert(t Term) (number int, ok bool) {
	number = slices.IndexFunc(l.Terms, func(known Term) bool { return known.Stem == t.Stem && known.Prefix == t.Prefix })
	if number < 0 {
		number = len(l.Terms)
		if number == MaxTerms {
			return 0, false
		}
		t.Group = 1 << number
		l.Terms = append(l.Terms, t)
	}
	if !t.Minor {
		l.Terms[number].Minor = false
	}
	l.Follows[number] |= l.last &^ (1 << number)
	l.last = 1 << number
	return number, true
}

// join makes the words of a choice stand in for each other.
func (l *termList) join(choice []phrase) {
	var all Mask
	for _, p := range choice {
		all |= p.terms
	}
	for i := range l.Terms {
		if all.Has(i) {
			l.Terms[i].Group |= all
		}
	}
}

// isIdeographPair reports whether a word is of a script without spaces, which the splitter takes two
// characters at a time. Such scripts lie from U+0800 on.
func isIdeographPair(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return first >= 0x800 && utf8.RuneCountInString(word) <= 2
}

// isCode reports whether a word has an underscore, or a capital after its first letter.
func isCode(word string) bool {
	_, size := utf8.DecodeRuneInString(word)
	return strings.ContainsFunc(word[size:], func(r rune) bool { return unicode.IsUpper(r) || r == '_' })
}

func startsWithCapital(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}
