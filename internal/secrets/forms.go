package secrets

import (
	"slices"
	"strings"
)

// forms are the ways in which a name is given a value. Each returns the zero value if it is not the one.
var forms = []func(name) value{
	assignment,   // password = P, "password": "P", --password=P
	declaration,  // password: str = "P"
	fallback,     // env.PASSWORD || "P", ${PASSWORD:-P}
	nextArgument, // getenv("PASSWORD", "P"), setPassword("P")
	element,      // <password>P</password>, | password | P |
	nameAndValue, // name: PASSWORD, then value: P
	nextWord,     // --password P, ENV PASSWORD P, PASSWORD 'P'
	column,       // INSERT INTO users (name, password) VALUES ('ann', 'P')
	sentence,     // the password is P
}

// closed returns the place after the quote or bracket that closes a name, if it has one.
func closed(c cursor) cursor {
	c.quote()
	c.take("]", "**")
	return c
}

func (n name) isFlag() bool { return n.text[0] == '-' }

func (n name) isCapitals() bool { return !lower.any(n.text) }

const namespaceChars = alnumChars + "_-.:#"

// follows reports whether one of the texts stands before the name, or before its opening quote and namespace.
func (n name) follows(texts ...string) bool {
	before := n.start.back()
	if inner := strings.TrimRight(before, namespaceChars); inner != "" && quoteChar[inner[len(inner)-1]] {
		before = strings.TrimRight(inner, "\"'`\\")
	}
	for _, text := range texts {
		if strings.HasSuffix(before, text) {
			return true
		}
	}
	return false
}

