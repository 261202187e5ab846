package refs

import (
	"smol/codemap/index"
	"smol/codemap/outline"
)

// quotedOccurrences returns the strings in which the language reads name as code.
func (s *source) quotedOccurrences(name string) (literals []int) {
	if s.rules.quotedName == nil {
		return nil
	}
	for offset := range index.WholeWords(s.Text, []byte(name)) {
		i := s.TokenAt(offset)
		end := offset + len(name)
		if s.kind(i) == outline.Literal && s.start(i) < offset && end < s.end(i) && s.rules.quotedName(s, i, offset, end) {
			literals = append(literals, i)
		}
	}
	return literals
}

// pythonQuotedType reports whether the string at token i is in an annotation, as in cart: "Cart" or -> list["Cart"].
func pythonQuotedType(s *source, i, _, _ int) bool {
	for n := 0; n < maxLookaround && s.kind(s.up(i)) == '['; n++ {
		i = s.up(i)
		if s.is(i-1, "Literal", "Annotated") {
			return false
		}
		if s.isWord(i - 1) {
			i = s.typeStart(i - 1)
		}
	}
	if s.is(i-1, "->") {
		return true
	}
	if s.kind(i-1) != ':' || s.startsLine(i) {
		return false
	}
	if s.up(i) >= 0 {
		return s.kind(s.up(i)) == '(' && s.startsParameter(i-2)
	}
	return s.startsLine(s.typeStart(i - 2))
}

// rustFormatArgument reports whether the text from start to end is captured by a macro, as in println!("{name}").
func rustFormatArgument(s *source, i, start, end int) bool {
	opened := s.Text[start-1] == '{' && s.Text[start-2] != '{'
	closed := s.Text[end] == '}' || s.Text[end] == ':'
	return opened && closed && s.kind(s.up(i)-1) == '!'
}
