package outline

import "strings"

// A quote describes the inside of a string.
type quote struct {
	close   string
	escapes bool     // a backslash takes away the meaning of the next byte
	lines   bool     // it may hold line breaks
	holes   []string // each opens embedded code, and ends with that code's opening bracket
}

// after makes the form of a string that begins with open.
func (q quote) after(open string) form {
	var halts [256]class
	for _, b := range []byte{q.close[0], '\\', '\n'} {
		halts[b] = opener
	}
	for _, hole := range q.holes {
		halts[hole[0]] = opener
	}
	return form{open, false, func(s *scanner, i int) (int, bool) { return q.end(s, i+len(open), &halts) }}
}

func (q *quote) end(s *scanner, i int, halts *[256]class) (end int, closed bool) {
	for {
		i = findClass(s.src, i, halts, opener)
		if i >= len(s.src) {
			return len(s.src), false
		}
		b := s.src[i]
		if b == q.close[0] && (len(q.close) == 1 || s.has(i, q.close)) {
			return i + len(q.close), true
		}
		switch after := q.holeEnd(s, i); {
		case after > i:
			i = after
		case b == '\\' && q.escapes:
			i = max(i+2, s.newlineEnd(i+1))
		case b == '\n' && !q.lines:
			return i, false
		default:
			i++
		}
	}
}

// holeEnd finds the end of the code that is embedded at i. It is i if there is none.
func (q *quote) holeEnd(s *scanner, i int) int {
	for _, hole := range q.holes {
		if s.has(i, hole) {
			return s.embeddedEnd(i + len(hole) - 1)
		}
	}
	return i
}

// embeddedEnd is groupEnd for code inside a literal, which may hold literals in turn.
func (s *scanner) embeddedEnd(i int) int {
	if s.depth >= maxDepth {
		return i + 1
	}
	s.depth++
	end := s.groupEnd(i)
	s.depth--
	s.noteHole(hole{span: span{i, end}})
	return end
}

// maxFence bounds the marks around a raw string, as Rust does.
const maxFence = 255

// hashesBefore counts the # signs that end at i.
func (s *scanner) hashesBefore(i int) int {
	n := 0
	for n < maxFence && s.at(i-1-n) == '#' {
		n++
	}
	return n
}

// fencedEnd finds the end of a raw string whose quote, at i, follows some # signs.
func fencedEnd(s *scanner, i int) (int, bool) {
	return s.through(i+1, `"`+strings.Repeat("#", s.hashesBefore(i)))
}
