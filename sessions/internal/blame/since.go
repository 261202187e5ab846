package blame

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"smol/internal/disk"
	"smol/internal/project"
	"smol/sessions/store"
)

const (
	// maxFilesChecked is how many of a session's files are compared with their text, the most edited first.
	maxFilesChecked = 3
	// writeDelay is how long after a session's last message its own edit may still reach the disk.
	writeDelay = 2 * time.Second
)

// ProjectOf returns the work tree in which a session's files are today: its own, or else the asker's if
// that has the session's work. It returns nil if there is none. asker may be nil.
func (a Archive) ProjectOf(s *store.Session, asker *Project) (*Project, error) {
	e := Edit{Session: s, folder: a.topOf(s)}
	if asker != nil && !disk.Exists(s.Project) {
		for _, t := range s.Transcripts {
			e.Transcript = t.Number
			if isOurs, err := asker.isOurs(e); isOurs || err != nil {
				return asker, err
			}
		}
	}
	today, found := a.Registry.Locate(s.Project, time.UnixMilli(s.Started))
	if !found || today == "" {
		return nil, nil
	}
	own, err := project.NewFinder(a.Env, today).Resolve("")
	if err != nil {
		return nil, nil //nolint:nilerr // The home folder, say, is no project.
	}
	return a.Open(own), nil
}

// Since returns the files that a session wrote and that have changed since, and those that are gone.
func (p *Project) Since(s *store.Session) (changed, gone []string, err error) {
	files, err := p.filesWritten(s, p.topOf(s), s.Transcripts...)
	slices.SortStableFunc(files, func(a, b writtenFile) int { return len(b.edits) - len(a.edits) })
	files = slices.DeleteFunc(files, func(f writtenFile) bool { return p.hidden.Has(f.name) })
	checked := 0
	for _, f := range files {
		info, statErr := os.Stat(filepath.Join(p.top, f.name))
		if os.IsNotExist(statErr) {
			gone = append(gone, f.name)
		}
		if statErr != nil || checked == maxFilesChecked || info.ModTime().Before(s.Time.Add(writeDelay)) {
			continue
		}
		checked++
		hasChanged, err := p.hasChanged(f)
		if err != nil {
			return nil, nil, err
		}
		if hasChanged {
			changed = append(changed, f.name)
		}
	}
	return changed, gone, err
}

// hasChanged reports whether a file differs from what a session last wrote, or a later session edited it.
// Its time on disk cannot tell, since a checkout or a clone moves that.
func (p *Project) hasChanged(f writtenFile) (bool, error) {
	last := f.edits[len(f.edits)-1]
	changes, err := p.changes(last)
	if err != nil {
		return false, err
	}
	if len(changes) > 0 && changes[len(changes)-1].isOutdatedBy(p.text(f.name)) {
		return true, nil
	}
	links, err := p.EditsAfter(f.name, last.Session.Time.UnixMilli())
	return slices.ContainsFunc(links, func(link store.Link) bool {
		e, ok := p.edit(link)
		return ok && !e.Failed && project.Key(p.absolute(e.Session, e.Value)) == project.Key(last.folder+"/"+f.name)
	}), err
}

// isOutdatedBy reports whether a file lacks a line that the change wrote, or has more than a whole file that it wrote.
func (c change) isOutdatedBy(today flatText) bool {
	if at := strings.Index(today.bytes, c.added.bytes); at >= 0 {
		isWholeFile := at == 0 && c.removed.bytes == "" && c.added.bytes != ""
		return isWholeFile && today.bytes != c.added.bytes
	}
	return slices.ContainsFunc(c.added.lines(), func(line string) bool {
		return !strings.Contains(today.bytes, line) && !strings.Contains(line, "[redacted]")
	})
}
