package sessions

import (
	"os"
	"slices"

	"smol/internal/pathname"
	"smol/internal/project"
	"smol/sessions/internal/blame"
	"smol/sessions/store"
)

// located returns a session with its project where that is today.
func (v *view) located(s *store.Session) Session {
	info := s.SessionInfo
	if info.Project == "" {
		return info
	}
	today, found := v.settings.Locate(s)
	if _, err := os.Stat(today); err != nil || !found || today != s.Project {
		info.GoneFolder = s.Project
	}
	info.Project = pathname.Plain(today)
	return info
}

func (h Hit) isOf(s *store.Session) bool { return h.ID == s.ID && h.Host == s.Host }

// bringUpToDate tells hits where their projects are today and, for a query with words, which of the
// files that they wrote have changed since.
func (a *Archive) bringUpToDate(v *view, q Query, hits []Hit) error {
	var archive blame.Archive
	var asker *blame.Project
	if q.Text != "" && len(hits) > 0 {
		archive = a.forBlame(v)
		if p, err := project.NewFinder(a.env, q.Root).Resolve(""); err == nil && q.Root != "" {
			asker = archive.Open(p)
		}
	}
	for i := range hits {
		hit := &hits[i]
		s := v.Sessions[slices.IndexFunc(v.Sessions, hit.isOf)]
		hit.Session = v.located(s)
		if q.Text == "" || i > 0 && hits[i-1].isOf(s) {
			continue
		}
		p, err := archive.ProjectOf(s, asker)
		if err == nil && p != nil {
			hit.Changed, hit.Gone, err = p.Since(s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
