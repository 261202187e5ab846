package sessions

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"smol/internal/text"
	"smol/sessions/internal/blame"
)

// Verdict says what no recorded session did, or "" if the hits account for all that was asked.
func (b Blame) Verdict() string {
	file := text.OneLine(text.Printable(b.Target.File))
	switch {
	case b.Total == 0 && b.Target.Missing:
		return fmt.Sprintf("There is no file %s, and no recorded session edited one.", file)
	case b.Total == 0 && b.IsFiltered:
		return fmt.Sprintf("No session that the filters admit wrote %s.", text.OneLine(text.Printable(b.Target.String())))
	case b.Unwritten != nil && slices.ContainsFunc(b.Hits, func(h BlameHit) bool { return h.Basis == blame.Similar }):
		return fmt.Sprintf("No recorded session wrote %s of %s in full.", wordLines(b.Unwritten), file)
	case b.Unwritten != nil:
		return fmt.Sprintf("No recorded session wrote %s of %s.", wordLines(b.Unwritten), file)
	case b.Total == 0:
		return fmt.Sprintf("No recorded session edited %s.", file)
	}
	return ""
}

// Claim says what the session did to a target, and no more than is known.
func (h BlameHit) Claim(target Target) string {
	var claim string
	switch h.Basis {
	case blame.Wrote:
		claim = "Wrote " + wordLines(h.Lines)
	case blame.Scripted:
		claim = "Ran a script that holds " + wordLines(h.Lines) + ", to write it or to look for it,"
	case blame.Repeated:
		claim = "Wrote the text of " + wordLines(h.Lines) + ", but perhaps for another place,"
	case blame.Similar:
		claim = "Wrote a part or an earlier form of " + wordLines(h.Lines)
	case blame.Committed:
		claim = "Only made the commit"
	case blame.Running:
		claim = "Has no such edit on record, but this call of it was running when the commit was made"
	default:
		claim = fmt.Sprintf("%s, the last #%d", text.Count(h.Edits, "edit"), h.MessageID)
		if target.From > 0 {
			claim = "Only edited the file: " + claim
		}
	}
	claim += " on " + h.EditTime.Format(time.DateOnly)
	if h.File != "" && h.File != target.File {
		claim += ", in " + text.OneLine(text.Printable(h.File))
	}
	if h.Commit != "" {
		claim += "; commit " + h.Commit[:8]
	}
	return claim + "."
}

// wordLines names some ascending numbers of lines: "line 3", "lines 3-5, 9".
func wordLines(numbers []int) string {
	const mostRanges = 8
	var ranges []string
	for len(numbers) > 0 && len(ranges) < mostRanges {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		if run == 1 {
			ranges = append(ranges, fmt.Sprint(numbers[0]))
		} else {
			ranges = append(ranges, fmt.Sprintf("%d-%d", numbers[0], numbers[run-1]))
		}
		numbers = numbers[run:]
	}
	all := strings.Join(ranges, ", ")
	switch {
	case len(numbers) > 0:
		return fmt.Sprintf("lines %s and %d more", all, len(numbers))
	case strings.ContainsAny(all, ",-"):
		return "lines " + all
	}
	return "line " + all
}

// Note says how a hit stands to the commit that was asked for, or to today's files. It may be empty.
func (h Hit) Note() string {
	var notes []string
	switch h.OfCommit {
	case blame.Wrote:
		notes = append(notes, "Wrote lines of this commit.")
	case blame.Committed:
		notes = append(notes, "Made this commit.")
	}
	if h.Changed != nil {
		notes = append(notes, "Changed since: "+wordFiles(h.Changed)+".")
	}
	if h.Gone != nil {
		notes = append(notes, "Gone since: "+wordFiles(h.Gone)+".")
	}
	return strings.Join(notes, " ")
}

func wordFiles(files []string) string {
	const most = 3
	var names []string
	for _, file := range files[:min(len(files), most)] {
		names = append(names, text.Clip(text.OneLine(text.Printable(path.Base(file))), 50))
	}
	if len(files) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(files)-most)
	}
	return strings.Join(names, ", ")
}
