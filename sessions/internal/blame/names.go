package blame

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"smol/internal/disk"
	"smol/internal/project"
	"smol/sessions/transcript"
)

const (
	// always is a time after every edit.
	always = math.MaxInt64
	// maxNames is how many names of one file are followed.
	maxNames = 16
)

// A name is a path that a file had until some time, in Unix milliseconds.
type name struct {
	path  string
	until int64
}

// Edits returns this project's edits of a file, under all the names that it has had, the latest first.
func (p *Project) Edits(ctx context.Context, file string) ([]Edit, error) {
	former := make(chan []name, 1)
	go func() { former <- p.formerNames(ctx, file) }()
	edits, err := p.editsOf(file, nil)
	if err == nil {
		edits, err = p.ours(edits)
	}
	names := <-former
	if err == nil && len(edits) == 0 && len(names) == 0 {
		names, err = p.namesByText(file)
	}
	if err != nil || len(names) == 0 {
		return edits, err
	}
	p.reconsiderFolders()
	if edits, err = p.editsOf(file, names); err != nil {
		return nil, err
	}
	return p.ours(edits)
}

// namesByText returns the files that are gone and to which a file's text was written. It finds a rename
// that neither git nor a session has recorded.
func (p *Project) namesByText(file string) (names []name, err error) {
	text := p.text(file)
	lines := text.numbered(1, min(text.lineCount(), MaxLines))
	err = p.attributeElsewhere(file, text, lines)
	for _, l := range lines {
		n := name{l.Edit.Name, always}
		if l.Basis == Wrote && !slices.Contains(names, n) && !disk.Exists(path.Join(p.top, n.path)) {
			names = append(names, n)
		}
	}
	return names, err
}

// editsOf returns the edits, in any folder, of a file with a path's ending, the latest first. Recorded
// moves add to its former names.
func (p *Project) editsOf(file string, former []name) (edits []Edit, err error) {
	names := append([]name{{file, always}}, former...)
	for i := 0; i < min(len(names), maxNames); i++ {
		current := names[i]
		if slices.ContainsFunc(names[:i], func(n name) bool { return n.path == current.path && n.until >= current.until }) {
			continue
		}
		p.noteRename(current.path, file)
		named, err := p.editsNamed(current, file)
		if err != nil {
			return nil, err
		}
		for _, e := range named {
			if origin, ok := project.Below(p.absolute(e.Session, e.Origin), e.folder); ok && e.Kind == transcript.FileMoved {
				names = append(names, name{origin, e.Time})
			}
		}
		edits = append(edits, named...)
	}
	slices.SortFunc(edits, latestFirst)
	return slices.CompactFunc(edits, func(a, b Edit) bool {
		return a.Transcript == b.Transcript && a.Number == b.Number && a.Value == b.Value
	}), nil
}

// editsNamed returns a file's edits under one name, but for those that came to nothing or are known to be of another project.
func (p *Project) editsNamed(n name, file string) (edits []Edit, err error) {
	links, err := p.Snapshot.Edits(n.path)
	for _, link := range links {
		e, ok := p.edit(link)
		if !ok || e.Time > n.until {
			continue
		}
		e.Name = n.path
		e.folder, ok = folderOf(p.absolute(e.Session, e.Value), n.path)
		if !ok {
			continue
		}
		if v := p.verdict(e); v.isSettled && !v.isOurs {
			continue
		}
		tookEffect := !e.Failed
		if e.Failed {
			if tookEffect, err = p.wroteBeforeFailing(e, file); err != nil {
				return nil, err
			}
		}
		if tookEffect {
			edits = append(edits, e)
		}
	}
	return edits, err
}

// A rename says that the paths which began with one text now begin with another.
type rename struct{ from, to string }

// noteRename notes that a file was renamed. If it kept its own name, its neighbours have likely moved with it.
func (p *Project) noteRename(from, to string) {
	if from == to {
		return
	}
	p.renames = append(p.renames, rename{from, to})
	for strings.Contains(from+to, "/") && from != "." && path.Base(from) == path.Base(to) {
		from, to = path.Dir(from), path.Dir(to)
	}
	p.renames = append(p.renames, rename{from, to})
}

// nameToday returns where a recorded path most likely is today.
func (p *Project) nameToday(file string) string {
	for _, r := range p.renames {
		if rest, ok := strings.CutPrefix(file+"/", r.from+"/"); ok && !disk.Exists(path.Join(p.top, file)) {
			return path.Join(r.to, rest)
		}
	}
	return file
}

// reconsiderFolders lets transcripts be asked again, once more renames are known.
func (p *Project) reconsiderFolders() {
	for _, v := range p.folders {
		clear(v.answers)
	}
}
