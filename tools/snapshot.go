package tools

import (
	"context"
	"fmt"
	"strings"

	"smol/internal/notice"
	"smol/internal/text"
	"smol/memory"
)

const (
	snapshotCut = "\n\n[%s did not fit: call memory with action=read]"
	orphanHint  = "[A project that is gone left memory which may be this one's. Tell the user: smol attach shows it]"
)

var snapshotHeadings = map[memory.Target]string{
	memory.User:    "## The user (target user)",
	memory.Project: "## This project (target memory)",
	memory.Global:  "## Every project (target global)",
}

// A snapshotSection is one memory file.
type snapshotSection struct {
	heading string
	entries []string
}

// Snapshot returns the memory that a session starts with, in at most limit
// characters, or whole if limit is 0. It writes nothing into the project.
func (t *Tools) Snapshot(limit int) string { return t.SnapshotFor("", limit) }

// SnapshotFor is the Snapshot for a session whose id is known, and which is therefore not taken for the last one.
func (t *Tools) SnapshotFor(session string, limit int) string {
	return t.snapshot(session, limit, func(memory.Target) bool { return true })
}

// ProjectSnapshot is the project's own part of the Snapshot, for a session that began with no project.
func (t *Tools) ProjectSnapshot(limit int) string {
	return t.snapshot("", limit, func(target memory.Target) bool { return target == memory.Project })
}

// SnapshotHead is the Snapshot without the entries of memory, for a model that has just read those.
func (t *Tools) SnapshotHead(limit int) string {
	return t.snapshot("", limit, func(memory.Target) bool { return false })
}

func (t *Tools) snapshot(session string, limit int, includes func(memory.Target) bool) string {
	p, _ := t.Project() // outside a project there are just two files
	m := memory.Open(t.env, p)
	var sections []snapshotSection
	total := 0
	for _, target := range m.Targets() {
		if !includes(target) {
			continue
		}
		entries, err := m.Entries(context.Background(), target)
		if err != nil {
			entries = []string{"[Unreadable, not empty. Tell the user: " + err.Error() + "]"}
		}
		if target == memory.Project && len(entries) == 0 && m.HasRelatedOrphan(context.Background()) {
			entries = []string{orphanHint}
		}
		for i, entry := range entries {
			entries[i] = noteEncoding(entry)
		}
		sections = append(sections, snapshotSection{snapshotHeadings[target], entries})
		total += len(entries)
	}
	head := t.snapshotHead(p.Root, session, total == 0 && includes(memory.User))
	whole, _ := fitSections(head, sections, 0)
	if limit <= 0 || text.Len(whole) <= limit {
		return whole
	}
	room := limit - text.Len(fmt.Sprintf(snapshotCut, text.Count(total, "entry")))
	if text.Len(head) > room {
		head = notice.Snapshot
	}
	cut, shown := fitSections(head, sections, max(room, 1))
	if shown < total {
		cut += fmt.Sprintf(snapshotCut, text.Count(total-shown, "entry"))
	}
	return text.Clip(cut, limit)
}

// fitSections adds to head each entry that still fits in room, so that one long
// entry does not crowd out all that follow. A room of 0 has no end.
func fitSections(head string, sections []snapshotSection, room int) (s string, shown int) {
	var b strings.Builder
	b.WriteString(head)
	used := text.Len(head)
	for _, section := range sections {
		before := "\n\n" + section.heading + "\n"
		for _, entry := range section.entries {
			if size := text.Len(before) + text.Len(entry); room == 0 || used+size <= room {
				b.WriteString(before + entry)
				before = memory.Delimiter
				used += size
				shown++
			}
		}
	}
	return b.String(), shown
}