func assignment(n name) value {
	c := n.closed
	c.skip(blank)
	sign := c.at
	if c.sees("==", "::", "=~", "://", ":-", ":?", ":+") || !c.take(":=", "=>", "=", ":**", ":", "?=", "||=", "??=", "<-", "：", "%3d") {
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
	if n.text == "PASS" && c.text[sign] == ':' { // a test's result
		return value{}
	}
	return assigned(n, c)
}

// wrappers are the last words of functions and types that take a literal and leave it a secret.
var wrappers = setOf("byte bytes from of new some secret secretstr string str field default decodestring fromhex b64decode atob")

// assigned reads the value after a sign.
func assigned(n name, c cursor) value {
	c.skip(blank)
	if c.take("|-", ">-", "|", ">") && c.endsLine() { // a block in YAML
		c.gap()
		return c.value(bare)
	}
	if c.endsLine() && c.peek() != '#' { // A formatter puts a long string on a line of its own.
		c.gap()
		v := c.stringValue()
		if c.sees(":") {
			return value{}
		}
		return v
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

func declaration(n name) value {
	const maxTypeWords = 3
	c := n.end
	hasColon := c.take(":", "?:")
	const longestType = 48
	if !hasColon && !c.sees(" ", "[") || !strings.Contains(c.text[c.at:min(len(c.text), c.at+longestType)], "=") {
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
	v := c.stringValue()
	if c.sees(":") { // the first name of an object
		return value{}
	}
	return v
}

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
	if !isFirst && (!isQuoted || !n.isCapitals() && !n.isFlag()) {
		return value{}
	}
	if isFirst {
		c.gap()
	}
	c.skip(blank)
	c.take("default=", "default: ", "fallback=")
	v := c.stringValue()
	if c.sees(":") { // the next name of an object
		return value{}
	}
	if isFirst && n.isCapitals() {
		return v
	}
	return v.as(prose)
}

var (
	tagChar       = only(alnumChars + ":")
	attributeChar = except("<>")
	elementChar   = except(`<]"\`)
)

func element(n name) value {
	c := n.closed
	if c.take(" | ") && n.follows("| ", "| **") {
		c.skip(blank)
		return c.value(prose).as(prose)
	}
	if c.sees(" ") && n.isTag() {
		c.skip(attributeChar)
	}
	return elementText(c)
}

// isTag reports whether the name, with its namespace, opens an XML tag.
func (n name) isTag() bool {
	c := n.start
	c.at -= len(c.wordBefore(tagChar))
	return strings.HasSuffix(c.back(), "<") || strings.HasSuffix(c.back(), `\u003c`)
}

// elementText reads the text of an XML element, from the end of its opening tag.
func elementText(c cursor) value {
	if !c.take("><![cdata[", ">") {
		return value{}
	}
	start := c.at
	c.skip(elementChar)
	if !c.sees("</", "]]>") {
		return value{}
	}
	return value{start: start, end: c.at, syntax: quoted, delimited: true}
}

var untilComma = except(",")

// otherAttributes may stand between a name and its value, as in a Terraform variable.
var otherAttributes = []string{"type", "description", "sensitive", "noecho"}

func nameAndValue(n name) value {
	c := n.closed
	if c.take("</key>", "</name>", "</param-name>") {
		c.gap()
		if !c.take("<string", "<value", "<param-value") {
			return value{}
		}
		return elementText(c)
	}
	c.take(",", ":", " {")
	c.gap()
	for range otherAttributes {
		if !c.take(otherAttributes...) {
			break
		}
		c.skip(untilComma)
		c.take(",")
		c.gap()
	}
	if c.take("--value ", "--body ", "--secret-string ", "-b ") {
		return c.value(data)
	}
	c.quote()
	if !c.take("value", "default", "parametervalue", "android:value", "envdefault") {
		return value{}
	}
	c.quote()
	c.skip(blank)
	if !c.take("=>", "=", ":") {
		return value{}
	}
	return assigned(n, c)
}

// setters are the words after which a name and a bare word are a setting.
var setters = setOf("env arg define set setenv setx x gx param")

var untilSign = except(`=:"\`)

func nextWord(n name) value {
	c := n.closed
	if c.skip(blank) == "" {
		return value{}
	}
	if n.isFlag() {
		return c.value(argument)
	}
	if c.take("for ", "is generated for ") { // SET PASSWORD FOR user = 'P', or a prompt and its answer
		c.skip(untilSign)
		c.take("=", ":")
		c.skip(blank)
	}
	c.take("0 ", "5 ", "7 ") // how a router stores it
	v := c.value(prose)
	written := c.text[v.start:v.end]
	switch {
	case v.delimited && n.isCapitals() && c.text[v.start-1] != '`':
		return v
	case v.delimited:
		return v.as(prose)
	case n.isCapitals() && setters[n.owner()]:
		return v.as(argument)
	case c.endsLine() && (wholeNames[n.text] == accountPassword || n.text == "password" && isNetrc(n)):
		return v.as(data)
	case !digit.any(written), n.follows("/"), strings.Contains(strings.TrimRight(written, "="), "="):
		return value{}
	case lookOf(written) < mixed && !c.endsLine(), isVariable(written):
		return value{}
	}
	return v
}

// isNetrc reports whether "machine host login user" stands before the name.
func isNetrc(n name) bool {
	before := unescaped(n.start.back())
	machine := strings.LastIndex(before, "machine ")
	words := strings.Fields(before[max(0, machine):])
	return machine >= 0 && len(words) <= 6 && slices.Contains(words, "login") // Two may be line numbers.
}

var columnChar = only(alnumChars + "_, `")

func column(n name) value {
	c := n.closed
	if !c.sees(",", ")") {
		return value{}
	}
	c.skip(columnChar)
	if !c.take(")") {
		return value{}
	}
	c.gap()
	if !c.take("values") {
		return value{}
	}
	c.gap()
	if !c.take("(") {
		return value{}
	}
	before := n.start.back()
	position := 1 + strings.Count(before[strings.LastIndexByte(before, '(')+1:], ",")
	return nthString(c, position).as(prose)
}

var untilBracket = except(`()"`)

func sentence(n name) value {
	const maxWords = 5 // as in "the password for the staging database is"
	c := n.closed
	if c.peek() != ' ' {
		return value{}
	}
	if c.take(" for ", " of ", " on ") {
		for range maxWords {
			c.skip(bareChar)
			if c.sees(" is ", " to ") || !c.take(" ") {
				break
			}
		}
	}
	if c.take(" (") {
		c.skip(untilBracket)
	}
	if n.text == "pass" || !c.take(" is now ", " is: ", " is ", " was ", " to ", " - ", " -> ", " → ", "): ") {
		return value{}
	}
	return c.value(prose).as(prose)
}
