package main

import (
	"cmp"
	"fmt"
	"strings"

	"smol/internal/text"
	"smol/sessions"
)

func (r *sessionsRun) sessionHead(s sessions.Session, branch string) string {
	facts := []string{s.ID, s.Host, cmp.Or(r.env.Tilde(s.Project), "no project"), s.Time.Format("2006-01-02 15:04")}
	if branch != "" {
		facts = append(facts, "branch "+branch)
	}
	return r.paint(bold, text.Clip(s.Title, 100)) + "\n   " + r.paint(dim, text.OneLine(strings.Join(facts, " · ")))
}

// wordHits lists sessions. Hits that are messages of one session stand under one head.
func (r *sessionsRun) wordHits(out *strings.Builder, q sessions.Query, result sessions.Result) {
	number := q.Offset
	if result.ByMessage {
		number = 0
	}
	sameSession := func(i, j int) bool {
		return result.ByMessage && i >= 0 && j < len(result.Hits) && result.Hits[i].ID == result.Hits[j].ID
	}
	for i, hit := range result.Hits {
		if !sameSession(i-1, i) {
			number++
			fmt.Fprintf(out, "%d. %s\n", number, r.sessionHead(hit.Session, hit.Branch))
		}
		r.wordHit(out, hit)
		if result.Listed || sameSession(i, i+1) {
			continue
		}
		if hit.Missing != nil {
			fmt.Fprintf(out, "   %s\n", r.paint(dim, "words not in this session: "+strings.Join(hit.Missing, ", ")))
		}
		fmt.Fprintf(out, "   %s\n\n", r.resumeLines(hit.Session))
	}
}

func (r *sessionsRun) wordHit(out *strings.Builder, hit sessions.Hit) {
	if note := hit.Note(); note != "" {
		fmt.Fprintf(out, "   %s\n", r.paint(yellow, note))
	}
	if hit.LastPrompt != "" {
		fmt.Fprintf(out, "   %s %s\n", r.paint(dim, "last prompt:"), text.Clip(text.Printable(hit.LastPrompt), 100))
	}
	for _, p := range hit.Passages {
		fmt.Fprintf(out, "   %s %s\n", r.paint(dim, p.Heading()+":"), cmp.Or(r.highlight(p), "(the same text as above)"))
	}
	if e := hit.Explanation; e != nil {
		fmt.Fprintf(out, "   score %.2f: coverage %.2f times the sum of\n", e.Score, e.Coverage)
		for _, part := range e.Parts {
			fmt.Fprintf(out, "     %4.2f × %4.1f  %-14s %s\n", part.Value, part.Weight, part.Name, r.paint(dim, part.Meaning))
		}
	}
}

func (r *sessionsRun) highlight(p sessions.Passage) string {
	var line strings.Builder
	end := 0
	for _, match := range p.Matches {
		line.WriteString(p.Text[end:match[0]] + r.paint(yellow, p.Text[match[0]:match[1]]))
		end = match[1]
	}
	return line.String() + p.Text[end:]
}
