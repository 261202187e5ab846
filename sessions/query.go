package sessions

import (
	"slices"
	"strings"
	"unicode"

	"smol/internal/text"
	"smol/internal/words"
)

const (
	// maxTerms is how many distinct words of a query count. Each has a bit in a mask.
	maxTerms = 32
	maxQuery = 4000
)

type mask uint64

// A term is a word that a query looks for.
type term struct {
	stem, spelling string
	prefix         bool // spelling is only the start of the word
	part           bool // of an identifier: it helps the ranking but need not be there
	group          mask // itself and the terms that OR joins it to
}

// A phrase is words that must stand side by side.
type phrase struct {
	stems  []string
	prefix bool   // the last is only the start of a word
	typed  string // as the query has it
	terms  mask
}

// An expression is a query taken apart. Every text is one.
type expression struct {
	terms    []term
	pairs    [maxTerms]mask // for each term, those that come right before it in the query
	required [][]phrase     // a hit holds one phrase of each list
	refused  []phrase
	typed    string // in lower case and without quotes, to be looked for as it stands
	pasted   float64
	literal  bool // a hit must hold typed
}

// A token is a quoted phrase, or a run of characters between spaces.
type token struct {
	text            string
	quoted, refused bool
	alternative     bool // OR joins it to the token before
}

func tokenize(query string) (tokens []token) {
	var next token
	for rest := strings.TrimSpace(query); rest != ""; rest = strings.TrimSpace(rest) {
		inner, after, closed := strings.Cut(rest[1:], `"`)
		if next.quoted = rest[0] == '"' && closed; next.quoted {
			next.text, rest = inner, after
		} else if end := strings.IndexFunc(rest, unicode.IsSpace); end >= 0 {
			next.text, rest = rest[:end], rest[end:]
		} else {
			next.text, rest = rest, ""
		}
		// At either end an operator is a word, as in "NOT NULL constraint failed".
		switch operator := !next.quoted && len(tokens) > 0 && rest != ""; {
		case operator && next.text == "OR":
			next.alternative = true
		case operator && next.text == "NOT":
			next.refused = true
		case operator && next.text == "AND":
		default:
			tokens, next = append(tokens, next), token{}
		}
	}
	return tokens
}

func parse(query string) *expression {
	query, _ = text.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(query), maxQuery)
	tokens := tokenize(query)
	e := &expression{}
	if e.read(tokens, false); len(e.terms) == 0 {
		*e = expression{}
		e.read(tokens, true)
	}
	e.pasted = pastedness(tokens)
	e.typed = strings.ToLower(strings.Trim(query, "\" \t\r\n"))
	e.literal = len(tokens) == 1 && !tokens[0].quoted && !strings.HasSuffix(e.typed, "*") &&
		strings.ContainsFunc(e.typed, func(r rune) bool { return r != '_' && (unicode.IsPunct(r) || unicode.IsSymbol(r)) })
	return e
}

func (e *expression) read(tokens []token, keepStops bool) {
	var before mask
	var choice []phrase
	quoted := false
	for i, t := range tokens {
		p := newPhrase(t)
		if t.refused {
			e.refused = append(e.refused, p)
		} else if before = e.addTerms(&p, before, keepStops); len(p.stems) > 0 {
			choice, quoted = append(choice, p), quoted || t.quoted
		}
		if i+1 < len(tokens) && tokens[i+1].alternative {
			continue
		}
		if quoted {
			e.required = append(e.required, choice)
		}
		if len(choice) > 1 {
			e.join(choice)
		}
		choice, quoted = nil, false
	}
}

func newPhrase(t token) phrase {
	p := phrase{typed: t.text}
	var last string
	for word := range new(words.Splitter).Split(t.text) {
		if !word.Part {
			last, p.prefix = string(word.Text), t.text[word.End:] == "*" && len(word.Text) > 1
			p.stems = append(p.stems, string(words.Stem(word.Text)))
		}
	}
	if p.prefix {
		p.stems[len(p.stems)-1] = last
	}
	return p
}

// addTerms makes terms of a phrase's words, and returns the last of them.
func (e *expression) addTerms(p *phrase, before mask, keepStops bool) mask {
	wholes, unspaced := 0, false
	for word := range new(words.Splitter).Split(p.typed) {
		if !word.Part {
			wholes++
			unspaced = word.End-word.Start <= 6 && word.Text != nil && p.typed[word.Start] >= 0xe0
		}
		t := term{spelling: string(word.Text), part: word.Part, prefix: p.prefix && wholes == len(p.stems)}
		if t.part && (t.prefix || unspaced) || !t.prefix && !keepStops && words.IsStop(word.Text) || t.spelling == "" {
			continue
		}
		t.stem = string(words.Stem(word.Text))
		i := slices.IndexFunc(e.terms, func(known term) bool { return known.stem == t.stem && known.prefix == t.prefix })
		if i < 0 && len(e.terms) == maxTerms {
			continue
		} else if i < 0 {
			i, t.group = len(e.terms), 1<<len(e.terms)
			e.terms = append(e.terms, t)
		}
		if !t.part {
			e.terms[i].part = false
			p.terms |= 1 << i
		}
		e.pairs[i] |= before &^ (1 << i)
		before = 1 << i
	}
	return before
}

// join makes the words of a choice stand in for each other.
func (e *expression) join(choice []phrase) {
	var all mask
	for _, p := range choice {
		all |= p.terms
	}
	for i := range e.terms {
		if all&(1<<i) != 0 {
			e.terms[i].group |= all
		}
	}
}

// missing returns the words of the query that none of the found terms stands for.
func (e *expression) missing(found mask) (absent []string) {
	for _, t := range e.terms {
		if !t.part && t.group&found == 0 {
			absent = append(absent, t.spelling)
		}
	}
	return absent
}

// admits reports whether a piece with these terms can hold what a hit must.
func (e *expression) admits(found mask) bool {
	if e.literal && e.missing(found) != nil {
		return false
	}
	for _, choice := range e.required {
		if !slices.ContainsFunc(choice, func(p phrase) bool { return p.terms&^found == 0 }) {
			return false
		}
	}
	return true
}

// relax gives up what a query may not have meant strictly: its punctuation, or the quotes in a
// pasted message. It reports whether there was any.
func (e *expression) relax() bool {
	var quoted mask
	for _, choice := range e.required {
		for _, p := range choice {
			quoted |= p.terms
		}
	}
	loose := e.literal || e.required != nil && e.missing(quoted) != nil
	e.literal, e.required = false, nil
	return loose
}

// pastedness rates a query from 0, a sentence, to 1, text that a program wrote: by the share of its
// tokens with digits or punctuation inside. A few bare words could be either.
func pastedness(tokens []token) float64 {
	odd := 0
	for _, t := range tokens {
		if strings.ContainsFunc(strings.TrimRight(t.text, ".,:?!*"), func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" -'’", r) }) {
			odd++
		}
	}
	share := min(1, max(0, float64(odd)/float64(max(len(tokens), 1))-0.2)*4)
	if len(tokens) <= 3 {
		return max(share, 0.5)
	}
	return share
}
