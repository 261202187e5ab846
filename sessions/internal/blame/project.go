package blame

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/hidden"
	"smol/internal/pathname"
	"smol/internal/project"
	"smol/internal/textfile"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	// MaxFileSize is the most bytes of a file whose text is compared.
	MaxFileSize = 16 << 20
	// MaxLines is the most lines that are asked about at once.
	MaxLines = 5000
)

// An Archive is what one call may see of the archive.
type Archive struct {
	*store.Snapshot
	Env      config.Env
	Registry *project.Registry
	Memo     *Memo
	// Admits reports whether a session may be a hit.
	Admits func(*store.Session) bool
}

// A Project is a work tree with the archive. It is for one call and one goroutine. Paths in it are
// relative to its top, with forward slashes.
type Project struct {
	Archive
	git
	own     project.Project
	hidden  hidden.Paths
	holds   func(folder string, at time.Time) bool
	folders map[folderKey]*folderVerdict
	texts   map[string]flatText
	renames []rename
}

// Open returns the work tree that holds a project.
func (a Archive) Open(own project.Project) *Project {
	g := newGit(a.Env, own, a.Sessions)
	return &Project{
		Archive: a, git: g, own: own, hidden: hidden.Listed(a.Env, g.top),
		holds: a.Registry.Scope(own), folders: map[folderKey]*folderVerdict{}, texts: map[string]flatText{},
	}
}

// Use lets the project take git's answers from a head start that was given to it. h may be nil.
func (p *Project) Use(h *HeadStart) { p.started = h }

// read returns a file as it is today. One that is hidden or cannot be read is empty.
func (p *Project) read(file string) string {
	if p.hidden.Has(file) {
		return ""
	}
	content, _ := textfile.Read(filepath.Join(p.top, file), MaxFileSize)
	return content
}

// text is read, flattened once.
func (p *Project) text(file string) flatText {
	flat, known := p.texts[file]
	if !known {
		flat = flatten(p.read(file))
		p.texts[file] = flat
	}
	return flat
}

// An Edit is a call that wrote, moved or deleted a file.
type Edit struct {
	store.Link
	Session *store.Session
	// Name is the file's path in the project at the time, and folder what stood before that in the recorded path.
	Name, folder string
}

// edit returns the edit that a link stands for, and whether it may be shown.
func (a Archive) edit(link store.Link) (Edit, bool) {
	s := a.SessionOf[link.Transcript]
	isShown := s != nil && slices.Contains(s.Transcripts, a.Transcripts[link.Transcript]) && a.Admits(s)
	return Edit{Link: link, Session: s}, isShown
}

// absolute returns a path that a session recorded, in full and with forward slashes.
func (a Archive) absolute(s *store.Session, recorded string) string {
	recorded = pathname.Slashed(pathname.Plain(recorded))
	if rest, ok := strings.CutPrefix(recorded, "~/"); ok {
		return path.Join(filepath.ToSlash(a.Env.Home), rest)
	}
	if path.IsAbs(recorded) || strings.Contains(recorded, ":/") {
		return path.Clean(recorded)
	}
	return path.Join(pathname.Slashed(pathname.Plain(s.Project)), recorded)
}

// folderOf returns what stands before name in a full path, if it ends so. Letter case counts where the path's system minds it.
func folderOf(full, name string) (folder string, ok bool) {
	folder = full[:max(0, len(full)-len(name)-1)]
	return folder, project.Key(full) == project.Key(folder+"/"+name)
}

// changes returns the texts that an edit's call wrote to the edit's file.
func (a Archive) changes(e Edit) (changes []change, err error) {
	m, err := a.Message(a.Transcripts[e.Transcript], e.Number)
	for _, ref := range m.Refs {
		if ref.Kind == transcript.FileWritten && ref.Value == e.Value {
			changes = append(changes, change{flatten(ref.Added), flatten(ref.Removed)})
		}
	}
	return changes, err
}

// latestFirst orders edits by time. Forks repeat their parent's edits, so among equals the session that ended first leads.
func latestFirst(a, b Edit) int {
	return cmp.Or(
		cmp.Compare(b.Time, a.Time), a.Session.Time.Compare(b.Session.Time),
		cmp.Compare(a.Transcript, b.Transcript), cmp.Compare(b.Number, a.Number))
}
