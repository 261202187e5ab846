package secrets

import "strings"

// A syntax is how a value is written, which decides what else it could be.
type syntax int

const (
	data     syntax = iota // NAME=value in a shell, or the text of an XML element: always literal
	quoted                 // a string in code or settings, which may be a label
	bare                   // name = value or name: value, which may be code
	argument               // --name value, which may be a line of help
	prose                  // a word in a sentence
)

// A value is what a rule found where a secret could stand. The zero value is none.
type value struct {
	start, end int
	syntax     syntax
	delimited  bool // by quotes, tags or the syntax of a URL, so that it cannot be code
}

var (
	inDoubleQuotes = except(`"\`)
	inSingleQuotes = except(`"'\`)
	inBackticks    = except("\"`\\")
)

// value steps over a string, or else over a word with the given syntax.
func (c *cursor) value(unquoted syntax) value {
	ahead := *c
	if v := ahead.stringValue(); v.delimited {
		*c = ahead
		if unquoted == data && c.text[v.start-1] == '`' { // A shell runs it.
			return value{}
		}
		if unquoted == data {
			v.syntax = data
		}
		return v
	}
	v := value{start: c.at, syntax: unquoted}
	v.end = v.start + len(trimBare(c.skip(bareChar)))
	c.at = v.end
	return v
}

// stringValue steps over a string in quotes, with its prefix if it has one, as b"…" does.
func (c *cursor) stringValue() value {
	ahead := *c
	if b := ahead.peek(); strings.IndexByte("bruLNE@", b) >= 0 {
		ahead.step()
	}
	ahead.take(`""`, "''") // the first two of three
	chars := inDoubleQuotes
	quote := ahead.quote()
	switch quote {
	case 0:
		return value{}
	case '\'':
		chars = inSingleQuotes
	case '`':
		chars = inBackticks
	}
	v := value{start: ahead.at, syntax: quoted, delimited: true}
	*c = ahead
	c.skip(chars)
	v.end = c.at
	if c.quote() != quote { // It is cut short, or the quote closed another string.
		*c = ahead
		c.skip(bareChar)
		v.end = c.at
	}
	return v
}

var closer = only(".,;:)]}")

// trimBare cuts a word where the next setting or tag starts, and drops the punctuation of the sentence or code around it.
func trimBare(written string) string {
	for c := (cursor{written, dashed.prefix(written)}); c.at < len(written); c.skip(dashed) {
		end := c.at
		if c.sees("</", "&&", "),", ");") {
			written = written[:end]
			break
		}
		separator := c.peek()
		c.step()
		if separator == ',' && end < 4 || strings.IndexByte(",;&", separator) >= 0 && startsSetting(c) {
			written = written[:end]
			break
		}
	}
	if strings.HasSuffix(written, "...") {
		return written
	}
	return written[:len(written)-closer.suffix(written)]
}

// startsSetting reports whether a name and a sign come next, or the first word of a name such as "User Id".
func startsSetting(c cursor) bool {
	c.take("amp;")
	name := c.skip(dotted)
	return name != "" && c.sees("=", ":") || c.at == len(c.text) && len(name) > 3 && letter.all(name)
}

// A need is the least that a value must be, to count as a secret in some place.
type need struct {
	look   look
	length int
}

var (
	anyPassword    = need{label, 4}    // where nothing but a password can stand
	likePassword   = need{numbered, 6} // where other words can stand too
	randomToken    = need{random, 16}
	mixedCaseToken = need{randomMixedCase, 24}
)

// meets reports whether the value is literal, and secret enough for its place.
func (v value) meets(text string, n need) bool {
	if v.end-v.start < n.length {
		return false
	}
	s := unescaped(text[v.start:v.end])
	got := lookOf(s)
	if got < n.look || len(s) < n.length || isBetweenStrings(s) || isJSONNumber(text, v) {
		return false
	}
	if n.look > label && isLabel(s, got, v.syntax) || v.syntax == prose && got == mixed && !digit.any(s) {
		return false
	}
	if v.syntax == bare && isVariable(s) || !v.delimited && isExpression(s) {
		return false
	}
	return !isStandIn(s) && !isOtherData(s)
}

// isLabel recognises a value that names a secret, as in RESET_PASSWORD = "reset-password" or TOKEN = "auth_token_v2".
func isLabel(s string, got look, written syntax) bool {
	if got > numbered || strings.Contains(s, " ") || !mentionsSecret(s) {
		return false
	}
	isJoined := strings.ContainsAny(s, "_-/")
	return written != data && (got < numbered || isJoined && !endsInNumber(s))
}

// isBetweenStrings recognises the code after a closing quote, as in "password=" + word + "&".
func isBetweenStrings(s string) bool {
	isJoiner := s[0] == '+' || s[0] == '.'
	return strings.IndexByte(" ,;:)]}", s[0]) >= 0 || isJoiner && (s[len(s)-1] == s[0] || !isRandom(s))
}

// isJSONNumber reports whether the value is a number after a quoted name, where a Mark would break the JSON.
func isJSONNumber(text string, v value) bool {
	before := strings.TrimRight(cursor{text, v.start}.back(), " ")
	return !v.delimited && strings.HasSuffix(before, `":`) && (digit[text[v.start]] || text[v.start] == '-')
}

// check adds the value as a secret if it meets the need.
func (s *scan) check(kind string, v value, n need) {
	if v.meets(s.text, n) {
		s.addValue(kind, v)
	}
}

var longValueChar = except(" \"'`\\,;&<)")

// addValue adds a value, with the rest of it if it is longer than the reach.
func (s *scan) addValue(kind string, v value) {
	end := s.cursor(v.end)
	if v.end-v.start >= reach-len("),") {
		end.skipAll(longValueChar)
	}
	s.add(kind, v.start, end.at)
}

// as returns the value with another syntax, and so with other needs.
func (v value) as(written syntax) value {
	v.syntax = written
	return v
}

// after returns the part of the value that follows the first separator, as the password does in user:password.
func (v value) after(text string, separator byte) value {
	at := strings.IndexByte(text[v.start:v.end], separator)
	if at < 0 {
		return value{}
	}
	v.start += at + 1
	return v
}
