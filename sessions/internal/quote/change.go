package quote

import (
	"path"
	"strings"

	"smol/internal/pathname"
	"smol/internal/text"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// Change words what an edit did: the files, and the lines that it took out and put in, marked - and +.
// The lines that an edit repeats to find its place are left out.
func Change(refs []transcript.Ref) (files, lines string) {
	var names []string
	var diff strings.Builder
	for _, ref := range refs {
		name := shortPath(ref.Value)
		switch ref.Kind {
		case transcript.FileWritten:
			writeOnly(&diff, "- ", ref.Removed, ref.Added)
			writeOnly(&diff, "+ ", ref.Added, ref.Removed)
		case transcript.FileMoved:
			diff.WriteString("moved from " + shortPath(ref.Removed) + "\n")
		case transcript.FileDeleted:
			diff.WriteString("deleted " + name + "\n")
		default:
			continue
		}
		if len(names) == 0 || names[len(names)-1] != name {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", "), diff.String()
}

// writeOnly writes the lines of content that other lacks, up to the size of a message.
func writeOnly(diff *strings.Builder, mark, content, other string) {
	shared := map[string]bool{"": true}
	for line := range text.Lines(other) {
		shared[strings.TrimSpace(line.Text)] = true
	}
	for line := range text.Lines(content) {
		if bare := strings.TrimSpace(line.Text); !shared[bare] && diff.Len() < store.MaxMessageBytes {
			diff.WriteString(mark + bare + "\n")
		}
	}
}

// shortPath returns a file's name and that of its folder.
func shortPath(file string) string {
	folder, name := path.Split(pathname.Slashed(file))
	if folder == "" {
		return name
	}
	return path.Join(path.Base(folder), name)
}

// showChange has an edit quoted by what it changed, unless the place that must be shown is elsewhere in the call.
func (m *message) showChange() {
	files, lines := Change(m.stored.Refs)
	if lines == "" {
		return
	}
	match, _, _ := strings.Cut(m.text[m.Start:m.End], "\n")
	at := strings.Index(lines, match)
	if at < 0 && !strings.Contains(files, path.Base(match)) {
		return
	}
	m.heading, m.text = text.Clip(files, 100)+":", lines
	m.Start, m.End = 0, 0
	if at >= 0 {
		m.Start, m.End = at, at+len(match)
	}
}
