// Package query takes apart what someone typed into a search, and finds it again in a text. Every
// string is a valid query: nothing is a syntax error.
package query

import (
	"slices"
	"strings"
	"time"

	"smol/internal/text"
)

const (
	// MaxTerms is how many distinct words of a query count. Each has a bit in a Mask.
	MaxTerms = 32
	// maxLength is how many characters of a query are read, and maxTraceLength how many are searched for
	// an error message, which may stand at the very end of a stack trace.
	maxLength, maxTraceLength = 4000, 32_000
	// maxRefused is how many NOTs count. Each takes a pass over every message that is read.
	maxRefused = 32
	// errorLiteralness is the least Literalness of an error message, however plain its words.
	errorLiteralness = 0.75
)

// A Mask is a set of a query's terms: bit i stands for Terms[i].
type Mask uint64

// Has reports whether the set holds a term.
func (m Mask) Has(term int) bool { return m&(1<<term) != 0 }

// An Expression is a query taken apart.
type Expression struct {
	Terms []Term
	// Follows holds, for each term, those that come right before it in the query.
	Follows [MaxTerms]Mask
	// Typed is the query in lower case and without quotes, to be looked for as it stands.
	Typed string
	// Literalness runs from 0, for a sentence, to 1, for text that a program wrote.
	Literalness float64
	Intent      Intent
	// Period is the time that the query names, if any.
	Period Period

	required [][]phrase // a hit holds one phrase of each list
	refused  []phrase
	literal  bool // a hit must hold Typed
}

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// Parse takes a query apart. Dates in it are read as of now.
func Parse(typed string, now time.Time) *Expression {
	typed, _ = text.Split(straightQuotes.Replace(typed), maxTraceLength)
	intent := intentOf(typed)
	line, trace := splitTrace(typed, intent.errorText)
	line, _ = text.Split(line, maxLength)
	tokens := tokenize(line)
	unquoteIn(tokens, intent.errorText)

	e := read(tokens, intent.isFraming)
	if len(e.Terms) == 0 {
		e = read(tokens, func([]byte) bool { return false })
	}
	e.Typed = strings.ToLower(strings.Trim(line, "\" \t\r\n"))
	e.Literalness = literalness(tokens)
	if intent.Error {
		e.Literalness = max(e.Literalness, errorLiteralness)
	}
	e.Intent = intent
	e.Period = namedPeriod(typed, now)
	e.literal = len(tokens) == 1 && tokens[0].isPunctuated()
	if !intent.Error && len(tokens) > 1 {
		e.discountAskingWords()
	}
	e.addTrace(trace)
	return e
}

// read makes terms and phrases of tokens. The words that skip accepts become no terms.
func read(tokens []token, skip func(word []byte) bool) *Expression {
	terms := termList{Expression: &Expression{}, skip: skip}
	var choice []phrase // the phrases that OR joins
	quoted := false
	for i, t := range tokens {
		p := newPhrase(t.text)
		if t.refused {
			terms.refused = append(terms.refused, p)
		} else if len(p.stems) > 0 {
			p.terms = terms.add(p, opensSentence(tokens, i))
			choice = append(choice, p)
			quoted = quoted || t.quoted
		}
		if i+1 < len(tokens) && tokens[i+1].alternative {
			continue
		}
		if quoted {
			terms.required = append(terms.required, choice)
		}
		if len(choice) > 1 {
			terms.join(choice)
		}
		choice, quoted = nil, false
	}
	terms.refused = terms.refused[:min(len(terms.refused), maxRefused)]
	return terms.Expression
}

// Missing returns the words of the query that none of the found terms stands for.
func (e *Expression) Missing(found Mask) (absent []string) {
	for _, t := range e.Terms {
		if !t.Minor && t.Group&found == 0 {
			absent = append(absent, t.Spelling)
		}
	}
	return absent
}

// WithAlternatives adds to some terms those that OR joins them to.
func (e *Expression) WithAlternatives(found Mask) Mask {
	for i, t := range e.Terms {
		if t.Group&found != 0 {
			found |= 1 << i
		}
	}
	return found
}

// Admits reports whether a message with these terms can hold what a hit must.
func (e *Expression) Admits(found Mask) bool {
	if e.literal && e.Missing(found) != nil {
		return false
	}
	isFound := func(p phrase) bool { return p.terms&^found == 0 }
	for _, choice := range e.required {
		if !slices.ContainsFunc(choice, isFound) {
			return false
		}
	}
	return true
}

// IsStrict reports whether a message can hold words of the query and still be no hit.
func (e *Expression) IsStrict() bool { return e.literal || e.required != nil || e.refused != nil }

// Relax gives up what a query may not have meant strictly: its punctuation, or the quotes in a
// pasted message. It reports whether there was any.
func (e *Expression) Relax() bool {
	var quoted Mask
	for _, choice := range e.required {
		for _, p := range choice {
			quoted |= p.terms
		}
	}
	hasOtherWords := e.required != nil && e.Missing(quoted) != nil
	if !e.literal && !hasOtherWords {
		return false
	}
	e.literal, e.required = false, nil
	return true
}
