package outline

import "slices"

// Most of a source file is function bodies. The loops here cross them without
// making tokens, and halt only at the few bytes that could change where they end.

// findClass returns the first position from i on whose byte is of a wanted class, or len(src).
func findClass(src []byte, i int, classes *[256]class, wanted class) int {
	for ; i+4 <= len(src); i += 4 {
		b := src[i : i+4 : i+4]
		switch {
		case classes[b[0]]&wanted != 0:
			return i
		case classes[b[1]]&wanted != 0:
			return i + 1
		case classes[b[2]]&wanted != 0:
			return i + 2
		case classes[b[3]]&wanted != 0:
			return i + 3
		}
	}
	for i < len(src) && classes[src[i]]&wanted == 0 {
		i++
	}
	return i
}

// groupEnd finds the end of the group whose opening bracket is at i.
func (s *scanner) groupEnd(i int) int {
	src, classes := s.src, &s.lang.class
	open := src[i]
	pair := classes[open] & bracket
	wanted := pair | opener
	if s.byIndent || s.lang.heredocs {
		wanted |= newline
	}
	depth := 1
	for i = findClass(src, i+1, classes, wanted); i < len(src); i = findClass(src, i, classes, wanted) {
		switch b := src[i]; {
		case b == open:
			depth++
			i++
		case classes[b]&pair != 0:
			i++
			depth--
			if depth == 0 {
				return i
			}
		case b == '\n':
			line := s.lineAfter(i)
			if s.byIndent && src[line-1] == '\n' {
				switch width, at := indentation(src, line); {
				case width > s.margin && open == '{' && s.at(at) == '}':
					depth = max(depth, 2) // this brace is indented too far to close the group
				case width <= s.margin && s.at(at) == '}':
					depth = 1
				case width <= s.margin && isLetter(s.at(at)) && s.at(s.wordEnd(at)) != ':':
					return i // a word at the margin that is no label begins the next declaration
				}
			}
			i = line
		default:
			i = s.pastForm(i)
		}
	}
	s.unbalanced = true
	return len(src)
}

// skipIndented moves to the next line of code that is indented no further than the statement at hand.
func (s *scanner) skipIndented() {
	if s.tok.first && s.indent <= s.margin && s.beginsStatement(s.tok.start) {
		return
	}
	from := s.tok.start
	if s.tok.kind == literal {
		from = s.tok.end
	}
	s.seek(s.indentedEnd(from))
	// The comments and blank lines before the next statement are no part of the body.
	s.prev.end = s.codeBefore(s.tok.start)
	s.prev.start = min(s.prev.start, s.prev.end)
}

func (s *scanner) indentedEnd(i int) int {
	src, classes := s.src, &s.lang.class
	for {
		i = findClass(src, i, classes, bracket|opener|newline)
		switch b := s.at(i); {
		case i == len(src), b == '}' && s.lang.braces:
			return i
		case b == '(' || b == '[' || b == '{':
			i = s.groupEnd(i)
		case b == '\n':
			line := s.lineAfter(i)
			width, at := indentation(src, line)
			if width <= s.margin && src[line-1] == '\n' && s.beginsStatement(at) {
				return line - 1
			}
			i = at
		default:
			i = s.pastForm(i)
		}
	}
}

// beginsStatement reports whether the indentation of the line whose text starts at i says anything about its block.
func (s *scanner) beginsStatement(i int) bool {
	comment := slices.ContainsFunc(s.lang.formsAt[s.at(i)], func(f form) bool { return f.comment && s.has(i, f.open) })
	return !comment && !oneOf(s.at(i), "\r\n=") && !s.has(i, "<<")
}

// skipAngles moves past the type arguments that open at hand, if any do.
func (s *scanner) skipAngles() {
	if s.tok.kind != '<' {
		return
	}
	for depth := 0; !s.stopped(); {
		switch s.tok.kind {
		case '<':
			// Neither a shift nor a comparison opens anything.
			if i := s.tok.start; s.at(i+1) != '=' && s.at(i+1) != '<' && s.at(i-1) != '<' || depth == 0 {
				depth++
			}
		case '>':
			depth--
		}
		s.next()
		if depth == 0 {
			return
		}
	}
}

// skipValue moves to the comma or the end of the statement that follows a value.
func (s *scanner) skipValue() {
	for angles := 0; !s.ended(); s.next() {
		switch s.tok.kind {
		case '<':
			shift := s.at(s.tok.end) == '<' || s.at(s.tok.start-1) == '<'
			if s.lang.generics && !shift && (s.adjacent() || s.inWord(s.tok.end)) {
				angles++
			}
		case '>':
			angles = max(angles-1, 0)
		case ',':
			if angles == 0 {
				return
			}
		}
	}
}

// skipRest moves to the end of the statement.
func (s *scanner) skipRest() {
	for !s.ended() {
		s.next()
	}
}

// skipStatement moves past a statement that declares nothing. A block ends it.
func (s *scanner) skipStatement() {
	s.next()
	for s.prev.kind != '{' && !s.ended() {
		s.next()
	}
}
