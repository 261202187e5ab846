package blame

import (
	"context"
	"slices"
	"strings"

	"smol/sessions/transcript"
)

// A Basis says what links a session to a line or a file. A higher one is surer.
type Basis int

// The bases.
const (
	None      Basis = iota
	Edited          // it edited the file
	Running         // a call of it that names the file was running when the commit was made
	Committed       // it made the commit
	Similar         // its edit wrote a part of the line, or a line much like it
	Repeated        // its edit wrote the same text, but perhaps for another place
	Scripted        // its script holds the line, to write it or to look for it
	Wrote           // its edit holds the line
)

// MarshalText writes the basis as a word.
func (b Basis) MarshalText() ([]byte, error) {
	return []byte([...]string{"", "edited", "running", "committed", "similar", "repeated", "scripted", "wrote"}[b]), nil
}

// A Line is a line of a file, with the edit that most likely made it.
type Line struct {
	Number int
	Commit Commit
	Edit   Edit
	Basis  Basis
	typed  string // with its white space, but without its end
	size   int    // how many bytes of the edit agree with the file
	isDone bool   // no earlier edit can be a better answer
}

// Lines returns the lines from and to those numbers of a file with this content, but for blank ones.
// It also returns this project's edits of the file, if a line has no edit that wrote it.
func (p *Project) Lines(ctx context.Context, file, content string, from, to int) (lines []Line, edits []Edit, err error) {
	text := flatten(content)
	p.texts[file] = text
	commits := p.commitsOf(ctx, file, text, from, to)
	lines = text.numbered(from, to)
	var former []name
	for i := range lines {
		c := commits[lines[i].Number]
		lines[i].Commit = c
		if n := (name{c.path, c.Deadline()}); c.Hash != "" && c.path != file && !slices.Contains(former, n) {
			former = append(former, n)
		}
	}
	if edits, err = p.editsOf(file, former); err != nil {
		return nil, nil, err
	}
	if err := p.attribute(text, lines, edits); err != nil {
		return nil, nil, err
	}
	if err := p.attributeElsewhere(file, text, lines); err != nil {
		return nil, nil, err
	}
	if len(lines) > 0 && !slices.ContainsFunc(lines, func(l Line) bool { return l.Basis != Wrote }) {
		return lines, nil, nil
	}
	edits, err = p.ours(edits)
	return lines, edits, err
}

// numbered returns the lines from and to those numbers, but for blank ones.
func (t flatText) numbered(from, to int) (lines []Line) {
	number := 0
	for typed := range strings.Lines(t.source) {
		number++
		if number >= from && number <= to && t.line(number) != "" {
			lines = append(lines, Line{Number: number, typed: strings.TrimRight(typed, "\r\n")})
		}
	}
	return lines
}

// attribute gives each line the best of some edits, which come latest first.
func (p *Project) attribute(text flatText, lines []Line, edits []Edit) error {
	for _, e := range edits {
		if !slices.ContainsFunc(lines, func(l Line) bool { return l.considers(e) }) {
			continue
		}
		changes, err := p.changes(e)
		if err != nil {
			return err
		}
		for _, c := range slices.Backward(changes) {
			for i := range lines {
				judged := lines[i].judge(text, e, c)
				if judged == lines[i] {
					continue
				}
				isOurs, err := p.isOurs(e)
				if err != nil {
					return err
				}
				if isOurs {
					lines[i] = judged
				}
			}
		}
		if e.Kind == transcript.FileDeleted {
			endAtDeletion(lines, e)
		}
	}
	return nil
}

// endAtDeletion settles the lines that were written after their file was deleted. A session that deletes a file
// and adds it again has only written the whole file again.
func endAtDeletion(lines []Line, deletion Edit) {
	for i, l := range lines {
		if l.Basis == Wrote && l.considers(deletion) && l.Edit.Session != deletion.Session {
			lines[i].isDone = true
		}
	}
}

// considers reports whether an edit can still be a better answer for the line.
func (l Line) considers(e Edit) bool {
	return !l.isDone && e.Time <= l.Commit.Deadline() && (l.Basis != Wrote || e.folder == l.Edit.folder)
}

// judge returns the line with an earlier edit in place of its own, if that is the better answer.
//
// The answer is the last edit that put the line in. An edit that removes nothing may have written the
// whole file again, so the search then goes on, until it meets an edit that took the line out.
func (l Line) judge(text flatText, e Edit, c change) Line {
	if !l.considers(e) {
		return l
	}
	line := text.line(l.Number)
	gain := c.gain(line)
	basis, size := None, 0
	if gain > 0 && !c.onlyRepeats(text, l.Number) || gain == 0 && c.reshapes(l.typed) {
		basis, size = holding(text, l.Number, c.added)
	}
	if basis == None && l.Basis < Similar {
		size = c.likeness(line)
		if size > 0 {
			basis = Similar
		}
	}
	switch {
	case l.Basis == Wrote && gain < 0:
		l.isDone = true
	case basis == Wrote, basis > l.Basis, basis == l.Basis && size > l.size:
		l.Edit, l.Basis, l.size = e, basis, size
		l.isDone = basis == Wrote && c.removed.bytes != ""
	}
	return l
}

// onlyRepeats reports whether a line of a file already stood in the text that the change replaced.
func (c change) onlyRepeats(text flatText, number int) bool {
	basis, size := holding(text, number, c.removed)
	return basis == Wrote && size > len(text.line(number))
}

// holding says how an edit's text holds a line of a file. A line that the file has several times, or a short
// one, must come with enough of its neighbours to tell its place.
func holding(text flatText, number int, written flatText) (Basis, int) {
	run := written.agreement(text, number)
	switch {
	case run == "":
		return None, 0
	case len(run) < telling && len(run) < len(written.bytes):
		return Repeated, len(run)
	case strings.Count(text.bytes, run) > strings.Count(written.bytes, run):
		return Repeated, len(run)
	}
	return Wrote, len(run)
}
