package page

import (
	"slices"
	"strings"

	"smol/internal/text"
)

// The formats in which a change can be taken back from under later ones.
const (
	Entries = "entries" // between lines of just §
	Items   = "items"   // Markdown lines, each with what is indented under it
)

// A Part is one entry or item.
type Part struct {
	Text       string // cleaned, and so equal however the file was saved
	Start, End int    // its bytes, without space around them
}

// A List says how a text falls into parts.
type List struct {
	Split     func(string) []Part
	Separator string
}

// SplitItems splits a text of the format Items. An item starts at its indent.
func SplitItems(s string) []Part {
	var parts []Part
	indent := 0
	for l := range Markdown(s) {
		switch {
		case strings.TrimSpace(l.Text) == "":
			continue
		case len(parts) == 0 || l.Indent <= indent && l.Kind != Code:
			parts, indent = append(parts, Part{Start: l.Start}), l.Indent
		}
		parts[len(parts)-1].End = l.Start + len(l.Text)
	}
	for i, p := range parts {
		parts[i].Text = Clean(s[p.Start:p.End])
	}
	return parts
}

// Revert takes the change from before to after out of now, and keeps the bytes
// of all other parts. It goes by the parts' texts, and so fails if one that the
// change wrote has been edited, removed or repeated, or one that it dropped is back.
func (l List) Revert(before, after string, now []byte) ([]byte, bool) {
	old, changed := l.Split(before), l.Split(after)
	inOld, inChanged := texts(old), texts(changed)
	d := draft{List: l, Page: Page{Text: text.Decode(now), data: now}}
	if d.damaged() {
		return nil, false
	}
	d.parts = l.Split(d.Text)
	for i, j := 0, 0; i < len(old) || j < len(changed); {
		dropped := i < len(old) && !inChanged[old[i].Text]
		written := j < len(changed) && !inOld[changed[j].Text]
		switch {
		case dropped && d.index(old[i]) >= 0, written && !d.holdsOnce(changed[j]):
			return nil, false
		case dropped && written:
			p := d.parts[d.index(changed[j])]
			d.splice(p.Start, p.End, before[old[i].Start:old[i].End])
			i, j = i+1, j+1
		case written:
			d.remove(d.index(changed[j]))
			j++
		case dropped:
			d.insert(old[:i], before[old[i].Start:old[i].End])
			i++
		case i < len(old) && j < len(changed) && old[i].Text == changed[j].Text:
			i, j = i+1, j+1
		default: // moved, or one of several equal parts
			return nil, false
		}
	}
	return d.Encode(d.Text), true
}

func texts(parts []Part) map[string]bool {
	set := make(map[string]bool, len(parts))
	for _, p := range parts {
		set[p.Text] = true
	}
	return set
}

// A draft is a page while a change is taken out of it.
type draft struct {
	List
	Page
	parts []Part
}

func (d *draft) index(p Part) int {
	return slices.IndexFunc(d.parts, func(q Part) bool { return q.Text == p.Text })
}

func (d *draft) holdsOnce(p Part) bool {
	i := d.index(p)
	return i >= 0 && !slices.ContainsFunc(d.parts[i+1:], func(q Part) bool { return q.Text == p.Text })
}

func (d *draft) splice(start, end int, s string) {
	d.Text = d.Text[:start] + d.Native(s) + d.Text[end:]
	d.parts = d.Split(d.Text)
}

// remove drops a part with the smaller gap beside it, so that blank lines around a list stay.
func (d *draft) remove(i int) {
	p, last := d.parts[i], len(d.parts)-1
	switch {
	case last == 0:
		d.splice(0, len(d.Text), "")
	case i == 0, i < last && d.parts[i+1].Start-p.End < p.Start-d.parts[i-1].End:
		d.splice(p.Start, d.parts[i+1].Start, "")
	default:
		d.splice(d.parts[i-1].End, p.End, "")
	}
}

// insert puts s after the last of earlier that is still there, or else first.
func (d *draft) insert(earlier []Part, s string) {
	for _, p := range slices.Backward(earlier) {
		if i := d.index(p); i >= 0 {
			d.splice(d.parts[i].End, d.parts[i].End, d.Separator+s)
			return
		}
	}
	if len(d.parts) == 0 {
		d.splice(0, len(d.Text), s)
		return
	}
	d.splice(d.parts[0].Start, d.parts[0].Start, s+d.Separator)
}
