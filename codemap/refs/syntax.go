package refs

import (
	"smol/codemap/outline"
	"smol/internal/text"
)

// The functions in this file tell the shape of the code around a token. They look up no name.

// maxLookaround bounds, in tokens, the search for the other end of type arguments or of a statement's head.
const maxLookaround = 200

// operatorWords may stand before a bracket without being called or indexed.
var operatorWords = text.Set("return if else elif while for in of range case switch await yield not and or is go defer " +
	"typeof throw new assert with as from lambda void delete instanceof default")

// endsValue reports whether a bracket after token i would call or index a value.
func (s *source) endsValue(i int) bool {
	if s.isWord(i) {
		return !s.in(i, operatorWords) || s.qualifier(i) >= 0
	}
	return s.among(i, ")]") && !s.startsLine(i+1) || s.kind(i) == '!' && s.adjacent(i) && s.among(i-1, "w)]")
}

// isDot reports whether token i leads from a value or a type to one of its members.
func (s *source) isDot(i int) bool {
	switch s.kind(i) {
	case '.':
		return s.kind(i-1) != '.' || !s.adjacent(i) // not a range or a spread
	case outline.Colons:
		return s.rules.colons
	case outline.Arrow:
		return s.rules.arrows && s.is(i, "->")
	case ':':
		return s.rules.colonCalls && s.adjacent(i) && s.adjacent(i+1)
	}
	return false
}

// qualifier returns the last token of the expression before the dot that token i follows, or -1.
func (s *source) qualifier(i int) int {
	if i < 2 || !s.isDot(i-1) {
		return -1
	}
	return i - 2
}

// isKey reports whether token i is a key in an object or struct, or the name of an argument.
func (s *source) isKey(i int) bool {
	up := s.kind(s.up(i))
	switch {
	case s.kind(i) == outline.Label:
		return true
	case !s.among(i-1, "{(,") && (s.kind(i+1) != '?' || s.kind(i+2) != ':'):
		return false
	case s.rules.pythonic:
		return up == '(' && s.kind(i+1) == '=' && s.parameterScope(s.up(i)) < 0
	case s.rules.labelSign != 0:
		labels := s.kind(i+1) == s.rules.labelSign && !s.among(i+2, "=,)}")
		return labels && (up == '(' && s.parameterScope(s.up(i)) < 0 || up == '{' && s.rules.indented)
	}
	if s.rules.patterns && up == '{' && s.kind(i+1) == '?' && s.kind(i+2) == ':' {
		return true
	}
	return s.rules.keys && up == '{' && s.kind(i+1) == ':' && (s.kind(i+2) != '=' || !s.adjacent(i+2)) && !s.inCaseList(i)
}

// inCaseList reports whether token i is the last value in case a, b:.
func (s *source) inCaseList(i int) bool {
	for n := 0; n < maxLookaround && s.among(i-1, ",.") && s.among(i-2, "wl"); n++ {
		i -= 2
	}
	return s.is(i-1, "case")
}

// isShorthand reports whether token i is both a key and its value, as in {a, b}.
func (s *source) isShorthand(i int) bool {
	return s.rules.patterns && s.kind(s.up(i)) == '{' && s.among(i-1, "{,") && s.among(i+1, ",}")
}

// nameEnd returns the last word of the dotted name that begins at token i.
func (s *source) nameEnd(i int) int {
	for s.isDot(i+1) && s.isWord(i+2) {
		i += 2
	}
	return i
}

// typeStart returns the first token of the type that ends at token i.
func (s *source) typeStart(i int) int {
	for s.among(i, "*&?") || s.kind(i) == ']' {
		i = s.before(i+1) - 1
	}
	if s.kind(i) == '>' {
		i = s.beforeTypeArguments(i)
	}
	for s.qualifier(i) >= 0 && s.isWord(i-2) {
		i -= 2
	}
	for s.rules.typeFollows && s.adjacent(i) && (s.among(i-1, "*]") || s.is(i-1, "map")) {
		i = s.before(i)
	}
	return i
}

// afterTypeArguments returns the token after the type arguments that open at i, or i if none do.
func (s *source) afterTypeArguments(i int) int {
	if s.rules.squareGenerics {
		if s.kind(i) == '[' && s.adjacent(i) {
			return s.after(i)
		}
		return i
	}
	depth := 0
	for j := i; s.kind(i) == '<' && j < i+maxLookaround && !s.among(j, ";)]}\x00"); j = s.after(j) {
		if s.kind(j) == '<' {
			depth++
		} else if s.kind(j) == '>' {
			depth--
		}
		if depth == 0 {
			return j + 1
		}
	}
	return i
}

// beforeTypeArguments returns the token before the type arguments that close at i, or -1 if none do.
func (s *source) beforeTypeArguments(i int) int {
	depth := 0
	for j := i; j > i-maxLookaround && j > s.up(i) && s.kind(j) != ';'; j = s.before(j) {
		if s.kind(j) == '>' {
			depth++
		} else if s.kind(j) == '<' {
			depth--
		}
		if depth == 0 {
			if s.kind(j-1) == outline.Colons { // Rust's name::<T>
				j--
			}
			return j - 1
		}
	}
	return -1
}

// chainEnd returns the last token of the chain of names, calls and indexes that begins at token i.
func (s *source) chainEnd(i int) int {
	end := s.after(i) - 1
	for {
		next := end + 1
		afterArguments := s.afterTypeArguments(next)
		switch {
		case s.isDot(next) && s.among(next+1, "w("):
			end = s.after(next+1) - 1
		case s.startsLine(next):
			if s.kind(next) != '?' || !s.isDot(next+1) {
				return end
			}
			end = next
		case s.among(next, "(["), s.kind(next) == '{' && s.rules.embeds && s.adjacent(next):
			end = s.after(next) - 1
		case s.among(next, "!?") && s.adjacent(next) && s.kind(next+1) != '=':
			end = next
		case afterArguments > next && s.kind(afterArguments) == '(':
			end = s.after(afterArguments) - 1
		default:
			return end
		}
	}
}

// endsExpression reports whether token i lies beyond the expression before it.
func (s *source) endsExpression(i int) bool {
	return s.among(i, ",;:)]}{") || s.is(i, "as") || s.startsLine(i) && !s.among(i, "?|&+-")
}

// isFallback reports whether token i begins the ?? in a ?? b, or its kin, whose type is that of a.
func (s *source) isFallback(i int) bool {
	return s.is(i, "or") || s.among(i, "?|") && s.kind(i+1) == s.kind(i)
}

// expressionEnd returns the last token of the expression that begins at token i.
func (s *source) expressionEnd(i int) int {
	indent := s.token(i).Indent
	next := s.after(i)
	for next < len(s.Tokens) && !s.among(next, ",;)]}") {
		if token := s.token(next); token.First && token.Indent <= indent && token.Kind == outline.Word && s.among(next-1, "wl)]}") {
			break
		}
		next = s.after(next)
	}
	return next - 1
}
