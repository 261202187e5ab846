package secrets

import "strings"

var (
	tagChar       = only(alnumChars + ":")
	attributeChar = except("<>")
	elementChar   = except(`<]"\`)
)

// element reads the text of an XML element, or the next cell of a Markdown table.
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

// nameAndValue reads a setting whose name and value are two fields of their own.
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

var columnChar = only(alnumChars + "_, `")

// column reads the value that an INSERT gives to the name's column.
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
