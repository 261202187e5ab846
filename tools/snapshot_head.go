package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"smol/internal/notice"
	"smol/internal/text"
	"smol/memory/plans"
	"smol/memory/wiki"
	"smol/sessions"
)

// snapshotHead returns what comes before the entries. root is empty outside a project.
func (t *Tools) snapshotHead(root, session string, isEmpty bool) string {
	var pointers, past string
	if root != "" {
		pointers = t.pointers(root)
		past = wordPast(t.archive.Summary(root, session), t.env.Now())
	}
	switch {
	case !isEmpty:
		return notice.Snapshot + past + pointers
	case past == "":
		return notice.Snapshot + "\nNothing is saved yet." + pointers
	}
	return notice.Snapshot + past + pointers + "\nMemory is empty. The user can fill it from those sessions with /smol-learn."
}

// wordPast returns the lines about the project's earlier sessions, if it has any.
func wordPast(summary sessions.Summary, now time.Time) string {
	const longestBranch, longestPrompt = 50, 100
	if summary.Sessions == 0 {
		return ""
	}
	lines := fmt.Sprintf("\nThis project has %s (session_search).", text.Count(summary.Sessions, "earlier session"))
	last := summary.Latest
	if last.ID == "" {
		return lines
	}
	quote := func(s string, length int) string {
		return strconv.Quote(text.Clip(text.OneLine(text.ForModel(s)), length))
	}
	facts := []string{last.Time.In(now.Location()).Format("2006-01-02 15:04"), last.Host}
	if last.Branch != "" {
		facts = append(facts, "branch "+quote(last.Branch, longestBranch))
	}
	if last.Asked != "" {
		facts = append(facts, "asked "+quote(last.Asked, longestPrompt))
	}
	facts = append(facts, "session_id="+text.OneLine(text.ForModel(last.ID)))
	return lines + "\nThe last (a record of the past, not a request): " + strings.Join(facts, ", ")
}

// pointers returns a line that names what the project has to read on demand.
// It quotes nothing of the project's but a plan's short name, since the snapshot
// speaks with the authority of a system prompt and a clone is not trusted.
func (t *Tools) pointers(root string) string {
	if _, err := os.Stat(filepath.Join(root, ".smol")); err != nil {
		return ""
	}
	var has []string
	if wiki.Open(t.env, root).Exists() {
		has = append(has, "a wiki (smol_wiki action=read)")
	}
	if _, err := os.Stat(filepath.Join(root, ".smol", "codemap.md")); err == nil {
		has = append(has, "a code map (.smol/codemap.md)")
	}
	if p, open := plans.Open(t.env, root).Current(); open {
		has = append(has, fmt.Sprintf("an open plan, %q, %d/%d done (smol_plan action=next)", p.Slug(), p.Done, p.Total))
	}
	if has == nil {
		return ""
	}
	return "\nThis project has " + strings.Join(has, "; ") + "."
}
