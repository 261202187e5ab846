package outline

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// symbols copies what was found out of the source. All their text goes into one string.
// Unless detailed, they get no lines and no signatures.
func (s *scanner) symbols(detailed bool) []Symbol {
	all := s.found
	if len(all) == 0 {
		return nil
	}
	// Signatures are lexed again as they are copied. That must record no macro, and take back no guess.
	s.lastMacro = len(s.src)
	s.allowance = 0
	s.byIndent = false

	// The spans of each raw symbol are turned from places in the source to places in buf.
	symbols := make([]Symbol, len(all))
	s.buf = s.buf[:0]
	var last, lastCopy rawSymbol
	if detailed {
		s.numberLines(symbols)
	}
	for i := range all {
		f := &all[i]
		symbols[i].Kind = f.kind
		symbols[i].Nested = f.nested
		symbols[i].Exported = !f.nested && (f.public || f.parent.empty() && s.exports[string(s.text(f.name))])
		if f.parent != last.parent {
			lastCopy.parent = s.copyName(f.parent)
		}
		if detailed && f.signature != last.signature {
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

// A lineCounter numbers places in a text, at the cost of the distance from the last one.
type lineCounter struct {
	src          []byte
	offset, line int
}

func (c *lineCounter) lineOf(offset int) int {
	if offset >= c.offset {
		c.line += bytes.Count(c.src[c.offset:offset], []byte{'\n'})
	} else {
		c.line -= bytes.Count(c.src[offset:c.offset], []byte{'\n'})
	}
	c.offset = offset
	return c.line
}

// numberLines gives each symbol its lines.
func (s *scanner) numberLines(symbols []Symbol) {
	names := lineCounter{src: s.src, line: 1}
	ends := names
	var lastDoc span
	for i := range s.found {
		f, symbol := &s.found[i], &symbols[i]
		symbol.Line = names.lineOf(f.name.start)
		symbol.Start = symbol.Line
		if f.kind == Macro || i == 0 || f.doc != lastDoc { // not one of several names in a statement
			nearby := names
			symbol.Start = nearby.lineOf(min(s.docStart(f.doc), f.name.start))
		}
		if f.kind == Macro { // it may stand in the middle of another symbol, far from that one's end
			nearby := names
			symbol.End = nearby.lineOf(f.end - 1)
			continue
		}
		lastDoc = f.doc
		symbol.End = ends.lineOf(f.end - 1)
	}
}

// docStart finds the first of the comments in doc that touch the statement after it, or else that statement.
func (s *scanner) docStart(doc span) int {
	start := doc.end
	for start > doc.start {
		above := s.src[doc.start:start]
		code := bytes.TrimRight(above, " \t\r\n")
		if len(code) == 0 || bytes.Count(above[len(code):], []byte{'\n'}) > 1 {
			break
		}
		if bytes.HasSuffix(code, []byte("*/")) { // such a comment may hold blank lines
			code = code[:max(bytes.LastIndex(code, []byte("/*")), 0)]
		}
		line := doc.start + bytes.LastIndexByte(code, '\n') + 1
		_, first := indentation(s.src, line)
		followsCode := line == doc.start && !s.startsLine(line)
		if followsCode || s.has(first, "#!") || s.lang.macros && s.at(first) == '#' {
			break
		}
		start = line
	}
	return start
}
