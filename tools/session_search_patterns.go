package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"smol/internal/notice"
	"smol/internal/text"
	"smol/sessions"
)

// patternsBudget is the most characters in a reply with patterns: under 1,500 tokens.
const patternsBudget = 4400

func (s sessionSearch) patterns(ctx context.Context, a sessionArgs, q sessions.Query) (string, error) {
	pages := a.Offset != 0 || a.Limit != 0 && a.Limit != defaultSessions || a.Sort != "" && a.Sort != "relevance"
	if a.Query != "" || a.Session != "" || a.File != "" || len(a.Roles) > 0 || pages {
		return "", errors.New("patterns counts over whole sessions, and takes only scope, host, since, until and project; leave out the rest")
	}
	if a.Scope == "" && q.Root == "" {
		return "", errors.New("patterns are those of a project, and there is none here; pass project, or scope=all")
	}
	q.OnlyProject = a.Scope != "all"
	patterns, err := s.archive.Patterns(ctx, q)
	return WordPatterns(patterns), err
}

// WordPatterns words what recurs in some sessions.
func WordPatterns(p sessions.Patterns) string {
	read := text.Count(p.Sessions, "session")
	if p.Sessions == 0 {
		return strings.TrimSpace("There are no sessions to read here. The scope all takes those of every folder.\n" + wordGaps(p.Gaps))
	}
	if len(p.Errors)+len(p.Sayings)+len(p.Commands) == 0 {
		return strings.TrimSpace("Nothing recurs in the " + read + " read.\n" + wordGaps(p.Gaps))
	}
	if p.Sessions == sessions.PatternSessions {
		read = "the latest " + read
	}
	var errs, sayings, commands []string
	for _, e := range p.Errors {
		errs = append(errs, fmt.Sprintf("%s\n   in %d sessions, last from: %s\n   cured by %s (%s #%d)",
			clipLine(e.Line, 130), e.Sessions, clipLine(e.Command, 60), clipLine(e.Cure, 170), e.Session, e.MessageID))
	}
	for _, said := range p.Sayings {
		quoted := fmt.Sprintf("%q", clipLine(said.Text, 160))
		if said.Also != "" {
			quoted += fmt.Sprintf(", also %q", clipLine(said.Also, 80))
		}
		sayings = append(sayings, fmt.Sprintf("%s\n   in %d sessions (%s #%d)", quoted, said.Sessions, said.Session, said.MessageID))
	}
	for _, c := range p.Commands {
		commands = append(commands, fmt.Sprintf("%s\n   worked %d of %s, in %d sessions",
			clipLine(c.Line, 120), c.Worked, text.Count(c.Worked+c.Failed, "time"), c.Sessions))
	}
	reply := notice.Past + "\n" + wordGaps(p.Gaps) + "What recurs in " + read + ".\n"
	// Each list may take what those before it have left of their shares.
	reply += numbered("Errors that keep coming back", errs, patternsBudget*2/5-text.Len(reply))
	reply += numbered("What the user keeps saying", sayings, patternsBudget*4/5-text.Len(reply))
	reply += numbered("Commands that keep working", commands, patternsBudget-text.Len(reply))
	return text.ForModel(strings.TrimSpace(reply))
}

func clipLine(s string, length int) string { return text.Clip(text.OneLine(s), length) }

// numbered returns a heading with as many of its items as fit in room, or "" if there are none.
func numbered(heading string, items []string, room int) string {
	if len(items) == 0 {
		return ""
	}
	list := "\n" + heading + ":\n"
	for i, item := range items {
		next := fmt.Sprintf("%d. %s\n", i+1, item)
		if text.Len(list+next) > room {
			break
		}
		list += next
	}
	return list
}
