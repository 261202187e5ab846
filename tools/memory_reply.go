package tools

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"smol/internal/text"
	"smol/memory"
)

// quotedSimilar is how much of a similar entry a reply shows.
const quotedSimilar = 200

// ageSuffix matches what withAges adds, which models copy along with an entry.
var ageSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` ?\[saved (today|(over )?\d+ (day|month|year)s? ago)\]\s*$`)
})

func withoutAge(entry string) string {
	if !strings.Contains(entry, "[saved ") {
		return entry
	}
	return ageSuffix().ReplaceAllString(entry, "")
}

// withAges returns the entries of f, each followed by its age if that is known.
func (t *Tools) withAges(m memory.Memory, f memory.File) []string {
	entries := make([]string, len(f.Entries))
	for i, age := range m.Ages(f) {
		entries[i] = f.Entries[i] + wordAge(age, t.env.Now())
	}
	return entries
}

func wordAge(age memory.Age, now time.Time) string {
	days := int(now.Sub(age.Saved).Hours() / 24)
	switch {
	case age.Saved.Unix() <= 0, days < 1 && age.OrEarlier:
		return ""
	case days < 1:
		return " [saved today]"
	}
	span := text.Count(days, "day")
	if days >= 2*365 {
		span = text.Count(days/365, "year")
	} else if days >= 60 {
		span = text.Count(days/30, "month")
	}
	if age.OrEarlier {
		span = "over " + span
	}
	return " [saved " + span + " ago]"
}

func (t *Tools) usage(f memory.File) string {
	over := ""
	if f.Used > f.Limit {
		over = fmt.Sprintf(" (%d over: shrink it)", f.Used-f.Limit)
	}
	return fmt.Sprintf("%s: %d/%d characters%s in %s", f.Target, f.Used, f.Limit, over, t.env.Tilde(f.Path))
}

// listWithSizes lists the entries of a full file whole, so that the next call can merge or drop them.
func (t *Tools) listWithSizes(m memory.Memory, f memory.File) string {
	var list strings.Builder
	for i, entry := range t.withAges(m, f) {
		if list.Len()+len(entry) > maxReply-1000 {
			fmt.Fprintf(&list, "\n[%d more: use action=read]", len(f.Entries)-i)
			break
		}
		fmt.Fprintf(&list, "\n[%d] %s", text.Len(f.Entries[i]), entry)
	}
	return list.String()
}

func wordOutcome(o memory.Outcome) string {
	switch {
	case o.Dropped != "" && o.Added != "":
		return "Replaced. Dropped: " + o.Dropped
	case o.Dropped != "":
		return "Dropped: " + o.Dropped
	case o.Added != "":
		return "Added."
	}
	return "Already there; nothing written."
}

// wordSimilar names the entries that resemble new ones, each with the call that drops it.
func wordSimilar(ctx context.Context, m memory.Memory, added ...memory.Note) string {
	if len(added) == 0 {
		return ""
	}
	notes := m.Notes(ctx)
	var reply strings.Builder
	for _, note := range added {
		for _, similar := range memory.Similar(notes, note) {
			quote, _ := text.Split(text.OneLine(similar.Text), quotedSimilar)
			remove := fmt.Sprintf("memory action=remove target=%s old_text=%q", similar.Target, quote)
			if similar.WikiKind != "" {
				remove = fmt.Sprintf("smol_wiki action=remove kind=%s entry=%q", similar.WikiKind, quote)
			}
			reply.WriteString("\nA similar entry stays. If the new one replaces it: " + remove)
		}
	}
	return reply.String()
}
