package search

import (
	"strings"
	"unicode/utf8"

	"smol/internal/markdown"
	"smol/internal/text"
)

// maxParagraph is the most bytes of prose in a block, so that a long paragraph can be quoted in part.
const maxParagraph = 700

// maxLanguageLen bounds the name of a code block's language, which the page chose.
const maxLanguageLen = 20

// A document is a page as a list of blocks, each a piece of Markdown that can be quoted alone.
type document struct{ blocks []block }

type block struct {
	kind blockKind
	text string
}

type blockKind int

const (
	prose blockKind = iota
	heading
	code
	item // of a list
	row  // of a table
)

// add appends text of any kind but code. Long text is cut between sentences.
func (d *document) add(kind blockKind, s string) {
	if kind == heading {
		s = text.Clip(s, 200)
	}
	s = strings.TrimSpace(s)
	for s != "" && len(d.blocks) < maxTags {
		end := sentenceEnd(s)
		d.blocks = append(d.blocks, block{kind, s[:end]})
		s = strings.TrimSpace(s[end:])
		kind = prose // Only the first part has the marker of an item or a row.
	}
}

// sentenceEnd returns where to cut s so that the first part fits in maxParagraph.
func sentenceEnd(s string) int {
	if len(s) <= maxParagraph {
		return len(s)
	}
	for _, stop := range []string{". ", "。", "\n", " "} {
		if at := strings.LastIndex(s[:maxParagraph], stop); at > maxParagraph/3 {
			return at + len(stop)
		}
	}
	head, _ := text.Split(s, maxParagraph/utf8.UTFMax)
	return len(head)
}

// addCode appends a fenced block, with a fence that nothing in the source can close.
func (d *document) addCode(language, source string) {
	source = strings.TrimRight(strings.TrimLeft(text.ForModel(source), "\n"), " \t\n")
	if source == "" {
		return
	}
	language = text.Clip(plainLine(language), maxLanguageLen)
	d.blocks = append(d.blocks, block{code, markdown.CodeBlock(language, source)})
}

// addMarkdown appends Markdown or plain text, cut at blank lines, headings and fences.
func (d *document) addMarkdown(source string) {
	var pending strings.Builder
	var fences markdown.FenceScanner
	take := func() string {
		defer pending.Reset()
		return pending.String()
	}
	for line := range strings.Lines(text.ForModel(source)) {
		role := fences.Scan(line)
		isHeading := line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
		switch {
		case role == markdown.Inside:
			pending.WriteString(line)
		case role == markdown.Closing:
			d.addCode(fences.Info, take())
		case role == markdown.Opening, strings.TrimSpace(line) == "":
			d.add(prose, take())
		case isHeading:
			d.add(prose, take())
			d.add(heading, strings.TrimSpace(line))
		default:
			pending.WriteString(line)
		}
	}
	if fences.Open() {
		d.addCode(fences.Info, take())
	} else {
		d.add(prose, take())
	}
}
