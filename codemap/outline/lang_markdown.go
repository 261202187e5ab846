package outline

import (
	"bytes"
	"strings"
)

// Markdown has no tokens or brackets, so it alone is read line by line.
var markdown = &language{name: "Markdown", extensions: ".md .markdown .mdx"}

// A document gathers the outline of a Markdown file.
type document struct {
	File
	titles    [7]string // the latest heading at each level
	paragraph []byte    // the text of the paragraph being read
	start     int       // its first line; 0 if there is none
	prose     bool      // it is plain text, and no list, quotation or table
}

func scanMarkdown(src []byte) File {
	var d document
	var until []byte // ends the front matter, fenced code or comment being read
	frontMatter, number := false, 0
	for raw := range bytes.Lines(src) {
		number++
		width, at := indentation(raw, 0)
		line := bytes.TrimRight(raw[at:], " \t\r\n")
		switch {
		case until != nil:
			if value, ok := bytes.CutPrefix(raw, []byte("description:")); ok && frontMatter {
				d.Purpose = sentence(bytes.Trim(value, " \t\r\n\"'>|-"))
			}
			if bytes.HasPrefix(line, until) && run(line) == len(line) || until[len(until)-1] == '>' && bytes.Contains(line, until) {
				until, frontMatter = nil, false
			}
		case number == 1 && string(line) == "---":
			until, frontMatter = line, true
		case len(line) == 0:
			d.endParagraph()
		case oneOf(line[0], "`~") && run(line) >= 3 && bytes.IndexByte(line[run(line):], '`') < 0:
			d.endParagraph()
			until = line[:run(line)]
		case bytes.HasPrefix(line, []byte("<!--")) && !bytes.Contains(line, []byte("-->")):
			d.endParagraph()
			until = []byte("-->")
		case width < 4 || d.start > 0:
			d.read(line, number, width < 4)
		}
	}
	d.endParagraph()
	return d.File
}

// run counts how often the first byte of line repeats.
func run(line []byte) int {
	n := 0
	for n < len(line) && line[n] == line[0] {
		n++
	}
	return n
}

func (d *document) read(line []byte, number int, atMargin bool) {
	n := run(line)
	switch {
	case atMargin && line[0] == '#' && n <= 6 && (n == len(line) || oneOf(line[n], " \t")):
		d.endParagraph()
		title := line[n:]
		if bare := bytes.TrimRight(title, "#"); bytes.HasSuffix(bare, []byte(" ")) {
			title = bare
		}
		d.heading(title, n, number)
	case atMargin && n == len(line) && oneOf(line[0], "=-"):
		if d.start > 0 && d.prose {
			d.heading(d.paragraph, 1+strings.IndexByte("=-", line[0]), d.start)
		}
		d.start = 0
	default:
		marker := bytes.TrimLeft(line, "0123456789")
		block := oneOf(line[0], "<>|") || len(marker) > 1 && oneOf(marker[0], "-*+.)") && marker[1] == ' '
		if block {
			d.endParagraph()
		}
		if d.start == 0 {
			d.start, d.prose, d.paragraph = number, !block, d.paragraph[:0]
		}
		if len(d.paragraph) < maxProse {
			d.paragraph = append(append(d.paragraph, line...), ' ')
		}
	}
}

func (d *document) heading(text []byte, level, line int) {
	title := plainLine(text)
	clear(d.titles[level:])
	if title == "" {
		return
	}
	parent := ""
	for _, above := range d.titles[:level] {
		if above != "" {
			parent = above
		}
	}
	d.titles[level] = title
	d.Symbols = append(d.Symbols, Symbol{title, Heading, parent, "######"[:level] + " " + title, line, true})
}

// endParagraph takes the first paragraph of prose for the purpose, if it comes before the second heading.
func (d *document) endParagraph() {
	if d.start > 0 && d.prose && d.Purpose == "" && len(d.Symbols) < 2 && !oneOf(d.paragraph[0], "[!:{") &&
		!bytes.HasPrefix(d.paragraph, []byte("import ")) && !isLegal(d.paragraph) {
		d.Purpose = sentence(d.paragraph)
	}
	d.start = 0
}
