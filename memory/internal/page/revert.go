package page

import (
	"slices"

	"smol/internal/textfile"
)

// Revert takes the change from before to after out of now, and keeps the bytes
// of all other parts. It goes by the parts' texts, and so fails if one that the
// change wrote has been edited, removed or repeated, or one that it dropped is back.
func (l List) Revert(before, after string, now []byte) ([]byte, bool) {
	old, changed := l.Split(before), l.Split(after)
	inOld, inChanged := texts(old), texts(changed)
	d := l.Edit(textfile.Parse(now))
	for i, j := 0, 0; i < len(old) || j < len(changed); {
		dropped := i < len(old) && !inChanged[old[i].Text]
		written := j < len(changed) && !inOld[changed[j].Text]
		switch {
		case dropped && d.index(old[i]) >= 0, written && !d.holdsOnce(changed[j]):
			return nil, false
		case dropped && written:
			d.Replace(d.index(changed[j]), before[old[i].Start:old[i].End])
			i, j = i+1, j+1
		case written:
			d.Remove(d.index(changed[j]))
			j++
		case dropped:
			d.Insert(d.indexAfter(old[:i]), before[old[i].Start:old[i].End])
			i++
		case i < len(old) && j < len(changed) && old[i].Text == changed[j].Text:
			i, j = i+1, j+1
		default: // moved, or one of several equal parts
			return nil, false
		}
	}
	data, err := d.source.Encode(d.Text)
	return data, err == nil
}

func texts(parts []Part) map[string]bool {
	set := make(map[string]bool, len(parts))
	for _, p := range parts {
		set[p.Text] = true
	}
	return set
}

func (d *Draft) holdsOnce(p Part) bool {
	i := d.index(p)
	return i >= 0 && !slices.ContainsFunc(d.Parts[i+1:], func(other Part) bool { return other.Text == p.Text })
}

// indexAfter returns the position after the last of earlier that is still there, or else 0.
func (d *Draft) indexAfter(earlier []Part) int {
	for _, p := range slices.Backward(earlier) {
		if i := d.index(p); i >= 0 {
			return i + 1
		}
	}
	return 0
}
