package sessions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"smol/internal/project"
	"smol/sessions/internal/blame"
	"smol/sessions/rank"
	"smol/sessions/store"
)

// A Basis says what links a session to a line or a file. In JSON it is a word.
type Basis = blame.Basis

// A BlameHit is a session that had a hand in a file. Its message is the edit, and its passages are the
// prompt that led to that, the edit itself and what the agent said about it.
type BlameHit struct {
	Hit
	// Exact is set only if the session's edit holds the lines.
	Exact bool  `json:"exact"`
	Basis Basis `json:"basis"`
	// Lines are those of the lines asked about that it stands for.
	Lines []int `json:"lines,omitempty"`
	// Edits counts its edits of the file, if no lines were asked about.
	Edits int `json:"edits,omitempty"`
	// File is the path in the project that the edit went to. It differs from today's after a rename.
	File     string    `json:"file,omitempty"`
	Commit   string    `json:"commit,omitempty"` // that brought the first of its lines
	Prompt   string    `json:"prompt"`
	EditTime time.Time `json:"edit_time"`
}

// A Blame is one page of the sessions behind a file or some of its lines.
type Blame struct {
	Target Target     `json:"target"`
	Hits   []BlameHit `json:"hits"`
	Total  int        `json:"total"`
	// Unwritten are the lines asked about that no recorded edit holds. Blank lines are not counted.
	Unwritten []int `json:"unwritten,omitempty"`
	// IsFiltered is set if the query's limits left a session out.
	IsFiltered bool `json:"-"`
	Gaps       Gaps `json:"-"`
}

// A suspect is a session with what links it to the target.
type suspect struct {
	edit   blame.Edit
	basis  Basis
	lines  []int
	edits  int
	commit string
}

// Blame returns the sessions that wrote a target's lines or, without lines, that edited its file. The
// query gives the page, the order of a file's sessions, and any limit on hosts and dates.
func (a *Archive) Blame(ctx context.Context, target Target, q Query) (result Blame, err error) {
	q.Limit = max(q.Limit, 1)
	q.Root = target.project.Root
	q.Anonymous = true
	q.OnlyProject = false // Blame has its own test, which also knows other machines.
	result = Blame{Target: target, Hits: []BlameHit{}}
	result.Gaps, err = a.readFresh(ctx, func(v *view) error {
		f, err := newFilter(v, q)
		if err != nil {
			return err
		}
		suspects, err := result.investigate(ctx, a.forBlame(v).Open(target.project), v)
		if err != nil {
			return err
		}
		result.IsFiltered = slices.ContainsFunc(suspects, f.rejects)
		suspects = slices.DeleteFunc(suspects, f.rejects)
		if rank.Order(q.Sort) == rank.Oldest {
			slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.edit.Time, b.edit.Time) })
		} else if rank.Order(q.Sort) == rank.Newest {
			slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(b.edit.Time, a.edit.Time) })
		}
		result.Total = len(suspects)
		for _, s := range page(suspects, q) {
			hit, err := v.blameHit(s, target)
			if err != nil {
				return err
			}
			result.Hits = append(result.Hits, hit)
		}
		return nil
	})
	return result, err
}

func (f *filter) rejects(s suspect) bool {
	return !f.admitsSession(s.edit.Session) || !f.overlaps(s.edit.Time, s.edit.Time)
}

func (a *Archive) forBlame(v *view) blame.Archive {
	registry, _ := project.LoadRegistry(a.env) // It then goes by paths alone, and the doctor says why.
	shown := map[*store.Session]bool{}
	return blame.Archive{Snapshot: v.Snapshot, Env: a.env, Registry: registry, Memo: &a.blameMemo, Admits: func(s *store.Session) bool {
		if _, known := shown[s]; !known {
			shown[s] = v.shows(s)
		}
		return shown[s]
	}}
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
		b.Unwritten = append(b.Unwritten, l.Number)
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
