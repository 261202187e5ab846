package blame

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"smol/internal/disk"
	"smol/internal/project"
	"smol/sessions/store"
)

const (
	// maxWitnesses is how many transcripts are asked about one folder, and maxFilesRead how many files each may have read.
	maxWitnesses = 8
	maxFilesRead = 6
)

// A folderKey names a recorded folder. One path may have been this project's at one time and another's at another.
type folderKey struct {
	path string
	held bool
}

// A folderVerdict says whether a recorded folder was the top of this project.
type folderVerdict struct {
	isOurs, isSettled bool
	answers           map[*store.Transcript]bool // whether the project has that transcript's work
}

// verdict returns what is known of an edit's folder. A folder that is on this machine speaks for itself.
func (p *Project) verdict(e Edit) *folderVerdict {
	at := time.UnixMilli(e.Session.Started)
	key := folderKey{e.folder, p.holds(e.folder, at)}
	if known := p.folders[key]; known != nil {
		return known
	}
	v := &folderVerdict{answers: map[*store.Transcript]bool{}}
	p.folders[key] = v
	today, found := p.Registry.Locate(filepath.FromSlash(e.folder), at)
	if !found || !filepath.IsAbs(today) {
		return v
	}
	other, err := project.NewFinder(p.Env, today).Resolve("")
	if err != nil {
		return v
	}
	top, inRepository := other.Top()
	resolved, _ := filepath.EvalSymlinks(today)
	v.isOurs = project.Key(resolved) == project.Key(top) && p.own.SharesHistory(other)
	// What is left of a removed worktree, or has the name of a container's folder, is no project.
	v.isSettled = v.isOurs || inRepository && !p.own.SharesHistory(other) || disk.Exists(filepath.Join(today, e.Name))
	return v
}

// isOurs reports whether an edit was made in this project. Of a folder that is gone or on another
// machine, only the work that was done there can tell: the edit's own transcript is asked, and then
// those of the latest sessions there.
func (p *Project) isOurs(e Edit) (bool, error) {
	v := p.verdict(e)
	if !v.isSettled && p.Memo.isVouchedFor(p.top, e.folder) {
		v.isOurs, v.isSettled = true, true
	}
	if v.isSettled {
		return v.isOurs, nil
	}
	shown, err := p.ask(v, e.Session, p.Transcripts[e.Transcript], e.folder)
	if isMountPoint(e.folder) {
		return shown, err
	}
	for _, s := range p.Sessions {
		if shown || err != nil || len(v.answers) >= maxWitnesses {
			break
		}
		if s.Project == e.Session.Project && p.Admits(s) {
			shown, err = p.ask(v, s, s.Transcripts[0], e.folder)
		}
	}
	if shown {
		v.isOurs, v.isSettled = true, true
		p.Memo.vouchFor(p.top, e.folder)
	}
	return shown, err
}

// A Memo keeps, from call to call, the folders that have shown themselves to be a project's. It is open
// to several goroutines, and its zero value is ready.
type Memo struct{ vouched sync.Map }

func (m *Memo) vouchFor(top, folder string) { m.vouched.Store([2]string{top, folder}, true) }

func (m *Memo) isVouchedFor(top, folder string) bool {
	_, known := m.vouched.Load([2]string{top, folder})
	return known
}

// isMountPoint reports whether a folder is like /app or /workspace, where containers put one project after another.
func isMountPoint(folder string) bool { return strings.LastIndexByte(folder, '/') == 0 }

// ask is hasWorkOf, with the answer kept.
func (p *Project) ask(v *folderVerdict, s *store.Session, t *store.Transcript, folder string) (shown bool, err error) {
	shown, known := v.answers[t]
	if !known {
		shown, err = p.hasWorkOf(s, t, folder)
		v.answers[t] = shown
	}
	return shown, err
}

// ours keeps the edits that were made in this project.
func (p *Project) ours(edits []Edit) (kept []Edit, err error) {
	for range 2 { // A later edit's transcript may vouch for an earlier edit's folder.
		kept = nil
		for _, e := range edits {
			isOurs, err := p.isOurs(e)
			if err != nil {
				return nil, err
			}
			if isOurs {
				kept = append(kept, e)
			}
		}
	}
	return kept, nil
}

// hasWorkOf reports whether this project has what a transcript did in a folder: at
// least half of the files that it wrote, and in one of them at least half of what an edit put there.
func (p *Project) hasWorkOf(s *store.Session, t *store.Transcript, folder string) (bool, error) {
	files, err := p.filesWritten(s, folder, t)
	if err != nil {
		return false, err
	}
	written := len(files)
	files = slices.DeleteFunc(files, func(f writtenFile) bool { return !disk.Exists(filepath.Join(p.top, p.nameToday(f.name))) })
	if 2*len(files) < written {
		return false, nil
	}
	for _, f := range files[:min(len(files), maxFilesRead)] {
		for _, edit := range slices.Compact([]Edit{f.edits[len(f.edits)-1], f.edits[0]}) {
			kept, size, err := p.survival(edit, p.nameToday(f.name))
			if err != nil || size > 0 && 2*kept >= size {
				return err == nil, err
			}
		}
	}
	return false, nil
}

// survival returns how many bytes an edit wrote, and how many of them a file has today.
func (p *Project) survival(e Edit, file string) (kept, written int, err error) {
	changes, err := p.changes(e)
	for _, c := range changes {
		keptOfOne, writtenByOne := c.survival(p.text(file))
		kept += keptOfOne
		written += writtenByOne
	}
	return kept, written, err
}
