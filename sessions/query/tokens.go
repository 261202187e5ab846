package query

import (
	"strings"
	"unicode"
)

// A token is a quoted phrase, or a run of characters between spaces.
type token struct {
	text        string
	quoted      bool
	refused     bool // NOT stands before it
	alternative bool // OR joins it to the token before
}

func tokenize(query string) (tokens []token) {
	var next token
	for rest := strings.TrimSpace(query); rest != ""; rest = strings.TrimSpace(rest) {
		next.text, rest, next.quoted = cutToken(rest)
		// At either end an operator is a word, as in "NOT NULL constraint failed".
		isOperator := !next.quoted && len(tokens) > 0 && rest != ""
		switch {
		case isOperator && next.text == "OR":
			next.alternative = true
		case isOperator && next.text == "NOT":
			next.refused = true
		case isOperator && next.text == "AND":
		default:
			tokens = append(tokens, next)
			next = token{}
		}
	}
	return tokens
}

// cutToken takes the first token off a text that begins with one.
func cutToken(text string) (first, rest string, quoted bool) {
	if inner, after, closed := strings.Cut(text[1:], `"`); closed && text[0] == '"' {
		return inner, after, true
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], text[end:], false
	}
	return text, "", false
}

// isPunctuated reports whether a token is something like a path or a flag, whose punctuation matters.
func (t token) isPunctuated() bool {
	if t.quoted || strings.HasSuffix(t.text, "*") {
		return false
	}
	bare := strings.TrimSuffix(t.text, "?")
	return strings.ContainsFunc(bare, func(r rune) bool { return r != '_' && (unicode.IsPunct(r) || unicode.IsSymbol(r)) })
}

// isWord reports whether a token could stand in a sentence: it has no digits or punctuation inside.
func (t token) isWord() bool {
	bare := strings.TrimRight(t.text, ".,:?!*")
	return !strings.ContainsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" -'’", r) })
}

// literalness rates a query by the share of its tokens that are no words. A sentence may name a file
// or two, and a few bare words could be either a sentence or a program's message.
func literalness(tokens []token) float64 {
	const sentenceShare, pastedShare, fewTokens = 0.2, 0.45, 3
	odd := 0
	for _, t := range tokens {
		if !t.isWord() {
			odd++
		}
	}
	share := float64(odd) / float64(max(len(tokens), 1))
	rating := (share - sentenceShare) / (pastedShare - sentenceShare)
	if len(tokens) <= fewTokens {
		rating = max(rating, 0.5)
	}
	return min(max(rating, 0), 1)
}

// opensSentence reports whether a token is the first, or follows the end of a sentence.
func opensSentence(tokens []token, i int) bool {
	return i == 0 || strings.TrimRight(tokens[i-1].text, ".?!") != tokens[i-1].text
}

// unquoteIn makes plain words of the phrases whose quotes are part of an error message.
func unquoteIn(tokens []token, message string) {
	for i, t := range tokens {
		if t.quoted && strings.Contains(message, `"`+t.text+`"`) {
			tokens[i].quoted = false
		}
	}
}
