package outline

import "smol/internal/text"

const (
	maxSignature = 200 // bytes, before the ellipsis
	maxPrefix    = 80  // bytes of source; a longer prefix is not repeated for each name
	ellipsis     = "…"
)

func (s *scanner) copySignature(f *rawSymbol) span {
	start := len(s.buf)
	if !f.prefix.empty() && f.prefix.end-f.prefix.start <= maxPrefix {
		s.copyCode(f.prefix, f, start)
		s.buf = append(s.buf, ' ')
	}
	s.copyCode(f.signature, f, start)
	if end := start + maxSignature; len(s.buf) > end {
		end = max(start, text.CharacterStart(s.buf, end))
		s.buf = append(s.buf[:end], ellipsis...)
	}
	return span{start, len(s.buf)}
}

// copyCode appends code to the signature that begins at buf[start:]: on one
// line, without comments, and with an ellipsis for each literal and default value.
func (s *scanner) copyCode(code span, f *rawSymbol, start int) {
	whole, classes := s.src, &s.lang.class
	s.src = whole[:code.end]
	depth, gap := 0, false
	for i := code.start; i < code.end && len(s.buf)-start <= maxSignature; {
		b := s.src[i]
		if classes[b]&space != 0 {
			i, gap = s.spaceEnd(i), true
			continue
		}
		end, comment := i, false
		if classes[b]&opener != 0 && !s.verbatim(i, code, f) {
			end, comment = s.formEnd(i)
		}
		if comment {
			i, gap = end, true
			continue
		}
		if gap {
			s.copyGap(b, start)
			gap = false
		}
		switch {
		case end > i:
			s.buf = append(s.buf, ellipsis...)
		case classes[b]&defaulter != 0 && i >= f.name.end && (depth > 0 || s.lang.indented) && s.beginsDefault(i):
			end = s.copyDefault(i)
		case classes[b]&bracket != 0:
			if oneOf(b, "([{") {
				depth++
			} else {
				depth--
			}
			s.buf, end = append(s.buf, b), i+1
		case isDigit(b) && depth > 0 && s.at(i-1) != '[': // an argument, not an array's length
			s.buf, end = append(s.buf, ellipsis...), s.wordEnd(i)
		default:
			end = max(s.wordEnd(i), i+1)
			s.buf = append(s.buf, s.src[i:end]...)
		}
		i = end
	}
	s.src = whole
}

// verbatim reports whether the byte at i opens no form here: it is part of the
// symbol's name or its parent's, or begins a #define or type parameters.
func (s *scanner) verbatim(i int, code span, f *rawSymbol) bool {
	return s.inName(i, f.name) || s.inName(i, f.parent) || s.src[i] == '#' && i == code.start || s.src[i] == '<'
}

// inName reports whether i lies in name, or in the quotes around it.
func (s *scanner) inName(i int, name span) bool {
	if !name.empty() && oneOf(s.at(name.start-1), "`\"") {
		name = span{name.start - 1, name.end + 1}
	}
	return name.start <= i && i < name.end
}

// copyGap writes the space before next, unless that lies just inside a bracket. It drops a trailing comma.
func (s *scanner) copyGap(next byte, start int) {
	n := len(s.buf)
	switch {
	case n == start || s.buf[n-1] == '(' || s.buf[n-1] == '[' || next == ',':
	default:
		if oneOf(next, ")]}>") && s.buf[n-1] == ',' {
			s.buf = s.buf[:n-1]
		}
		if next != ')' && next != ']' {
			s.buf = append(s.buf, ' ')
		}
	}
}

// beginsDefault reports whether the byte at i stands alone, and is no part of an operator.
func (s *scanner) beginsDefault(i int) bool {
	return digraph(s.at(i), s.at(i+1)) == 0 && digraph(s.at(i-1), s.at(i)) == 0
}

// copyDefault writes the sign at i and an ellipsis, and finds the end of the value that follows.
func (s *scanner) copyDefault(i int) int {
	s.buf = append(s.buf, s.src[i])
	s.tok = token{span: span{i, i + 1}, kind: '='}
	s.next()
	for s.tok.kind != ',' && !s.stopped() {
		s.tok.first = false // inside a bracket, a value may go on over several lines
		s.skipValue()
	}
	if s.prev.start == i {
		return i + 1
	}
	if s.at(i+1) <= ' ' {
		s.buf = append(s.buf, ' ')
	}
	s.buf = append(s.buf, ellipsis...)
	return s.prev.end
}
