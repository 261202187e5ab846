package find

import (
	"slices"
	"strings"
	"unicode"

	"smol/internal/text"
	"smol/internal/words"
)

// A query is a question, taken apart.
type query struct {
	terms []term
	// symbol and parent are set if the question is one name, such as Serve or Server.Serve.
	symbol, parent string
	paths          []string // words that may be the end of a path, each after a slash
	tests          bool     // it asks for tests, so they are not demoted
}

// A term is a word's stem or a symbol's whole name.
type term struct {
	key    posting
	weight float64
	rarity float64 // set by rank; includes the weight
}

// These bound the cost of a pasted page of text.
const (
	maxQuestion = 2000
	maxTerms    = 64
)

// The weights of terms, against 1 for a plain word.
const (
	codeWord  = 1.7  // a word in `code`, in call() or snake_case, or in a "topic:" prefix
	codeName  = 0.75 // a camelCase or snake_case word, as the name of a declaration
	plainName = 0.1  // any other word, as such a name
	wordPair  = 0.5  // "work tree" as workTree
)

func parseQuery(question string) query {
	question, _ = text.Split(question, maxQuestion)
	var q query
	var code []string
	fields := strings.Fields(question)
	for _, word := range fields {
		if strings.ContainsAny(word, "`_(") || strings.HasSuffix(word, ":") {
			code = append(code, words.Terms(word)...)
		}
		if word = strings.Trim(word, "`'\"(),:;./"); strings.ContainsAny(word, "./") {
			q.paths = append(q.paths, "/"+word)
		}
	}
	for _, stem := range words.Terms(question) {
		if slices.Contains(code, stem) {
			q.add(keyOf(stem), codeWord)
		}
		q.add(keyOf(stem), 1)
		q.tests = q.tests || stem == "test"
	}

	names := strings.FieldsFunc(question, func(r rune) bool { return !isNamePart(r) })
	for i, name := range names {
		if strings.ContainsFunc(name[1:], func(r rune) bool { return r == '_' || unicode.IsUpper(r) }) {
			q.add(nameKey(name), codeName)
		}
		q.add(nameKey(name), plainName)
		if i > 0 {
			q.add(keyOf(wholeStem(names[i-1]+name)), wordPair)
		}
	}
	if n := len(names); len(fields) == 1 && n > 0 {
		q.symbol = names[n-1]
		if n > 1 {
			q.parent = names[n-2]
		}
	}
	return q
}

// add keeps the first weight that a key is given.
func (q *query) add(key posting, weight float64) {
	if len(q.terms) < maxTerms && !slices.ContainsFunc(q.terms, func(t term) bool { return t.key == key }) {
		q.terms = append(q.terms, term{key: key, weight: weight})
	}
}

func isNamePart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '$'
}
