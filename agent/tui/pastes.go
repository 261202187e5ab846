package tui

import (
	"fmt"
	"slices"
	"strings"

	"smol/internal/text"
)

// pastes are the texts that the editor shows as a label until they are sent:
// long ones, and those whose tabs the text area would turn into spaces.
type pastes []paste

type paste struct{ label, text string }

// fold returns s made safe to show, or if that has more than limit lines, a label that stands for it.
func (p *pastes) fold(s string, limit int) string {
	s = text.Printable(text.LF(s))
	lines := strings.Count(strings.TrimRight(s, "\n"), "\n") + 1
	if lines <= limit && len(s) <= 100*limit && !strings.Contains(s, "\t") {
		return s
	}
	if i := slices.IndexFunc(*p, func(old paste) bool { return old.text == s }); i >= 0 {
		return (*p)[i].label
	}
	label := fmt.Sprintf("[paste %d: %s]", len(*p)+1, text.Count(lines, "line"))
	*p = append(*p, paste{label, s})
	return label
}

// unfold puts each paste in the place of its label.
func (p pastes) unfold(s string) string {
	var pairs []string
	for _, paste := range p {
		pairs = append(pairs, paste.label, paste.text)
	}
	return strings.NewReplacer(pairs...).Replace(s)
}

// labelAround returns the ends of the label that offset lies strictly inside of, or else offset twice.
func (p pastes) labelAround(s string, offset int) (start, end int) {
	start = strings.LastIndexByte(s[:offset], '[')
	for _, paste := range p {
		if start >= 0 && strings.HasPrefix(s[start:], paste.label) && offset < start+len(paste.label) {
			return start, start + len(paste.label)
		}
	}
	return offset, offset
}

// damaged reports whether an edit that kept the text's length has changed a label.
func (p pastes) damaged(before, after string) bool {
	return len(before) == len(after) && slices.ContainsFunc(p, func(paste paste) bool {
		return strings.Count(after, paste.label) < strings.Count(before, paste.label)
	})
}
