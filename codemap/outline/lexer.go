package outline

import "strings"

// A class is a set of roles that a byte has in a language.
type class uint8

const (
	letter class = 1 << iota
	space
	newline
	paren
	square
	brace
	opener    // may begin a comment or a literal
	defaulter // may begin a default value

	bracket = paren | square | brace
)

// A span is a range of the source.
type span struct{ start, end int }

func (p span) empty() bool { return p.start >= p.end }

// A token's kind is the byte itself for punctuation, and otherwise one of these.
const (
	eof     = 0
	word    = 'w'
	literal = 'l' // a string, number, regular expression or JSX element
	arrow   = 'a' // => or ->
	colons  = 'c' // ::
	equals  = 'e' // ==
)

type token struct {
	span
	kind  byte
	first bool // on its line
}

// A cursor is a place in the source. Assigning a saved one goes back to it.
type cursor struct {
	tok, prev token
	indent    int // of the last line on which a token came first
}

// next moves to the following token. From an opening bracket it moves past the
// whole group, which is how function bodies cost so little.
func (s *scanner) next() {
	if k := s.tok.kind; k == '(' || k == '[' || k == '{' {
		s.tok.end = s.groupEnd(s.tok.start)
	}
	s.step()
}

// step moves to the following token, even if that is inside a bracket.
func (s *scanner) step() {
	s.prev = s.tok
	src, classes := s.src, &s.lang.class
	i, first := s.tok.end, false
	for i < len(src) {
		b := src[i]
		kind, end := b, i+1
		switch is := classes[b]; {
		case is&newline != 0:
			i = s.lineAfter(i)
			if src[i-1] == '\n' {
				first = true
				s.indent, i = indentation(src, i)
			}
			continue
		case is&space != 0:
			i++
			continue
		case is&letter != 0:
			kind, end = word, s.wordEnd(end)
			if isDigit(b) {
				kind = literal
			}
		default:
			if is&opener != 0 {
				if after, comment := s.formEnd(i); comment {
					i = after
					continue
				} else if after > i {
					kind, end = literal, after
					break
				}
			}
			if pair := digraph(b, s.at(end)); pair != 0 {
				kind, end = pair, end+1
			}
		}
		s.tok = token{span{i, end}, kind, first}
		return
	}
	s.tok = token{span{len(src), len(src)}, eof, true}
}

// backtrack returns to a saved place after a guess that failed, if the allowance covers what was read since.
func (s *scanner) backtrack(to cursor) {
	if s.allowance > 0 {
		s.allowance -= s.tok.start - to.tok.start
		s.cursor = to
	}
}

// seek moves to the first token at or after i.
func (s *scanner) seek(i int) {
	s.tok.end = i
	s.step()
}

func digraph(a, b byte) byte {
	switch {
	case b == '>' && (a == '=' || a == '-'):
		return arrow
	case a == ':' && b == ':':
		return colons
	case a == '=' && b == '=':
		return equals
	}
	return 0
}

// indentation measures the line that starts at i, and finds its first other byte.
func indentation(src []byte, i int) (width, end int) {
	for ; i < len(src); i++ {
		switch src[i] {
		case ' ':
			width++
		case '\t':
			width += 8
		default:
			return width, i
		}
	}
	return width, i
}

// at is the byte at i, or 0 outside the source.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.src)) {
		return s.src[i]
	}
	return 0
}

// has reports whether text stands at i.
func (s *scanner) has(i int, text string) bool {
	return i >= 0 && len(s.src)-i >= len(text) && string(s.src[i:i+len(text)]) == text
}

func (s *scanner) text(p span) []byte { return s.src[p.start:p.end] }

// is reports whether the token at hand is text.
func (s *scanner) is(text string) bool { return string(s.text(s.tok.span)) == text }

// among reports whether the text of p is one of words.
func (s *scanner) among(p span, words ...string) bool {
	for _, w := range words {
		if string(s.text(p)) == w {
			return true
		}
	}
	return false
}

// accept moves past the token at hand if it is of the given kind.
func (s *scanner) accept(kind byte) bool {
	if s.tok.kind != kind {
		return false
	}
	s.next()
	return true
}

// adjacent reports whether the token at hand touches the one before it.
func (s *scanner) adjacent() bool { return s.tok.start == s.prev.end }

// peek is the first byte after the token at hand that is not a space.
func (s *scanner) peek() byte { return s.at(s.spaceEnd(s.tok.end)) }

// peekWord is the word after the token at hand, if one follows.
func (s *scanner) peekWord() span {
	i := s.spaceEnd(s.tok.end)
	return span{i, s.wordEnd(i)}
}

func (s *scanner) wordEnd(i int) int  { return s.runEnd(i, letter) }
func (s *scanner) spaceEnd(i int) int { return s.runEnd(i, space) }

// runEnd finds the first byte from i on that is not of the given class.
func (s *scanner) runEnd(i int, of class) int {
	src, classes := s.src, &s.lang.class
	for i < len(src) && classes[src[i]]&of != 0 {
		i++
	}
	return i
}

func (s *scanner) inWord(i int) bool { return s.lang.class[s.at(i)]&letter != 0 }

func oneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }
func isDigit(b byte) bool           { return '0' <= b && b <= '9' }
func isUpper(b byte) bool           { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool           { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool          { return isUpper(b) || isLower(b) }
