package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"smol/codemap"
	"smol/codemap/outline"
	"smol/internal/text"
)

// A sheet takes whole lines while it has room for them.
type sheet struct {
	strings.Builder
	room int
}

// add adds a line if that leaves at least keep characters free.
func (s *sheet) add(line string, keep int) bool {
	n := text.Len(line) + 1
	if n > s.room-keep {
		return false
	}
	s.room -= n
	s.WriteString(line + "\n")
	return true
}

// list adds a label and as many items as fit in room, and counts the others.
func (s *sheet) list(label string, items []string, room int) {
	const more = " and %d more"
	line := label + ":"
	room = min(room, s.room) - len(line) - len(more) - 6
	for i, item := range items {
		if room -= text.Len(item) + 2; room < 0 {
			if i == 0 {
				line += " " + text.Count(len(items), "file")
			} else {
				line += fmt.Sprintf(more, len(items)-i)
			}
			break
		}
		if i > 0 {
			line += ","
		}
		line += " " + item
	}
	if len(items) > 0 {
		s.add(line, 0)
	}
}

func (s *sheet) text() string { return strings.TrimSuffix(s.String(), "\n") }

// FoundText words the result of a search in at most limit characters. The best files get
// signatures and the next only their paths, since a path is cheap and often all that is needed.
func FoundText(found codemap.Found, limit int) string {
	if found.Total == 0 {
		return "No file matches. Try other words, or outline."
	}
	const footer = "[%d more: narrow with path or raise budget]"
	s, shown, spare := &sheet{room: limit}, 0, min(len(footer)+8, limit/4)
	add := func(files []codemap.File, keep int) {
		for _, f := range files {
			if !s.add(f.Path, spare) {
				return
			}
			shown++
			for i, symbol := range f.Symbols {
				if (i > 0 || shown > 1) && s.room < keep || !s.add(symbolLine(symbol, " "), spare) {
					break
				}
			}
		}
	}
	if found.Symbol == "" {
		add(found.Files, limit*55/100)
	} else {
		add(found.Declarations, limit/3)
		mentions := make([]string, len(found.Mentions))
		for i, m := range found.Mentions {
			mentions[i] = fmt.Sprintf("%s:%d", m.Path, m.Line)
		}
		s.list("Name matches for "+found.Symbol+" (same word, may be another symbol)", mentions, min(s.room-spare, limit/2))
		shown += len(mentions)
		// The question is answered, so the rest need not fill the budget.
		if related := found.Files[:min(len(found.Files), 3)]; len(related) > 0 && s.add("Related:", spare+limit/4) {
			add(related, limit/2)
		}
	}
	if shown < found.Total && (found.Symbol == "" || s.room < limit/3) {
		s.add(fmt.Sprintf(footer, found.Total-shown), 0)
	}
	if s.Len() == 0 {
		return text.Clip("Raise budget: no path fits.", limit)
	}
	return s.text()
}

// symbolLine names the parent only where the signature does not.
func symbolLine(s codemap.Symbol, indent string) string {
	line := fmt.Sprintf("%s%d %s", indent, s.Line, s.Signature)
	if s.Parent != "" && s.Kind != outline.Heading && !strings.Contains(s.Signature, s.Parent) {
		line += " (in " + s.Parent + ")"
	}
	return line
}

// described is how many of a folder's files come with their purpose and main symbols.
const described = 15

// OutlineText words a whole outline.
func OutlineText(o codemap.Outline) string {
	if o.File != nil {
		return fileText(*o.File)
	}
	s := &sheet{room: 1 << 30}
	s.add(fmt.Sprintf("%s/: %s, most important first.%s", o.Path, text.Count(len(o.Files), "file"), skippedText(o.Skipped)), 0)
	prefix := o.Path + "/"
	folders := make([]string, len(o.Folders))
	for i, f := range o.Folders {
		folders[i] = fmt.Sprintf("%s/ %d", strings.TrimPrefix(f.Path, prefix), f.Files)
	}
	s.list("Folders", folders, 700)
	for i, f := range o.Files {
		line := strings.TrimPrefix(f.Path, prefix)
		if i < described || len(o.Files) <= 2*described {
			if f.Purpose != "" {
				line += ": " + text.Clip(f.Purpose, 100)
			}
			if f.Main != "" {
				line += " (" + f.Main + ")"
			}
		}
		s.add(line, 0)
	}
	return s.text()
}

