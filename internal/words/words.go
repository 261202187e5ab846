// Package words turns text into the words that searches compare. Indexes, queries and snippets all
// use it, so that they agree on what a word is. Splitting and stemming allocate nothing per word.
package words

import (
	"iter"
	"unicode/utf8"
)

// Version names the rules by which text becomes stored words. Raise it with any change to
// splitting, folding or stemming: the indexes that hold words are then made again.
const Version = 1

// MaxLen is the most bytes of a word that count. Longer ones are hashes and encoded data.
const MaxLen = 64

// A Word is one word of a text.
type Word struct {
	// Text is the word in lower case, without accents or underscores. The next word overwrites it.
	Text []byte
	// Start and End are its byte offsets in the text.
	Start, End int
	// Part marks a piece of a larger word: "config" in parseConfig, or one character of a CJK pair.
	Part bool
}

// A Splitter holds the buffer that words are folded into. The zero value is ready for one goroutine.
type Splitter struct{ buf [2 * MaxLen]byte }

// Split yields the words of text in order. An identifier comes whole and then in parts, so that
// parse_config and parseConfig both give parseconfig, parse, config. Scripts written without spaces
// give every pair of neighbours as a word and every character as a part.
func (s *Splitter) Split(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for i := 0; i < len(text); {
			kind, size := classAt(text, i)
			switch kind {
			case space, underscore, mark:
				i += size
			case ideograph:
				i = s.ideographs(text, i, yield)
			default:
				i = s.identifier(text, i, yield)
			}
		}
	}
}

// identifier yields the word at start with its parts, and returns where to go on.
func (s *Splitter) identifier(text string, start int, yield func(Word) bool) int {
	// Most words are plain lower-case ASCII, and need no folding and have no parts.
	end := start
	for end < len(text) && (ascii[text[end]] == lower || ascii[text[end]] == digit) {
		end++
	}
	if end == len(text) || text[end] < utf8.RuneSelf && ascii[text[end]] == space {
		n := copy(s.buf[:MaxLen], text[start:end])
		if !yield(Word{Text: s.buf[:n], Start: start, End: end}) {
			return len(text)
		}
		return end
	}
	for i := end; i < len(text); {
		kind, size := classAt(text, i)
		if kind == space || kind == ideograph {
			break
		}
		i += size
		if kind != underscore {
			end = i
		}
	}
	if !yield(s.word(text, start, end, false)) {
		return len(text)
	}
	for from := start; from < end; {
		to := partEnd(text[:end], from)
		if to-from == end-start {
			break
		}
		if !yield(s.word(text, from, to, true)) {
			return len(text)
		}
		for from = to; from < end && text[from] == '_'; {
			from++
		}
	}
	return end
}

// partEnd finds the end of the part of an identifier that begins at from.
func partEnd(name string, from int) int {
	before, size := classAt(name, from)
	for i := from + size; i < len(name); i += size {
		var kind class
		kind, size = classAt(name, i)
		switch kind {
		case underscore:
			return i
		case mark:
			continue
		case upper:
			if before != upper || startsWord(name, i+size) {
				return i
			}
		}
		before = kind
	}
	return len(name)
}

// startsWord reports whether the capital before i begins a word, as in HTTPServer but not in userIDs.
func startsWord(name string, i int) bool {
	if i == len(name) {
		return false
	}
	kind, _ := classAt(name, i)
	plural := name[i] == 's' && (i+1 == len(name) || ascii[name[i+1]] != lower)
	return kind == lower && !plural
}

// ideographs yields the run of unspaced characters at start, and returns where to go on.
func (s *Splitter) ideographs(text string, start int, yield func(Word) bool) int {
	end := ideographEnd(text, start)
	for first := true; ; first = false {
		next := ideographEnd(text, end)
		if next > end && !yield(s.word(text, start, next, false)) {
			return len(text)
		}
		if !yield(s.word(text, start, end, !first || next > end)) {
			return len(text)
		}
		if next == end {
			return end
		}
		start, end = end, next
	}
}

// ideographEnd returns the end of the ideograph at i with its marks, or i if there is none.
func ideographEnd(text string, i int) int {
	for want := ideograph; i < len(text); want = mark {
		kind, size := classAt(text, i)
		if kind != want {
			break
		}
		i += size
	}
	return i
}

func (s *Splitter) word(text string, start, end int, part bool) Word {
	return Word{Text: fold(s.buf[:0], text[start:end]), Start: start, End: end, Part: part}
}

// Terms returns the distinct stems of a query, identifier parts included, in order. Stop words are
// left out unless there is nothing else.
func Terms(query string) []string {
	var splitter Splitter
	var terms, stops []string
	seen := map[string]bool{}
	for word := range splitter.Split(query) {
		list := &terms
		if IsStop(word.Text) {
			list = &stops
		}
		if stem := string(Stem(word.Text)); !seen[stem] {
			seen[stem] = true
			*list = append(*list, stem)
		}
	}
	if terms == nil {
		return stops
	}
	return terms
}
