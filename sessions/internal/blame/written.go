package blame

import (
	"cmp"
	"slices"

	"smol/internal/project"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A writtenFile is a file with one session's edits of it, in their order.
type writtenFile struct {
	name  string
	edits []Edit
}

// filesWritten returns the files in a folder that some of a session's transcripts wrote, and did not then move or delete.
func (a Archive) filesWritten(s *store.Session, folder string, transcripts ...*store.Transcript) (files []writtenFile, err error) {
	var links []store.Link
	for _, t := range transcripts {
		own, err := a.FileLinks(t)
		if err != nil {
			return nil, err
		}
		links = append(links, own...)
	}
	slices.SortStableFunc(links, func(a, b store.Link) int { return cmp.Compare(a.Time, b.Time) })
	for _, link := range links {
		name, ok := project.Below(a.absolute(s, link.Value), folder)
		if link.Kind == transcript.FileMoved {
			name, ok = project.Below(a.absolute(s, link.Origin), folder)
		}
		if !ok || link.Failed {
			continue
		}
		if link.Kind != transcript.FileWritten {
			files = slices.DeleteFunc(files, func(f writtenFile) bool { return project.Within("/"+f.name, "/"+name) })
			continue
		}
		i := slices.IndexFunc(files, func(f writtenFile) bool { return f.name == name })
		if i < 0 {
			i = len(files)
			files = append(files, writtenFile{name: name})
		}
		files[i].edits = append(files[i].edits, Edit{Link: link, Session: s, Name: name, folder: folder})
	}
	return files, err
}
