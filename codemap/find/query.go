package find

import (
	"slices"
	"strings"
	"unicode"

	"smol/codemap/index"
	"smol/internal/text"
	"smol/internal/words"
)

// A Query is a question, taken apart.
type Query struct {
	terms []term
	stems []index.Key // the terms that are words, and not names or pairs of words
	// symbol and parent are set if the question is one name, such as Serve or Server.Serve.
	symbol, parent string
	paths          []string // words that may be the end of a path, each after a slash
	words          []string // as they were written
	wantsTests     bool
}

// A term is a word's stem or a symbol's whole name.
type term struct {
	key    index.Key
	weight float64
	idf    float64 // set by rank; includes the weight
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

// ParseQuery takes apart a symbol's name, or a question in words.
func ParseQuery(question string) (Query, error) {
	question, _ = text.Split(question, maxQuestion)
	var q Query
	var code []string
	fields := strings.Fields(question)
	for _, word := range fields {
		if strings.ContainsAny(word, "`_(") || strings.HasSuffix(word, ":") {
			code = append(code, words.Terms(word)...)
		}
		if bare := strings.Trim(word, "`'\"(),:;./"); strings.ContainsAny(bare, "./") {
			q.paths = append(q.paths, "/"+bare)
		}
	}
	for _, stem := range words.Terms(question) {
		weight := 1.0
		if slices.Contains(code, stem) {
			weight = codeWord
		}
		q.add(index.KeyOf(stem), weight)
		q.wantsTests = q.wantsTests || stem == "test"
	}
	for _, t := range q.terms {
		q.stems = append(q.stems, t.key)
	}

	names := strings.FieldsFunc(question, func(r rune) bool { return !isNamePart(r) })
	q.words = names[:min(len(names), maxTerms)]
	for i, name := range names {
		weight := plainName
		if strings.ContainsFunc(name[1:], func(r rune) bool { return r == '_' || unicode.IsUpper(r) }) {
			weight = codeName
		}
		q.add(index.NameKey(name), weight)
		if i > 0 {
			q.add(index.WordKey(names[i-1]+name), wordPair)
		}
	}
	if len(q.terms) == 0 {
		return q, ErrNoQuery
	}
	if len(fields) == 1 {
		q.parent, q.symbol = splitName(fields[0])
		q.add(index.NameKey(q.symbol), plainName)
	}
	return q, nil
}

// splitName returns the last two parts of a name such as a.b, a::b() or a#b?. The parent may be empty.
func splitName(name string) (parent, last string) {
	name = strings.ReplaceAll(name, "->", ".")
	parts := strings.FieldsFunc(name, func(r rune) bool { return !isNamePart(r) && !strings.ContainsRune("-?!#", r) })
	if n := len(parts); n > 1 {
		parent = parts[n-2]
	}
	if len(parts) > 0 {
		last = strings.Trim(parts[len(parts)-1], "-")
	}
	if before, after, found := strings.Cut(last, "#"); found && before != "" { // Ruby's Type#method, not JavaScript's #private
		return before, after
	}
	return parent, last
}

// add keeps the first weight that a key is given.
func (q *Query) add(key index.Key, weight float64) {
	if len(q.terms) < maxTerms && q.termOf(key) < 0 {
		q.terms = append(q.terms, term{key: key, weight: weight})
	}
}

// termOf returns the place of a key among the terms, or -1.
func (q *Query) termOf(key index.Key) int {
	return slices.IndexFunc(q.terms, func(t term) bool { return t.key == key })
}

func isNamePart(r rune) bool { return index.IsNamePart(r) || r == '$' }
