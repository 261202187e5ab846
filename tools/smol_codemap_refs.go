package tools

import (
	"fmt"
	"sort"
	"strings"

	"smol/codemap"
	"smol/internal/text"
)

const (
	// leadingDeclarations is how many declarations stand before the uses. The others follow them.
	leadingDeclarations = 3
	mentionsRoom        = 240
)

// ReferencesText words the uses of a symbol in at most limit characters. Each comes with its code if
// all of them fit so, and else as a line number. The offset counts what earlier replies have listed.
func ReferencesText(references codemap.References, offset, limit int) string {
	references.Uses = byGroup(references.Uses)
	leading := min(len(references.Declarations), leadingDeclarations)
	list := referenceList{references, references.Declarations[:leading], references.Declarations[leading:]}
	total := list.length()
	offset = max(offset, 0)
	if offset > 0 && offset >= total {
		return fmt.Sprintf("[nothing at offset %d: the list has %s]", offset, text.Count(total, "entry"))
	}
	hasCode := len(list.Uses) > 0 && list.Uses[0].Code != ""
	for _, withCode := range []bool{hasCode, false} {
		if whole := list.text(offset, total, withCode); text.Len(whole) <= limit {
			return whole
		}
	}
	tooLong := func(count int) bool { return text.Len(list.text(offset, offset+count+1, false)) > limit }
	fitting := sort.Search(min(total-offset, limit), tooLong)
	if fitting == 0 {
		return text.Clip("Raise budget. "+usesSummary(list.Uses), limit)
	}
	return list.text(offset, offset+fitting, false)
}

// A referenceList has for its entries the uses, then the implementations, then the later declarations.
type referenceList struct {
	codemap.References
	leading, later []codemap.Declaration
}

func (l referenceList) length() int { return len(l.Uses) + len(l.Implementations) + len(l.later) }

// text words some of the entries under the totals.
func (l referenceList) text(from, to int, withCode bool) string {
	reply := usesSummary(l.Uses)
	if from == 0 {
		reply = l.head()
	}
	uses, implementations := len(l.Uses), len(l.Implementations)
	reply += usesText(window(l.Uses, from, to), withCode)
	reply += declarationsText("Implemented by", window(l.Implementations, from-uses, to-uses))
	reply += declarationsText("Also declared", window(l.later, from-uses-implementations, to-uses-implementations))
	if to < l.length() {
		return reply + fmt.Sprintf("\n[%d more: repeat with offset=%d]", l.length()-to, to)
	}
	mentions := &lineBudget{room: mentionsRoom}
	mentions.list("Named in prose or data", mentionTexts(l.Mentions), mentionsRoom)
	return strings.TrimSpace(reply + "\n" + mentions.text())
}

// window is items[from:to], as far as there are such items.
func window[T any](items []T, from, to int) []T {
	return items[min(max(from, 0), len(items)):min(max(to, 0), len(items))]
}

// head says what was asked about, and counts all that was found.
func (l referenceList) head() string {
	var lines []string
	for _, declaration := range l.leading {
		lines = append(lines, declaration.Path+":"+symbolLine(declaration.Symbol))
	}
	switch {
	case len(l.leading) == 0:
		lines = append(lines, "No such declaration was found, so this looks for the word "+l.Name+" alone.")
	case len(l.later) > 0:
		lines = append(lines, text.Count(len(l.later), "more declaration")+" below. For the uses of one, ask for PATH:LINE.")
	}
	summary := usesSummary(l.Uses)
	if l.Under != "." {
		summary = "Under " + l.Under + " only. " + summary
	}
	if n := len(l.Implementations); n > 0 {
		summary += " " + text.Count(n, "implementation") + " below."
	}
	return strings.TrimSpace(strings.Join(append(lines, summary, unsearchedText(l.Unsearched)), "\n"))
}
