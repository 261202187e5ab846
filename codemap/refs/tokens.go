package refs

import (
	"bytes"
	"strings"

	"smol/codemap/outline"
)

// The methods in this file take the index of a token. One that is out of range gives an empty token of kind 0.

func (s *source) token(i int) outline.Token {
	if i < 0 || i >= len(s.Tokens) {
		return outline.Token{Pair: -1, Up: -1, First: true}
	}
	return s.Tokens[i]
}

func (s *source) kind(i int) byte { return s.token(i).Kind }

func (s *source) start(i int) int { return int(s.token(i).Start) }

func (s *source) end(i int) int { return int(s.token(i).End) }

func (s *source) startsLine(i int) bool { return s.token(i).First }

// up returns the bracket that the token lies in, or -1.
func (s *source) up(i int) int { return int(s.token(i).Up) }

// pair returns the bracket that matches the token, or -1.
func (s *source) pair(i int) int { return int(s.token(i).Pair) }

func (s *source) isWord(i int) bool { return s.kind(i) == outline.Word }

// among reports whether the token's kind is one of those given.
func (s *source) among(i int, kinds string) bool {
	return strings.IndexByte(kinds, s.kind(i)) >= 0
}

func (s *source) bytes(i int) []byte {
	token := s.token(i)
	return s.Text[token.Start:token.End]
}

func (s *source) text(i int) string { return string(s.bytes(i)) }

// unquoted returns the content of a string.
func (s *source) unquoted(i int) string { return string(bytes.Trim(s.bytes(i), "\"'`")) }

// is reports whether the token is one of words.
func (s *source) is(i int, words ...string) bool {
	text := s.bytes(i)
	for _, word := range words {
		if string(text) == word {
			return true
		}
	}
	return false
}

func (s *source) in(i int, set map[string]bool) bool { return set[string(s.bytes(i))] }

// adjacent reports whether the token touches the one before it.
func (s *source) adjacent(i int) bool { return s.start(i) == s.end(i-1) }

// after returns the next token that is not inside a bracket opened at i.
func (s *source) after(i int) int { return max(i, s.pair(i)) + 1 }

// before returns the previous token, or the bracket that opens the group which ends there.
func (s *source) before(i int) int {
	if pair := s.pair(i - 1); pair >= 0 && pair < i-1 {
		return pair
	}
	return i - 1
}

// closing returns the last token of the group that opens at i, or of the file if that is not closed.
func (s *source) closing(i int) int {
	if pair := s.pair(i); pair > i {
		return pair
	}
	return len(s.Tokens) - 1
}
