package secrets

import (
	"strings"

	"smol/internal/has"
)

// reach bounds what a rule reads in one step before it has decided.
const reach = 256

// A cursor is a place in a text. It reads a JSON escape as the one byte that it stands for,
// so a rule works alike on plain and on escaped text. A copy is a way to look ahead.
type cursor struct {
	text string
	at   int
}

// read returns the byte at the cursor and its width in the text. At the end both are 0.
func (c cursor) read() (b byte, width int) {
	switch {
	case c.at >= len(c.text):
		return 0, 0
	case c.text[c.at] == '\\':
		return unescape(c.text[c.at:])
	}
	return c.text[c.at], 1
}

func (c cursor) peek() byte {
	if c.at < len(c.text) && c.text[c.at] != '\\' {
		return c.text[c.at]
	}
	b, _ := c.read()
	return b
}

func (c *cursor) step() {
	_, width := c.read()
	c.at += width
}

// skip steps over the bytes of a class, up to the reach, and returns them as they are written.
func (c *cursor) skip(chars *class) string { return c.skipUpTo(chars, c.at+reach) }

// skipAll is skip without a bound, for the rest of a secret that has been recognised.
func (c *cursor) skipAll(chars *class) string { return c.skipUpTo(chars, len(c.text)) }

func (c *cursor) skipUpTo(chars *class, limit int) string {
	start := c.at
	for limit = min(limit, len(c.text)); c.at < limit; {
		b, width := c.text[c.at], 1
		if b == '\\' {
			b, width = unescape(c.text[c.at:])
		}
		if !chars[b] {
			break
		}
		c.at += width
	}
	return c.text[start:c.at]
}

// take steps over the first of the choices that comes next. Their small letters match in either case.
func (c *cursor) take(choices ...string) bool {
	first := toLower(c.peek())
	for _, choice := range choices {
		if choice[0] == first && c.takeOne(choice) {
			return true
		}
	}
	return false
}

func (c *cursor) takeOne(choice string) bool {
	ahead := *c
	for i := range len(choice) {
		b, width := ahead.read()
		if toLower(b) != choice[i] {
			return false
		}
		ahead.at += width
	}
	*c = ahead
	return true
}

// sees is take without the step.
func (c cursor) sees(choices ...string) bool { return c.take(choices...) }

// quote steps over a quote and returns it, or returns 0.
func (c *cursor) quote() byte {
	b, width := c.read()
	if !quoteChar[b] {
		return 0
	}
	c.at += width
	return b
}

// endsLine reports whether only blanks, or a comment, follow on the line. The end of a JSON string ends its last line.
func (c cursor) endsLine() bool {
	c.skip(blank)
	rest := c.text[c.at:]
	endsJSONString := rest == `"` || has.AnyPrefix(rest, `",`, `"}`, `"]`)
	b := c.peek()
	return b == 0 || b == '\n' || b == '\r' || b == '#' || endsJSONString && c.at > 0 && !blank[c.text[c.at-1]]
}

// lineBreak steps over a line break and the margin of the next line: a line number as tools
// print it, the mark of a diff, and indentation. It returns the width of the indentation.
func (c *cursor) lineBreak() (indent int, ok bool) {
	if !c.take("\r\n", "\n") {
		return 0, false
	}
	numbered := *c
	numbered.skip(blank)
	if numbered.skip(digit) != "" && (numbered.take("→", "\t", "|", ": ", "- ") || numbered.sees("  ")) {
		*c = numbered
	}
	start := c.at
	c.take("+", "-")
	c.skip(blank)
	return c.at - start, true
}

// gap steps over blanks and at most one line break.
func (c *cursor) gap() {
	c.skip(blank)
	c.lineBreak()
}

// back returns the text before the cursor, up to the reach.
func (c cursor) back() string { return c.text[max(0, c.at-reach):c.at] }

// lineBefore returns the part of the cursor's line that lies before it, up to the reach.
func (c cursor) lineBefore() string {
	line := c.back()
	line = line[strings.LastIndexByte(line, '\n')+1:]
	if at := strings.LastIndex(line, `\n`); at >= 0 {
		return line[at+len(`\n`):]
	}
	return line
}

// wordBefore returns the run of a class that ends at the cursor, without the tail of an escape such as \n.
func (c cursor) wordBefore(chars *class) string {
	before := c.text[max(0, c.at-longestName):c.at]
	start := c.at - chars.suffix(before)
	if start > 0 && c.text[start-1] == '\\' {
		_, width := unescape(c.text[start-1:])
		start = min(c.at, start-1+width)
	}
	return c.text[start:c.at]
}
