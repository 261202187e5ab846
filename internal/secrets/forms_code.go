package secrets

import (
	"strings"

	"smol/internal/has"
)

var (
	assignSigns = []string{":=", "=>", "=", ":**", ":", "?=", "||=", "??=", "<-", "：", "%3d"}
	otherSigns  = []string{"==", "::", "=~", "://", ":-", ":?", ":+"} // which start as those do
)

// assignment reads the value after a sign. In NAME=value and --name=value, a bare word is literal.
func assignment(n name) value {
	c := n.closed
	c.skip(blank)
	sign := c.at
	if c.sees(otherSigns...) || !c.take(assignSigns...) {
		return value{}
	}
	isTight := sign == n.end.at && c.text[sign:c.at] == "=" && !blank[c.peek()]
	if isTight && (n.isFlag() || n.isCapitals()) {
		v := c.value(data)
		if c.sees(",", ")") && !v.delimited { // a keyword argument
			v.syntax = bare
		}
		return v
	}
	isTestResult := n.text == "PASS"
	if c.text[sign] == ':' && (isTestResult || strings.HasPrefix(n.start.wordBefore(namespaceChar), "arn:")) {
		return value{}
	}
	v := assigned(n, c)
	if (isTight || c.text[sign:c.at] == ":") && isPasswordSetting(n, v) {
		v.syntax = data
	}
	return v
}

// isPasswordSetting recognises a line of YAML or of a properties file, such as password: blueMoon7.
// Code would have a comma after such a word, or a closing bracket.
func isPasswordSetting(n name, v value) bool {
	written := n.end.text[v.start:v.end]
	after := cursor{n.end.text, v.end}
	isPassword := has.AnySuffix(strings.ToLower(n.text), "password", "passwd", "pwd")
	if !isPassword || v.syntax != bare || !identifier.all(written) || !after.endsLine() {
		return false
	}
	words := splitName(strings.TrimRight(written, digitChars))
	if len(words) < 2 || variableWords[words[len(words)-1]] {
		return false
	}
	if digit.any(written) { // Code seldom has a digit in a name but to number its variables, as in newPassword2.
		return words[len(words)-1] != "password" || !lower[written[0]]
	}
	after.gap()
	isInCode := after.sees("}", ")", "]", ".", "?", ",") || !n.end.sees(":")
	isTypeOrConstant := !lower.any(written) || typeWords[words[len(words)-1]]
	return !isInCode && !isTypeOrConstant && (n.isCapitals() || lower[written[0]] && !codeWords.hasAny(words))
}

// wrappers are the last words of functions and types that take a literal and leave it a secret.
var wrappers = setOf("byte bytes from of new some secret secretstr string str field default decodestring fromhex b64decode atob")

// assigned reads what code or settings may have after a sign: a string, a wrapped string or a word.
func assigned(n name, c cursor) value {
	c.skip(blank)
	if c.take("|-", ">-", "|", ">") && c.endsLine() { // a block in YAML
		c.gap()
		return c.value(bare)
	}
	if c.endsLine() && c.peek() != '#' { // A formatter puts a long string on a line of its own.
		c.gap()
		return nonKeyString(c)
	}
	if inner := c; skipWrapper(&inner) {
		return inner.stringValue()
	}
	v := c.value(bare)
	isYAMLWord := n.isCapitals() && lower.all(c.text[v.start:v.end]) && c.endsLine() && c.text[n.end.at] == ':'
	if isYAMLWord && !v.delimited {
		v.syntax = data
	}
	return v
}

// nonKeyString reads a string, unless it is the next name of an object.
func nonKeyString(c cursor) value {
	v := c.stringValue()
	if c.sees(":") {
		return value{}
	}
	return v
}

var callChar = only(alnumChars + "_.:[]")

// skipWrapper steps over the start of a call such as []byte( or Field(default=.
func skipWrapper(c *cursor) bool {
	c.take("new ")
	c.skip(callChar)
	function := c.wordBefore(alnum)
	if !c.take("(", "<<") || function != "" && !wrappers[strings.ToLower(function)] {
		return false
	}
	c.take("default=")
	c.gap()
	return true
}

var typeChar = only(alnumChars + "_.&*?[]<>()'")

// declaration steps over a type to the string after it. Without a colon, the type is one word.
func declaration(n name) value {
	const maxTypeWords, longestType = 3, 48
	c := n.end
	hasColon := c.take(":", "?:")
	hasSign := strings.Contains(c.text[c.at:min(len(c.text), c.at+longestType)], "=")
	if !hasSign || !hasColon && !c.sees(" ", "[") {
		return value{}
	}
	for range maxTypeWords {
		c.skip(blank)
		isLinked := c.take("as ", "| ", "constant ")
		typeName := c.skip(typeChar)
		if typeName == "" || strings.Count(typeName, "(") != strings.Count(typeName, ")") {
			break
		}
		if c.take(" = ", " := ") || hasColon && c.take("=") {
			v := assigned(n, c)
			if v.delimited {
				return v
			}
			break
		}
		if !hasColon && !isLinked {
			break
		}
	}
	return value{}
}

var inBraces = except(" \"'`\\}")

// fallbackSigns lead from a name to its default value, or to what a test types into its field.
var fallbackSigns = []string{
	"||", "??", "?:", "or ", "{ get; set; } =", "{ get; } =", "{", "| default",
	".unwrap_or_else(|_|", ".unwrap_or", ".orelse", ".getorelse", ".type", ".fill", ".send_keys", ".sendkeys",
}

// formField reads what a test types into a field that it finds by its label, or by a selector such as [name=password].
func formField(n name) value {
	c := n.closed
	if c.take(", with: ") {
		return c.stringValue().as(prose)
	}
	endsSelector := c.text[c.at-1] == ']' && c.quote() != 0
	if !endsSelector || !c.take(").type(", ").fill(", ").send_keys(", ").sendkeys(", ", ") {
		return value{}
	}
	return c.stringValue().as(prose)
}

// fallback reads the default that is used when a variable is not set.
func fallback(n name) value {
	c := n.end
	if c.take(":-", ":=", ":") {
		variable := n.start.wordBefore(dotted)
		if !strings.HasSuffix(n.start.back(), "${"+variable) || c.sees("?", "+") {
			return value{}
		}
		start := c.at
		c.skip(inBraces)
		return value{start: start, end: c.at, syntax: data}
	}
	c = n.closed
	c.take(")")
	c.skip(blank)
	if !c.take(fallbackSigns...) {
		return value{}
	}
	c.take("(")
	c.gap()
	return nonKeyString(c)
}

// nextArgument reads the string that is passed after a name, or to a function of that name.
func nextArgument(n name) value {
	c := n.end
	if c.take("(") {
		return c.stringValue().as(prose)
	}
	isQuoted := c.quote() != 0
	if !c.take(",") {
		return value{}
	}
	isFirst := isQuoted && n.follows("(", "( ") || n.follows("{")
	isSetting := isQuoted && (n.isCapitals() || n.isFlag())
	if !isFirst && !isSetting { // It may be one of a list of names.
		return value{}
	}
	if isFirst {
		c.gap()
	}
	c.skip(blank)
	c.take("default=", "default: ", "fallback=")
	v := nonKeyString(c)
	if isFirst && n.isCapitals() {
		return v
	}
	return v.as(prose)
}
