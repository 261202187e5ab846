package main

import (
	"fmt"
	"strings"

	"smol/internal/text"
	"smol/sessions"
	"smol/sessions/transcript"
)

func (r *sessionsRun) sessionHead(s sessions.Session) string {
	facts := strings.Join([]string{s.ID, s.Host, text.OneLine(text.Printable(r.env.Tilde(s.Project))), s.Time.Format("2006-01-02 15:04")}, " · ")
	return r.paint(bold, text.Clip(s.Title, 100)) + "\n   " + r.paint(dim, facts)
}

func (r *sessionsRun) wordHits(out *strings.Builder, hits []sessions.Hit, searched bool) {
	for i, hit := range hits {
		fmt.Fprintf(out, "%d. %s\n", i+1, r.sessionHead(hit.Session))
		if !searched {
			continue
		}
		fmt.Fprintf(out, "   %s ", r.paint(dim, fmt.Sprintf("#%d %s:", hit.MessageID, hit.Kind)))
		end := 0
		for _, match := range hit.Matches {
			out.WriteString(hit.Snippet[end:match[0]] + r.paint(yellow, hit.Snippet[match[0]:match[1]]))
			end = match[1]
		}
		out.WriteString(hit.Snippet[end:] + "\n")
		for _, m := range hit.Followed {
			fmt.Fprintf(out, "   %s %s\n", r.paint(dim, fmt.Sprintf("then #%d %s:", m.ID, m.Kind)), text.Clip(text.OneLine(text.Printable(m.Text)), 300))
		}
		if hit.Missing != nil {
			fmt.Fprintf(out, "   %s\n", r.paint(dim, "lacks "+strings.Join(hit.Missing, ", ")))
		}
		if e := hit.Explanation; e != nil {
			fmt.Fprintf(out, "   score %.2f: coverage %.2f times the sum of\n", e.Score, e.Coverage)
			for _, part := range e.Parts {
				fmt.Fprintf(out, "     %4.2f × %4.1f  %-14s %s\n", part.Value, part.Weight, part.Name, r.paint(dim, part.Meaning))
			}
		}
		fmt.Fprintf(out, "   %s\n\n", r.paint(green, resumeCommand(hit.Session)))
	}
}

// resumeCommand is a line to paste into a shell. A session that its host no longer has can only be shown.
func resumeCommand(s sessions.Session) string {
	host, err := transcript.FindHost(s.Host)
	if err != nil || host.Resume == "" || s.Archived || strings.HasPrefix(s.ID, "-") {
		return "smol sessions show -- " + text.ShellWord(s.ID)
	}
	var words []string
	for _, word := range host.ResumeCommand(s.ID) {
		words = append(words, text.ShellWord(word))
	}
	command := strings.Join(words, " ")
	if s.Project != "" && s.Project == text.Printable(s.Project) {
		return "cd " + text.ShellWord(s.Project) + " && " + command
	}
	return command
}

func (r *sessionsRun) wordTranscript(out *strings.Builder, e sessions.Excerpt) {
	fmt.Fprintf(out, "%s\n   %s\n", r.sessionHead(e.Session), r.paint(green, resumeCommand(e.Session)))
	subagents := map[int]string{}
	for _, sub := range e.Subagents {
		subagents[sub.First] = sub.Label()
	}
	for i, m := range e.Messages {
		if label := subagents[m.ID]; label != "" {
			fmt.Fprintf(out, "\n%s\n", r.paint(yellow, label))
		}
		if !m.Continued || i == 0 {
			look := map[transcript.Kind]style{transcript.Prompt: yellow, transcript.Answer: bold}[m.Kind]
			if m.Failed {
				look = red
			} else if look == "" {
				look = dim
			}
			fmt.Fprintf(out, "\n%s %s\n", r.paint(look, fmt.Sprintf("#%d %s", m.ID, m.Label())), r.paint(dim, m.Time.Format("15:04")))
		}
		out.WriteString(text.Printable(m.Text))
		if i+1 == len(e.Messages) || !e.Messages[i+1].Continued {
			out.WriteString("\n")
		}
	}
}
