package secrets

import (
	"slices"
	"strings"
)

// setters are the words after which a name and a bare word are a setting.
var setters = setOf("env arg define set setenv setx x gx param")

var untilSign = except(`=:"\`)

// nextWord reads what follows a name and a space. Unless the words around it make that a setting, it is taken for prose.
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

var untilBracket = except(`()"`)

// sentence reads the word that a sentence says the name is.
func sentence(n name) value {
	const maxWords = 5 // as in "the password for the staging database is"
	c := n.closed
	if c.peek() != ' ' {
		return value{}
	}
	c.step()
	if c.take("for ", "of ", "on ") {
		for range maxWords {
			c.skip(bareChar)
			if !c.take(" ") || c.sees("is ", "to ") {
				break
			}
		}
	}
	if c.take("(") {
		c.skip(untilBracket)
	}
	isVerb := n.text == "pass"
	if isVerb || !c.take("is now ", "is: ", "is ", "was ", "to ", "- ", "-> ", "→ ", "): ") {
		return value{}
	}
	return c.value(prose).as(prose)
}
