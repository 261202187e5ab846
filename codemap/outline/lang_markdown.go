package outline

import (
	"bytes"
	"strings"

	"smol/internal/markdown"
)

// Markdown has no tokens or brackets, so it alone is read line by line.
var markdownLanguage = &language{name: "Markdown", extensions: ".md .markdown .mdx"}

// codeIndent is the indentation that makes a line code.
const codeIndent = 4

// A document gathers the outline of a Markdown file.
type document struct {
	File
	knownKeys       []string
	sections        []section // the headings whose ends have not been reached
	lastText        int       // the latest line that is not blank
	paragraph       []byte    // the text of the paragraph being read
	start           int       // its first line; 0 if there is none
	beforeParagraph int       // the last line of text before it
	prose           bool      // it is plain text, and no list, quotation or table
}

// A section is a heading, by its place in Symbols, with the text under it.
type section struct{ symbol, level int }

func scanMarkdown(src []byte, knownKeys []string) File {
	d := document{knownKeys: knownKeys}
	whole := string(src)
	frontMatter, body, _ := markdown.SplitFrontMatter(whole) // front matter that is not closed is text
	for line := range strings.Lines(frontMatter) {
		if value, ok := strings.CutPrefix(line, "description:"); ok {
			d.Purpose = firstSentence([]byte(strings.Trim(value, " \t\r\n\"'>|-")))
		}
	}

	var fences markdown.FenceScanner
	inComment := false
	number := strings.Count(whole[:len(whole)-len(body)], "\n")
	for raw := range strings.Lines(body) {
		number++
		line := strings.Trim(raw, " \t\r\n")
		width, _ := indentation([]byte(raw[:min(len(raw), codeIndent)]), 0)
		switch {
		case inComment:
			inComment = !strings.Contains(line, "-->")
		case fences.Scan(raw) != markdown.Outside, line == "":
			d.endParagraph()
		case strings.HasPrefix(line, "<!--") && !strings.Contains(line, "-->"):
			d.endParagraph()
			inComment = true
		case width < codeIndent || d.start > 0:
			d.read([]byte(line), number, width < codeIndent)
		}
		if line != "" {
			d.lastText = number
		}
	}
	d.endParagraph()
	d.endSections(1, d.lastText)
	d.Purpose = plainLine(d.Purpose, knownKeys)
	return d.File
}

// leadingRun counts how often the first byte of line repeats.
func leadingRun(line []byte) int {
	n := 0
	for n < len(line) && line[n] == line[0] {
		n++
	}
	return n
}

func (d *document) read(line []byte, number int, atMargin bool) {
	n := leadingRun(line)
	switch {
	case atMargin && line[0] == '#' && n <= 6 && (n == len(line) || oneOf(line[n], " \t")):
		d.endParagraph()
		title := line[n:]
		if bare := bytes.TrimRight(title, "#"); bytes.HasSuffix(bare, []byte(" ")) {
			title = bare
		}
		d.endSections(n, d.lastText)
		d.heading(title, n, number)
	case atMargin && n == len(line) && oneOf(line[0], "=-"):
		if d.start > 0 && d.prose {
			level := 1 + strings.IndexByte("=-", line[0])
			d.endSections(level, d.beforeParagraph)
			d.heading(d.paragraph, level, d.start)
		}
		d.start = 0
	default:
		marker := bytes.TrimLeft(line, "0123456789")
		block := oneOf(line[0], "<>|") || len(marker) > 1 && oneOf(marker[0], "-*+.)") && marker[1] == ' '
		if block {
			d.endParagraph()
		}
		if d.start == 0 {
			d.start = number
			d.beforeParagraph = d.lastText
			d.prose = !block
			d.paragraph = d.paragraph[:0]
		}
		if len(d.paragraph) < maxProse {
			d.paragraph = append(append(d.paragraph, line...), ' ')
		}
	}
}

func (d *document) heading(text []byte, level, line int) {
	title := plainLine(string(text), d.knownKeys)
	if title == "" {
		return
	}
	parent := ""
	if len(d.sections) > 0 {
		parent = d.Symbols[d.sections[len(d.sections)-1].symbol].Name
	}
	d.sections = append(d.sections, section{len(d.Symbols), level})
	signature := strings.Repeat("#", level) + " " + title
	d.Symbols = append(d.Symbols, Symbol{
		Name: title, Kind: Heading, Parent: parent, Signature: signature, Line: line, Start: line, Exported: true,
	})
}

// endSections ends the open sections of the given level and of deeper ones.
func (d *document) endSections(level, line int) {
	for last := len(d.sections) - 1; last >= 0 && d.sections[last].level >= level; last-- {
		d.Symbols[d.sections[last].symbol].End = line
		d.sections = d.sections[:last]
	}
}

// endParagraph takes the first paragraph of prose for the purpose, if it comes before the second heading.
func (d *document) endParagraph() {
	if d.start > 0 && d.prose && d.Purpose == "" && len(d.Symbols) < 2 && isDescription(d.paragraph) {
		d.Purpose = firstSentence(d.paragraph)
	}
	d.start = 0
}

// isDescription reports whether a paragraph is not a badge, a directive, an MDX import or a legal notice.
func isDescription(paragraph []byte) bool {
	return !oneOf(paragraph[0], "[!:{") && !bytes.HasPrefix(paragraph, []byte("import ")) && !isLegal(paragraph)
}
