package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"smol/codemap"
	"smol/internal/text"
)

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
	reply := &lineBudget{room: limit}
	lists := reportLists(r)
	headline := diffText(r)
	if r.First {
		headline, lists = "Mapped "+text.Count(r.Files, "file")+".", lists[:1]
		if r.Damaged {
			headline += " The old .smol/codemap.json did not parse and was replaced."
		}
	}
	reply.add(text.Clip(headline+skippedText(r.Skipped), limit-1), 0)
	if len(r.Written) == 0 {
		reply.add("Nothing was written.", 0)
	}
	reply.list("Wrote", topFirst(r.Written), 200)
	lists = slices.DeleteFunc(lists, func(l namedList) bool { return len(l.items) == 0 })
	for i, l := range lists {
		reply.list(l.label, l.items, reply.room/(len(lists)-i))
	}
	reply.list("No summary yet (one goes above ## Files)", topFirst(r.Unsummarised), 600)
	return text.Printable(reply.text())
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