// fileText indents a symbol under its parent. A run of fields shares one line.
func fileText(f codemap.File) string {
	var b strings.Builder
	b.WriteString(strings.TrimSuffix(f.Path+": "+f.Purpose, ": "))
	if len(f.Symbols) == 0 {
		b.WriteString("\nNo symbols; read the file.")
	}
	var open []string // the names of the symbols that the next one may lie in
	for i, s := range f.Symbols {
		if before := f.Symbols[max(i-1, 0)]; i > 0 && s.Kind == outline.Field && before.Kind == s.Kind && before.Parent == s.Parent {
			b.WriteString("; " + s.Signature)
			continue
		}
		depth := len(open)
		for depth > 0 && open[depth-1] != s.Parent {
			depth--
		}
		if open = append(open[:depth], s.Name); depth > 0 {
			s.Parent = ""
		}
		b.WriteString("\n" + symbolLine(s, strings.Repeat(" ", min(depth, 8))))
	}
	return b.String()
}

// ChangesText words a whole comparison.
func ChangesText(r codemap.Report) string {
	if r.First {
		return fmt.Sprintf("%s Run init to map its %s.%s", noMapText(r), text.Count(r.Files, "file"), skippedText(r.Skipped))
	}
	lines := []string{diffText(r) + skippedText(r.Skipped)}
	for _, group := range reportLists(r) {
		if len(group.items) > 0 {
			lines = append(append(lines, group.label+":"), group.items...)
		}
	}
	return text.Printable(strings.Join(lines, "\n"))
}

// UpdateText words an update in at most limit characters. It is not paged, since a repeat would find nothing to do.
func UpdateText(r codemap.Report, limit int) string {
	s := &sheet{room: limit}
	lists := reportLists(r)
	headline := diffText(r)
	if r.First {
		headline, lists = "Mapped "+text.Count(r.Files, "file")+".", lists[:1]
		if r.Damaged {
			headline += " The old .smol/codemap.json did not parse and was replaced."
		}
	}
	s.add(text.Clip(headline+skippedText(r.Skipped), limit-1), 0)
	if len(r.Written) == 0 {
		s.add("Nothing was written.", 0)
	}
	s.list("Wrote", topFirst(r.Written), 200)
	lists = slices.DeleteFunc(lists, func(l namedList) bool { return len(l.items) == 0 })
	for i, l := range lists {
		s.list(l.label, l.items, s.room/(len(lists)-i))
	}
	s.list("No summary yet (one goes above ## Files)", topFirst(r.Unsummarised), 600)
	return text.Printable(s.text())
}

func topFirst(paths []string) []string {
	return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
}

type namedList struct {
	label string
	items []string
}

func reportLists(r codemap.Report) []namedList {
	return []namedList{
		{"Summaries older than their code", r.Stale}, {"Folders", r.ChangedFolders},
		{"Added", r.Added}, {"Modified", r.Modified}, {"Removed", r.Removed},
	}
}

func noMapText(r codemap.Report) string {
	if r.Damaged {
		return "The project's .smol/codemap.json does not parse."
	}
	return "The project has no map yet."
}

func diffText(r codemap.Report) string {
	if len(r.ChangedFolders) == 0 {
		return "No changes in " + text.Count(r.Files, "file") + "."
	}
	return fmt.Sprintf("%d added, %d modified, %d removed.", len(r.Added), len(r.Modified), len(r.Removed))
}

func skippedText(skipped codemap.Skipped) string {
	var counts []string
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		counts = append(counts, fmt.Sprintf("%d %s", skipped[reason], reason))
	}
	if counts == nil {
		return ""
	}
	return " Skipped: " + strings.Join(counts, ", ") + "."
}
