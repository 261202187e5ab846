package outline

import "bytes"

// A JSX element is one literal, because its text may hold quotes and brackets that mean nothing.
var jsxElement = form{"<", false, jsxEnd}.when(func(s *scanner, i int) bool {
	return (s.inWord(i+1) || s.at(i+1) == '>') && s.valueExpected(i)
})

// jsxEnd finds the end of the element at i. It gives up at the first byte that JSX
// forbids, which is how the type parameters of an arrow function are told apart.
func jsxEnd(s *scanner, i int) (end int, closed bool) {
	for depth := 0; i < len(s.src); {
		switch s.src[i] {
		case '<':
			closing := s.at(i+1) == '/'
			i, closed = jsxTagEnd(s, i+1)
			if !closed {
				return i, false
			}
			if closing {
				depth--
			} else if s.src[i-2] != '/' {
				depth++
			}
			if depth == 0 {
				return i, true
			}
		case '{':
			i = s.embeddedEnd(i)
		case '>', '}':
			return i, false
		default:
			i++
		}
	}
	return i, false
}

// jsxTagEnd finds the end of the tag whose name starts at i.
func jsxTagEnd(s *scanner, i int) (end int, closed bool) {
	name := span{i, i}
	for s.inWord(name.end) || oneOf(s.at(name.end), "/.") && s.inWord(name.end+1) {
		name.end++
	}
	if s.at(i) == '/' {
		name.start++
	}
	if !name.empty() && (!isLower(s.at(name.start)) || bytes.IndexByte(s.text(name), '.') >= 0) { // not <div>
		s.noteHole(hole{span: name})
	}
	i = name.end
	for angles := 0; i < len(s.src); {
		switch b := s.src[i]; {
		case b == '>' && angles == 0:
			return i + 1, true
		case b == '>':
			angles--
			i++
		case b == '<': // type arguments
			angles++
			i++
		case b == '{':
			i = s.embeddedEnd(i)
		case b == '"' || b == '\'':
			i, _ = s.through(i+1, string(b))
		case s.has(i, "//") || s.has(i, "/*"):
			i = s.pastForm(i)
		case angles == 0 && oneOf(b, ",;()[]|&"):
			return i, false
		case s.inWord(i):
			attribute := span{i, s.wordEnd(i)}
			s.noteHole(hole{span: attribute, label: angles == 0})
			i = attribute.end
		default:
			i++
		}
	}
	return i, false
}
