package search

import (
	"strings"
	"unicode/utf8"

	"smol/internal/text"
)

// maxParagraph is the most bytes of prose in a block, so that a long paragraph can be quoted in part.
const maxParagraph = 700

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
	source = strings.TrimRight(strings.TrimLeft(visible(source), "\n"), " \t\n")
	if source == "" {
		return
	}
	ticks, longest := 0, 2
	for i := range len(source) {
		if ticks++; source[i] != '`' {
			ticks = 0
		}
		longest = max(longest, ticks)
	}
	fence := strings.Repeat("`", longest+1)
	d.blocks = append(d.blocks, block{code, fence + text.Clip(plainLine(language), 20) + "\n" + source + "\n" + fence})
}

// addMarkdown appends Markdown or plain text, cut at blank lines, headings and fences.
func (d *document) addMarkdown(source string) {
	var pending strings.Builder
	var fence, language string
	flush := func() {
		if fence != "" {
			d.addCode(language, pending.String())
		} else {
			d.add(prose, pending.String())
		}
		pending.Reset()
	}
	for l := range strings.Lines(visible(source)) {
		trimmed := strings.TrimSpace(l)
		afterMarks := strings.TrimLeft(trimmed, "`~")
		switch marks := trimmed[:len(trimmed)-len(afterMarks)]; {
		case fence != "" && strings.HasPrefix(marks, fence) && afterMarks == "":
			flush()
			fence = ""
		case fence != "":
			pending.WriteString(l)
		case len(marks) >= 3 && !strings.Contains(afterMarks, "`"):
			flush()
			fence, language = marks, afterMarks
		case trimmed == "":
			flush()
		case l[0] == '#' && strings.HasPrefix(strings.TrimLeft(l, "#"), " "):
			flush()
			d.add(heading, trimmed)
		default:
			pending.WriteString(l)
		}
	}
	flush()
}
