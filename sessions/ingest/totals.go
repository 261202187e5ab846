package ingest

import (
	"slices"
	"strings"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

// defaultBranches say nothing of what the work was about.
var defaultBranches = []string{"main", "master", "HEAD"}

// count adds a clean message, which is about to get the next number, to a transcript's totals.
func count(totals *store.Totals, m transcript.Message) {
	if totals.Messages == 0 {
		totals.Started = m.Time
	}
	totals.Started = min(totals.Started, m.Time)
	totals.Updated = max(totals.Updated, m.Time)
	switch m.Kind {
	case transcript.Prompt:
		totals.Prompts++
		totals.LastPrompt = oneLine(m.Text)
		totals.FirstPrompt = oneLine(transcript.Headline(totals.FirstPrompt, m.Text))
	case transcript.Summary:
		totals.LastSummary = totals.Messages + 1
	}
	for _, ref := range m.Refs {
		if ref.Kind != transcript.Branch {
			continue
		}
		totals.Branch = oneLine(ref.Value)
		known := slices.Concat(defaultBranches, strings.Fields(totals.Branches))
		if !slices.Contains(known, totals.Branch) && len(totals.Branches) < maxLine {
			totals.Branches = strings.TrimSpace(totals.Branches + " " + totals.Branch)
		}
	}
}
