package outline

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxSignature = 200 // bytes, before the ellipsis
	maxPrefix    = 80  // bytes of source; a longer prefix is not repeated for each name
	ellipsis     = "…"
)

// symbols copies what was found out of the source. All their text goes into one string.
func (s *scanner) symbols() []Symbol {
	all := s.found
	if len(all) == 0 {
		return nil
	}
	byPosition := func(a, b rawSymbol) int { return cmp.Compare(a.name.start, b.name.start) }
	if !slices.IsSortedFunc(all, byPosition) {
		slices.SortStableFunc(all, byPosition)
	}
	// Signatures are lexed again as they are copied. That must record no macro, and take back no guess.
	s.lastMacro = len(s.src)
	s.allowance = 0
	s.byIndent = false

	// The spans of each raw symbol are turned from places in the source to places in buf.
	symbols := make([]Symbol, len(all))
	s.buf = s.buf[:0]
	var last, lastCopy rawSymbol
	line := 1
	for i := range all {
		f := &all[i]
		line += bytes.Count(s.src[last.name.start:f.name.start], []byte{'\n'})
		exported := f.public || f.parent.empty() && s.exports[string(s.text(f.name))]
		symbols[i] = Symbol{Kind: f.kind, Line: line, Exported: exported}
		if f.parent != last.parent {
			lastCopy.parent = s.copyName(f.parent)
		}
		if f.signature != last.signature {
			lastCopy.signature = s.copySignature(f)
		}
		last = *f
		f.name = s.copyName(f.name)
		f.parent = lastCopy.parent
		f.signature = lastCopy.signature
	}
	text := string(s.buf)
	valid := utf8.ValidString(text)
	cut := func(p span) string {
		if valid {
			return text[p.start:p.end]
		}
		return strings.ToValidUTF8(text[p.start:p.end], "\uFFFD")
	}
	for i := range all {
		symbols[i].Name = cut(all[i].name)
		symbols[i].Parent = cut(all[i].parent)
		symbols[i].Signature = cut(all[i].signature)
	}
	return symbols
}

func (s *scanner) copyName(name span) span {
	start := len(s.buf)
	if name.empty() || name.end-name.start > maxName {
		return span{}
	}
	s.buf = append(s.buf, s.text(name)...)
	for i, b := range s.buf[start:] {
		if b < ' ' {
			s.buf[start+i] = ' '
		}
	}
	return span{start, len(s.buf)}
}

func (s *scanner) copySignature(f *rawSymbol) span {
	start := len(s.buf)
	if !f.prefix.empty() && f.prefix.end-f.prefix.start <= maxPrefix {
		s.copyCode(f.prefix, f.name, start)
		s.buf = append(s.buf, ' ')
	}
	s.copyCode(f.signature, f.name, start)
	if end := start + maxSignature; len(s.buf) > end {
		for end > start && !utf8.RuneStart(s.buf[end]) {
			end--
		}
		s.buf = append(s.buf[:end], ellipsis...)
	}
	return span{start, len(s.buf)}
}

// copyCode appends code to the signature that begins at buf[start:]: on one
// line, without comments, and with an ellipsis for each literal and default value.
func (s *scanner) copyCode(code, name span, start int) {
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
		if classes[b]&opener != 0 && !verbatim(b, i, code, name) {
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
		case classes[b]&defaulter != 0 && i >= name.end && (depth > 0 || s.lang.indented) && s.beginsDefault(i):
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

// verbatim reports whether b, at i, opens no form here: it is in the name, or a
// backquote around it, or begins a #define or type parameters.
func verbatim(b byte, i int, code, name span) bool {
	return name.start <= i && i < name.end || b == '`' && (i == name.start-1 || i == name.end) ||
		b == '#' && i == code.start || b == '<'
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
