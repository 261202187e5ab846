package sessions

import (
	"slices"
	"strings"

	"smol/sessions/internal/complaint"
)

// maxRewrittenWords is the most words that a rewrite takes out of a command, and the most that it puts in.
const maxRewrittenWords = 4

// A rewrite is the one small change by which a command that had failed then worked.
type rewrite struct {
	removed, added string
	isPrefix       bool   // the change is at the command's start
	program        string // that the failed command ran
}

func (r rewrite) String() string {
	switch {
	case r.added == "":
		return "running the command without " + quoteCommand(r.removed)
	case r.removed != "":
		return "running the command with " + quoteCommand(r.added) + " in place of " + quoteCommand(r.removed)
	case r.isPrefix:
		return "putting " + quoteCommand(r.added) + " before the command"
	}
	return "adding " + quoteCommand(r.added) + " to the command"
}

// fits reports whether the same change can be made to another command.
func (r rewrite) fits(line string) bool {
	line = " " + untrimmed(line) + " "
	if r.removed != "" {
		return strings.Contains(line, " "+r.removed+" ")
	}
	return !strings.Contains(line, " "+r.added+" ") && (r.isPrefix || program(line) == r.program)
}

// narrowingFlags make a command do less or say more, so that it may pass with the cause still there.
var narrowingFlags = []string{"-run", "-k", "-t", "-v", "-q", "-h", "--help", "--filter", "--grep", "--dry-run", "--version", "--quiet"}

// rewriteOf returns how a later command differs from a failed one, and whether that can be an answer to
// its complaint. It can if it drops what the complaint names or a wrapper, or adds a prefix or a flag.
func rewriteOf(failed, later string, c complaint.Complaint) (rewrite, bool) {
	before, after := strings.Fields(untrimmed(failed)), strings.Fields(untrimmed(later))
	start, end := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start+end < min(len(before), len(after)) && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	removed, added := before[start:len(before)-end], after[start:len(after)-end]
	r := rewrite{strings.Join(removed, " "), strings.Join(added, " "), start == 0, program(failed)}

	hidesOutput := strings.ContainsAny(r.added, "|>")
	if max(len(removed), len(added)) > maxRewrittenWords || hidesOutput || len(removed) == len(before) && len(removed) > 1 {
		return r, false
	}
	switch {
	case len(removed) > 0 && len(added) > 0:
		return r, len(removed) <= 2 && len(added) <= 2 && c.Names(removed[0]) && isAkin(removed[0], added[0])
	case len(removed) > 0:
		return r, slices.ContainsFunc(removed, c.Names) || r.isPrefix
	case len(added) == 0:
		return r, false
	case r.isPrefix: // After echo or which the command does not run, and after ! its failure passes.
		return r, !onlyLooks(r.added) && r.added != "!"
	}
	flag, _, _ := strings.Cut(added[0], "=")
	return r, strings.HasPrefix(flag, "-") && !slices.Contains(narrowingFlags, flag)
}

// isAkin reports whether one word of a command can stand in for another: both are flags, or one holds the
// other, as python3 does python. Any other word makes it another command, which proves nothing by working.
func isAkin(a, b string) bool {
	return strings.HasPrefix(a, "-") && strings.HasPrefix(b, "-") || strings.Contains(a, b) || strings.Contains(b, a)
}
