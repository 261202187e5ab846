package outline

// directiveEnd finds the end of a preprocessor line, and records the macro if it defines one.
func directiveEnd(s *scanner, i int) (int, bool) {
	_, at := indentation(s.src, i+1)
	if s.tokenising && !s.has(at, "include") { // macros and conditions use names too
		return i, false
	}
	if s.has(at, "if 0") && !s.inWord(at+len("if 0")) {
		return s.disabledEnd(at), true
	}
	known := len(s.found)
	if s.has(at, "define") && at > s.lastMacro {
		s.lastMacro = at
		_, start := indentation(s.src, at+len("define"))
		name := span{start, s.wordEnd(start)}
		end := name.end
		if s.at(end) == '(' {
			for end < len(s.src) && !oneOf(s.src[end-1], ")#") {
				end++
			}
		}
		if !name.empty() && name.end-start <= maxName {
			doc := span{s.codeBefore(i), i}
			s.found = append(s.found, rawSymbol{kind: Macro, name: name, signature: span{i, end}, doc: doc, public: true})
		}
	}
	i = at
	for {
		i = findClass(s.src, i, &s.lang.class, opener|newline)
		switch s.at(i) {
		case '\n', 0:
			if known < len(s.found) {
				s.found[known].end = max(i, s.found[known].name.end)
			}
			return i, true
		case '#':
			i++
		default:
			i = s.pastForm(i)
		}
	}
}

// disabledEnd finds the end of the #else or #endif line that answers the #if 0 at i.
func (s *scanner) disabledEnd(i int) int {
	for depth := 1; ; {
		i = s.lineEnd(i)
		if i == len(s.src) || depth == 0 {
			return i
		}
		_, i = indentation(s.src, i+1)
		if s.at(i) != '#' {
			continue
		}
		_, i = indentation(s.src, i+1)
		switch {
		case s.has(i, "if"):
			depth++
		case s.has(i, "endif"), s.has(i, "el") && depth == 1:
			depth--
		}
	}
}
