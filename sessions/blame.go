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

// Blame returns the sessions that wrote a target's lines or, without lines, that edited its file. The
// query gives the page, the order of a file's sessions, and any limit on hosts and dates.
func (a *Archive) Blame(ctx context.Context, target Target, q Query) (result Blame, err error) {
	q.Limit = max(q.Limit, 1)
	q.Anonymous = true
	q.Root, q.OnlyProject = "", false // Blame decides by itself which edits are the project's, also on other machines.
	result = Blame{Target: target, Hits: []BlameHit{}}
	var headStart *blame.HeadStart
	if catalog, err := a.store.Catalog(ctx); err == nil { // The read meets any error again.
		headStart = blame.Start(ctx, a.env, target.project, catalog.Sessions, target.File, target.From, target.To)
		defer headStart.Stop()
	}
	result.Gaps, err = a.readFresh(ctx, func(v *view) error {
		f, err := newFilter(v, q)
		if err != nil {
			return err
		}
		p := a.forBlame(v).Open(target.project)
		p.Use(headStart)
		contributors, err := result.findContributors(ctx, p, v)
		if err != nil {
			return err
		}
		result.IsFiltered = slices.ContainsFunc(contributors, f.rejects)
		contributors = slices.DeleteFunc(contributors, f.rejects)
		sortByTime(contributors, q)
		result.Total = len(contributors)
		for _, c := range page(contributors, q) {
			hit, err := v.blameHit(c, target)
			if err != nil {
				return err
			}
			result.Hits = append(result.Hits, hit)
		}
		return nil
	})
	return result, err
}

// sortByTime orders contributors by their edits, if a query asks for that.
func sortByTime(contributors []contributor, q Query) {
	direction := map[rank.Order]int{rank.Oldest: 1, rank.Newest: -1}[rank.Order(q.Sort)]
	slices.SortStableFunc(contributors, func(a, b contributor) int { return direction * cmp.Compare(a.edit.Time, b.edit.Time) })
}

func (f *filter) rejects(c contributor) bool {
	return !f.admitsSession(c.edit.Session) || !f.overlaps(c.edit.Time, c.edit.Time)
}

func (a *Archive) forBlame(v *view) blame.Archive {
	registry, _ := project.LoadRegistry(a.env) // Without a registry, projects go by their paths; the doctor reports it.
	shown := map[*store.Session]bool{}
	return blame.Archive{Snapshot: v.Snapshot, Env: a.env, Registry: registry, Memo: &a.blameMemo, Admits: func(s *store.Session) bool {
		if _, known := shown[s]; !known {
			shown[s] = v.shows(s)
		}
		return shown[s]
	}}
}
