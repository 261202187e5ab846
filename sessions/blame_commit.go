package sessions

import (
	"context"
	"slices"
	"strings"

	"smol/internal/project"
	"smol/sessions/internal/blame"
	"smol/sessions/store"
)

// hashIn returns the hash that a query consists of, alone or after the word commit, or else "".
func hashIn(query string) string {
	hash := strings.TrimSpace(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(query)), "commit "))
	if len(hash) < store.MinHash || strings.Trim(hash, "0123456789abcdef") != "" {
		return ""
	}
	return hash
}

// searchCommit answers a query for a hash. The sessions whose edits the commit holds come first, then any
// that made it, and then those that mention it.
func (a *Archive) searchCommit(ctx context.Context, f *filter, hash string) (Result, error) {
	v, q := f.view, f.query
	contributors, err := v.committers(hash)
	if err != nil {
		return Result{}, err
	}
	if p, err := project.NewFinder(a.env, q.Root).Resolve(""); err == nil && q.Root != "" {
		lines, err := a.forBlame(v).Open(p).CommitLines(ctx, hash)
		if err != nil {
			return Result{}, err
		}
		contributors = append(contributors, authors(slices.DeleteFunc(lines, func(l blame.Line) bool { return l.Basis != blame.Wrote }))...)
	}
	contributors = slices.DeleteFunc(surestOfEach(contributors, blame.Commit{}), f.rejects)
	if len(contributors) == 0 {
		return a.search(ctx, f)
	}

	sortByTime(contributors, q)
	var hits []Hit
	for _, c := range contributors {
		c.lines = nil // These numbers count within the patch, and would be taken for lines of the file.
		hit, err := v.blameHit(c, Target{File: c.edit.Name})
		if err != nil {
			return Result{}, err
		}
		hit.OfCommit = c.basis
		hits = append(hits, hit.Hit)
	}
	wide := *f
	wide.query.Offset, wide.query.Limit = 0, q.Offset+q.Limit+len(hits)
	mentions, err := a.search(ctx, &wide)
	total := len(hits)
	if !mentions.Absent {
		total += mentions.Total
		for _, hit := range mentions.Hits {
			if slices.ContainsFunc(contributors, func(c contributor) bool { return hit.isOf(c.edit.Session) }) {
				total--
			} else {
				hits = append(hits, hit)
			}
		}
	}
	return Result{Hits: page(hits, q), Total: total, UpperBound: total > len(hits)}, err
}
