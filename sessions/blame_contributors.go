package sessions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"smol/sessions/internal/blame"
	"smol/sessions/store"
)

// A contributor is a session with what links it to the target.
type contributor struct {
	edit   blame.Edit
	basis  Basis
	lines  []int
	edits  int
	commit string
}

// findContributors returns the target's sessions, the surest first, and notes the lines that none wrote.
func (b *Blame) findContributors(ctx context.Context, p *blame.Project, v *view) ([]contributor, error) {
	target := b.Target
	if target.From == 0 {
		edits, err := p.Edits(ctx, target.File)
		return editors(edits), err
	}
	lines, edits, err := p.Lines(ctx, target.File, target.content, target.From, target.To)
	if err != nil {
		return nil, err
	}
	contributors := authors(lines)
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
		contributors = append(contributors, committers...)
	}
	running, err := p.Running(target.File, latest)
	if err != nil {
		return nil, err
	}
	for _, call := range running {
		contributors = append(contributors, contributor{edit: call, basis: blame.Running, commit: latest.Hash})
	}
	edits = slices.DeleteFunc(edits, func(e blame.Edit) bool { return e.Time > latest.Deadline() })
	return surestOfEach(append(contributors, editors(edits)...), latest), nil
}

// authors groups lines by their session and basis. The groups with the most lines come first.
func authors(lines []blame.Line) (contributors []contributor) {
	for _, l := range lines {
		if l.Basis == blame.None {
			continue
		}
		i := slices.IndexFunc(contributors, func(c contributor) bool { return c.edit.Session == l.Edit.Session && c.basis == l.Basis })
		if i < 0 {
			i = len(contributors)
			contributors = append(contributors, contributor{edit: l.Edit, basis: l.Basis, commit: l.Commit.Hash})
		}
		contributors[i].lines = append(contributors[i].lines, l.Number)
	}
	slices.SortStableFunc(contributors, func(a, b contributor) int { return len(b.lines) - len(a.lines) })
	return contributors
}

// editors groups edits, which come latest first, by their session.
func editors(edits []blame.Edit) (contributors []contributor) {
	places := map[*store.Session]int{}
	for _, e := range edits {
		if _, known := places[e.Session]; !known {
			places[e.Session] = len(contributors)
			contributors = append(contributors, contributor{edit: e, basis: blame.Edited})
		}
		contributors[places[e.Session]].edits++
	}
	return contributors
}

// committers returns the sessions that made a commit.
func (v *view) committers(hash string) (contributors []contributor, err error) {
	if hash == "" {
		return nil, nil
	}
	links, err := v.Commits(hash)
	for _, link := range links {
		s := v.SessionOf[link.Transcript]
		if s != nil && v.shows(s) && slices.Contains(s.Transcripts, v.Transcripts[link.Transcript]) {
			contributors = append(contributors, contributor{edit: blame.Edit{Link: link, Session: s}, basis: blame.Committed, commit: hash})
		}
	}
	return contributors, err
}

// surestOfEach keeps each session once. Those that wrote lines lead. Of the others, those that worked
// shortly before a commit come first, by their basis and then the nearest first.
func surestOfEach(contributors []contributor, commit blame.Commit) []contributor {
	order := func(c contributor) (tier int, lead time.Duration) {
		lead, isRecent := commit.Lead(c.edit)
		switch {
		case c.basis == blame.Wrote:
			return 0, 0
		case isRecent:
			return int(blame.Wrote - c.basis), lead
		}
		return int(2*blame.Wrote - c.basis), lead
	}
	slices.SortStableFunc(contributors, func(a, b contributor) int {
		tierA, leadA := order(a)
		tierB, leadB := order(b)
		return cmp.Or(tierA-tierB, cmp.Compare(leadA, leadB))
	})
	seen := map[*store.Session]bool{}
	return slices.DeleteFunc(contributors, func(c contributor) bool {
		isRepeat := seen[c.edit.Session]
		seen[c.edit.Session] = true
		return isRepeat
	})
}
