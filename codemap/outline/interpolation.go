package outline

import "strings"

// holesAfter makes the function that notes the code between braces in a text, wherever open begins it.
func holesAfter(open string) func(s *scanner, text span) {
	brace := strings.IndexByte(open, '{')
	return func(s *scanner, text span) {
		whole := s.src
		s.src = whole[:text.end]
		for i := text.start; i < text.end; {
			switch {
			case s.has(i, "{{"):
				i += len("{{")
			case s.has(i, open):
				i = s.embeddedEnd(i + brace)
			default:
				i++
			}
		}
		s.src = whole
	}
}

// dollarNames notes each $name in a text. The string's form has noted any ${code} already.
func dollarNames(s *scanner, text span) {
	code := s.holes
	s.holes = nil
	for i := text.start; i < text.end; i++ {
		if len(code) > 0 && code[0].start <= i {
			s.noteHole(code[0])
			i = max(i, code[0].end-1)
			code = code[1:]
			continue
		}
		if s.src[i] != '$' || s.at(i-1) == '\\' {
			continue
		}
		name := span{i + 1, i + 1}
		if s.at(name.start) == '{' && s.lang.heredocs { // the shell's ${name}
			name = span{i + 2, i + 2}
		}
		for name.end < text.end && s.inWord(name.end) && s.src[name.end] != '$' {
			name.end++
		}
		if !name.empty() {
			s.noteHole(hole{span: name})
		}
	}
}
