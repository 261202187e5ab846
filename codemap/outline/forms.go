package outline

import "bytes"

// A form is one way to write a comment or a literal.
type form struct {
	open    string
	comment bool
	// end is given the position of open. It returns that position if the form
	// does not apply there, and otherwise how far it read and whether the form closed.
	end func(s *scanner, i int) (end int, closed bool)
}

// formEnd finds the end of the comment or literal at i. It is i if there is none.
//
// A form that never closes was probably something else, and is read again as code.
// Such rereading could be repeated without bound, so it draws on the scanner's
// allowance. Once that is spent, whatever was read counts as part of the form.
func (s *scanner) formEnd(i int) (end int, comment bool) {
	forms := s.lang.formsAt[s.src[i]]
	for n := range forms {
		f := &forms[n]
		if len(f.open) > 1 && (s.at(i+1) != f.open[1] || len(f.open) > 2 && !s.has(i, f.open)) {
			continue
		}
		end, closed := f.end(s, i)
		if end == i {
			continue
		}
		if !closed && s.allowance > 0 {
			s.allowance -= end - i
			continue
		}
		if f.comment {
			s.comment = span{s.codeBefore(i), end}
		}
		return end, f.comment
	}
	return i, false
}

// pastForm moves past the comment or literal at i, or else one byte.
func (s *scanner) pastForm(i int) int {
	end, _ := s.formEnd(i)
	return max(end, i+1)
}

// codeBefore finds the end of the last code before i, looking past spaces and comments.
func (s *scanner) codeBefore(i int) int {
	for i > 0 && i != s.comment.end && s.src[i-1] <= ' ' {
		i--
	}
	if i == s.comment.end {
		return s.comment.start
	}
	return i
}

// valueExpected reports whether a value may begin at i, where otherwise an operator would stand.
func (s *scanner) valueExpected(i int) bool {
	end := s.codeBefore(i)
	if !s.inWord(end - 1) {
		last, before := s.at(end-1), s.at(end-2)
		doubled := oneOf(last, "+-!") && before == last                               // as in n++
		nonNull := last == '!' && end < i && (s.inWord(end-2) || oneOf(before, ")]")) // as in TypeScript's n!
		if doubled || nonNull {
			return false
		}
		return end == 0 || oneOf(last, "(,=:[!&|?{;+-*%~^>") || last == '}' && s.startsLine(i)
	}
	start := end
	for s.inWord(start - 1) {
		start--
	}
	return s.at(start-1) != '.' && s.among(span{start, end},
		"return", "case", "default", "typeof", "yield", "await", "else", "in", "when", "if", "unless", "and", "or", "not")
}

// startsLine reports whether only indentation comes before i on its line.
func (s *scanner) startsLine(i int) bool {
	for i > 0 && (s.src[i-1] == ' ' || s.src[i-1] == '\t') {
		i--
	}
	return i == 0 || s.src[i-1] == '\n'
}

// lineEnd finds the next newline, or the end of the source.
func (s *scanner) lineEnd(i int) int {
	if n := bytes.IndexByte(s.src[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s.src)
}

// through finds the end of the next occurrence of text.
func (s *scanner) through(i int, text string) (end int, closed bool) {
	if n := bytes.Index(s.src[i:], []byte(text)); n >= 0 {
		return i + n + len(text), true
	}
	return len(s.src), false
}

// when limits a form to the places where applies holds.
func (f form) when(applies func(s *scanner, i int) bool) form {
	end := f.end
	f.end = func(s *scanner, i int) (int, bool) {
		if !applies(s, i) {
			return i, false
		}
		return end(s, i)
	}
	return f
}

func lineComment(open string) form {
	return form{open, true, func(s *scanner, i int) (int, bool) { return s.lineEnd(i), true }}
}

func blockComment(open, closing string) form {
	return form{open, true, func(s *scanner, i int) (int, bool) { return s.through(i+len(open), closing) }}
}

// The forms that several languages share.
var (
	slashComment = lineComment("//")
	hashComment  = lineComment("#")
	starComment  = blockComment("/*", "*/")
	doubleQuoted = quote{close: `"`, escapes: true}.after(`"`)
	singleQuoted = quote{close: `'`, escapes: true}.after(`'`)

	nestedComment = form{"/*", true, nestedCommentEnd}

	// A backslash at the end of a line joins it to the next.
	lineJoin = form{`\`, true, func(s *scanner, i int) (int, bool) { return max(i, s.newlineEnd(i+1)), true }}

	regexpLiteral = form{"/", false, regexpEnd}
)

func nestedCommentEnd(s *scanner, i int) (int, bool) {
	for depth := 0; i < len(s.src); {
		switch {
		case s.has(i, "/*"):
			depth++
			i += len("/*")
		case s.has(i, "*/"):
			depth--
			i += len("*/")
			if depth == 0 {
				return i, true
			}
		default:
			i++
		}
	}
	return i, false
}

// newlineEnd finds the end of the line break at i. It is 0 if there is none.
func (s *scanner) newlineEnd(i int) int {
	if s.at(i) == '\r' {
		i++
	}
	if s.at(i) != '\n' {
		return 0
	}
	return i + 1
}

func regexpEnd(s *scanner, i int) (int, bool) {
	if !s.valueExpected(i) {
		return i, false
	}
	inSet := false
	for i++; i < len(s.src) && s.src[i] != '\n'; i++ {
		switch b := s.src[i]; {
		case b == '\\':
			i++
		case b == '[' || b == ']':
			inSet = b == '['
		case b == '/' && !inSet:
			return i + 1, true
		}
	}
	return min(i, len(s.src)), false
}
