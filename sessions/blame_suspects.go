package sessions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"smol/sessions/internal/blame"
	"smol/sessions/store"
)

// A suspect is a session with what links it to the target.
type suspect struct {
	edit   blame.Edit
	basis  Basis
	lines  []int
	edits  int
	commit string
}

// investigate returns the target's sessions, the surest first, and notes the lines that none wrote.
func (b *Blame) investigate(ctx context.Context, p *blame.Project, v *view) ([]suspect, error) {
	target := b.Target
	if target.From == 0 {
		edits, err := p.Edits(ctx, target.File)
		return editors(edits), err
	}
	lines, edits, err := p.Lines(ctx, target.File, target.content, target.From, target.To)
	if err != nil {
		return nil, err
	}
	suspects := authors(lines)
	var commits []blame.Commit // of the lines that none wrote
	for _, l := range lines {
		if l.Basis == blame.Wrote {
			continue
		}
		if l.Basis != blame.Scripted {
			b.Unwritten = append(b.Unwritten, l.Number)
		}
		if !slices.Contains(commits, l.Commit) {
			commits = append(commits, l.Commit)
		}
	}
	var latest blame.Commit
	for i, commit := range commits {
		if i == 0 || commit.Deadline() > latest.Deadline() {
			latest = commit
		}
		committers, err := v.committers(commit.Hash)
		if err != nil {
			return nil, err
		}
		suspects = append(suspects, committers...)
	}
	running, err := p.Running(target.File, latest)
	if err != nil {
		return nil, err
	}
	for _, call := range running {
		suspects = append(suspects, suspect{edit: call, basis: blame.Running, commit: latest.Hash})
	}
	edits = slices.DeleteFunc(edits, func(e blame.Edit) bool { return e.Time > latest.Deadline() })
	return surestOfEach(append(suspects, editors(edits)...), latest), nil
}

// authors groups lines by their session and basis. The groups with the most lines come first.
func authors(lines []blame.Line) (suspects []suspect) {
	for _, l := range lines {
		if l.Basis == blame.None {
			continue
		}
		i := slices.IndexFunc(suspects, func(s suspect) bool { return s.edit.Session == l.Edit.Session && s.basis == l.Basis })
		if i < 0 {
			i = len(suspects)
			suspects = append(suspects, suspect{edit: l.Edit, basis: l.Basis, commit: l.Commit.Hash})
		}
		suspects[i].lines = append(suspects[i].lines, l.Number)
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return len(b.lines) - len(a.lines) })
	return suspects
}

// editors groups edits, which come latest first, by their session.
func editors(edits []blame.Edit) (suspects []suspect) {
	places := map[*store.Session]int{}
	for _, e := range edits {
		if _, known := places[e.Session]; !known {
			places[e.Session] = len(suspects)
			suspects = append(suspects, suspect{edit: e, basis: blame.Edited})
		}
		suspects[places[e.Session]].edits++
	}
	return suspects
}

// committers returns the sessions that made a commit.
func (v *view) committers(hash string) (suspects []suspect, err error) {
	if hash == "" {
		return nil, nil
	}
	links, err := v.Commits(hash)
	for _, link := range links {
		s := v.SessionOf[link.Transcript]
		if s != nil && v.shows(s) && slices.Contains(s.Transcripts, v.Transcripts[link.Transcript]) {
			suspects = append(suspects, suspect{edit: blame.Edit{Link: link, Session: s}, basis: blame.Committed, commit: hash})
		}
	}
	return suspects, err
}

// surestOfEach keeps each session once. Those that wrote lines lead. Of the others, those that worked
// shortly before a commit come first, by their basis and then the nearest first.
func surestOfEach(suspects []suspect, commit blame.Commit) []suspect {
	order := func(s suspect) (tier int, lead time.Duration) {
		lead, isRecent := commit.Lead(s.edit)
		switch {
		case s.basis == blame.Wrote:
			return 0, 0
		case isRecent:
			return int(blame.Wrote - s.basis), lead
		}
		return int(2*blame.Wrote - s.basis), lead
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int {
		tierA, leadA := order(a)
		tierB, leadB := order(b)
		return cmp.Or(tierA-tierB, cmp.Compare(leadA, leadB))
	})
	seen := map[*store.Session]bool{}
	return slices.DeleteFunc(suspects, func(s suspect) bool {
		isRepeat := seen[s.edit.Session]
		seen[s.edit.Session] = true
		return isRepeat
	})
}
