package page

import (
	"slices"
	"strings"

	"smol/internal/textfile"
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
			parts = append(parts, Part{Start: l.Start})
			indent = l.Indent
		}
		parts[len(parts)-1].End = l.Start + len(l.Text)
	}
	for i, p := range parts {
		parts[i].Text = Clean(s[p.Start:p.End])
	}
	return parts
}

// A Draft is a text of a List while its parts are being edited.
type Draft struct {
	Text  string
	Parts []Part

	list   List
	source textfile.File
}

// Edit begins to edit a file.
func (l List) Edit(source textfile.File) *Draft {
	return &Draft{Text: source.Text, Parts: l.Split(source.Text), list: l, source: source}
}

func (d *Draft) splice(start, end int, s string) {
	d.Text = d.Text[:start] + d.source.Native(s) + d.Text[end:]
	d.Parts = d.list.Split(d.Text)
}

// Raw returns part i as it is written.
func (d *Draft) Raw(i int) string { return d.Text[d.Parts[i].Start:d.Parts[i].End] }

// Replace puts s in the place of part i.
func (d *Draft) Replace(i int, s string) { d.splice(d.Parts[i].Start, d.Parts[i].End, s) }

// Insert adds s so that it becomes part i.
func (d *Draft) Insert(i int, s string) {
	switch {
	case len(d.Parts) == 0:
		d.splice(0, len(d.Text), s)
	case i == 0:
		d.splice(d.Parts[0].Start, d.Parts[0].Start, s+d.list.Separator)
	default:
		rest := strings.TrimLeft(d.Text[d.Parts[i-1].End:], " \t") // the spaces that end a line stay on it
		end := len(d.Text) - len(rest)
		d.splice(end, end, d.list.Separator+s)
	}
}

// Remove drops part i with the smaller gap beside it, so that blank lines around a list stay.
func (d *Draft) Remove(i int) {
	part, last := d.Parts[i], len(d.Parts)-1
	switch {
	case last == 0:
		d.splice(0, len(d.Text), "")
	case i == 0, i < last && d.Parts[i+1].Start-part.End < part.Start-d.Parts[i-1].End:
		beforeIndent := strings.TrimRight(d.Text[:d.Parts[i+1].Start], " \t")
		d.splice(part.Start, len(beforeIndent), "")
	default:
		d.splice(d.Parts[i-1].End, part.End, "")
	}
}

// index returns the number of the first part with the text of p, or -1.
func (d *Draft) index(p Part) int {
	return slices.IndexFunc(d.Parts, func(other Part) bool { return other.Text == p.Text })
}
