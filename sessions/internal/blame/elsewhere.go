package blame

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"smol/internal/disk"
	"smol/internal/filekind"
	"smol/internal/project"
	"smol/internal/words"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	// movedRun is how many bytes must agree before text that was written to another file counts as moved here.
	movedRun = 2 * telling
	// maxProbes is how many lines are looked up by their words, and maxCalls how many calls are read for each.
	maxProbes, maxCalls = 3, 16
	// probeWords is how many of a line's words are looked up.
	probeWords = 6
)

// attributeElsewhere looks among all calls for the lines that no edit of their file wrote: a script may
// have written them, or they were moved here from another file.
func (p *Project) attributeElsewhere(file string, text flatText, lines []Line) error {
	var open []*Line
	for i, l := range lines {
		if l.Basis != Wrote && len(text.line(l.Number)) >= telling {
			open = append(open, &lines[i])
		}
	}
	slices.SortStableFunc(open, func(a, b *Line) int { return len(text.line(b.Number)) - len(text.line(a.Number)) })
	for _, probe := range open[:min(len(open), maxProbes)] {
		if probe.Basis == Wrote {
			continue
		}
		calls, err := p.callsWith(probe.typed, probe.Commit.Deadline())
		if err != nil {
			return err
		}
		for _, link := range calls {
			if err := p.attributeCall(file, text, lines, link); err != nil {
				return err
			}
		}
	}
	return nil
}

// callsWith returns the references of the latest calls before a time that have a line's longest words.
func (p *Project) callsWith(line string, deadline int64) (links []store.Link, err error) {
	rows, err := p.PostingsOfAll(longestWords(line))
	rows = slices.DeleteFunc(rows, func(row store.RowID) bool {
		t := p.Transcripts[row.Transcript()]
		return row.Kind() != transcript.Edit && row.Kind() != transcript.Call || t == nil || t.Started > deadline
	})
	slices.SortFunc(rows, func(a, b store.RowID) int {
		return cmp.Or(cmp.Compare(p.Transcripts[b.Transcript()].Started, p.Transcripts[a.Transcript()].Started), cmp.Compare(b, a))
	})
	for _, row := range rows[:min(len(rows), maxCalls)] {
		own, err := p.LinksOf(p.Transcripts[row.Transcript()], row.Number())
		if err != nil {
			return nil, err
		}
		links = append(links, own...)
	}
	return links, err
}

func longestWords(line string) []string {
	stems := words.Terms(line)
	slices.SortStableFunc(stems, func(a, b string) int { return len(b) - len(a) })
	return stems[:min(len(stems), probeWords)]
}

// A lineJudge says what links one call to a line of a file.
type lineJudge func(number int) Basis

func noLine(int) Basis { return None }

// attributeCall gives a call the lines that it wrote by a script, or to a file that has them no more.
func (p *Project) attributeCall(file string, text flatText, lines []Line, link store.Link) error {
	e, ok := p.edit(link)
	if !ok || e.Failed {
		return nil
	}
	e.folder = p.topOf(e.Session)
	e.Name = file
	judgeBy := p.byMove
	if e.Kind == transcript.Command {
		judgeBy = p.byScript
	}
	judge, err := judgeBy(&e, text)
	if err != nil {
		return err
	}
	for i, l := range lines {
		if l.Basis == Wrote || e.Time > l.Commit.Deadline() {
			continue
		}
		basis := judge(l.Number)
		if basis <= l.Basis {
			continue
		}
		if isOurs, err := p.isOurs(e); err != nil || !isOurs {
			return err
		}
		lines[i].Edit, lines[i].Basis = e, basis
	}
	return nil
}

// byMove judges the lines of a file by an edit of another file, which has them no more. e gets that one's name.
func (p *Project) byMove(e *Edit, text flatText) (lineJudge, error) {
	name, inProject := project.Below(p.absolute(e.Session, e.Value), e.folder)
	file := e.Name
	e.Name = name
	// Code in a plan or in notes was quoted there, and not moved from there.
	if !inProject || name == file || filekind.IsProse(name) && !filekind.IsProse(file) {
		return noLine, nil
	}
	changes, err := p.changes(*e)
	return func(number int) Basis {
		line := text.line(number)
		wroteRun := func(c change) bool {
			if c.gain(line) <= 0 {
				return false
			}
			basis, size := holding(text, number, c.added)
			return basis == Wrote && size >= movedRun
		}
		if !slices.ContainsFunc(changes, wroteRun) || strings.Contains(p.text(name).bytes, line) {
			return None
		}
		if !disk.Exists(filepath.Join(p.top, name)) {
			p.noteRename(name, file)
		}
		return Wrote
	}, err
}

// topOf returns the recorded top of a session's project: its folder, unless that is known to lie deeper.
func (a Archive) topOf(s *store.Session) string {
	folder := a.absolute(s, ".")
	if !disk.Exists(folder) { // It may be a removed worktree inside the project.
		return folder
	}
	_, depth := a.Registry.Main(s.Project, time.UnixMilli(s.Started))
	for range depth {
		folder = path.Dir(folder)
	}
	return folder
}
