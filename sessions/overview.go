package sessions

import (
	"context"
	"time"

	"smol/sessions/ingest"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// LatelyDays is how far back an Overview counts the use of the archive.
const LatelyDays = 30

// A Summary says how many sessions a project has, and which was the last.
type Summary = ingest.Summary

// Summary returns the project's summary as of the last indexing, without the session that asks. It opens no database.
func (a *Archive) Summary(root, asker string) Summary { return ingest.ReadSummary(a.env, root, asker) }

// Excludes reports whether the settings keep the project at root out of the archive.
// Settings that cannot be read exclude nothing here: every search reports them.
func (a *Archive) Excludes(root string) bool {
	settings, err := ingest.LoadSettings(a.env)
	return err == nil && settings.ExcludesFolder(root, a.env.Now())
}

// An Overview counts the sessions of one project, or of all.
type Overview struct {
	Sessions int
	ByHost   map[string]int
	// Recent counts the sessions of the last LatelyDays, Searching those that searched the past, and Searches how often.
	Recent, Searching, Searches int
	// Titles are those of the latest few.
	Titles []string
	Gaps   Gaps
}

// Overview counts the sessions of the project at root, or all if that is empty.
func (a *Archive) Overview(ctx context.Context, root string) (o Overview, err error) {
	const titles = 10
	o.ByHost = map[string]int{}
	if !a.HasAnything() {
		return o, nil
	}
	since := a.env.Now().Add(-LatelyDays * 24 * time.Hour)
	o.Gaps, err = a.readFresh(ctx, func(v *view) error {
		f, err := newFilter(v, Query{Root: root, OnlyProject: root != "", Anonymous: true})
		if err != nil {
			return err
		}
		for _, s := range v.Sessions {
			if !f.admitsSession(s) {
				continue
			}
			o.Sessions++
			o.ByHost[s.Host]++
			if len(o.Titles) < titles {
				o.Titles = append(o.Titles, s.Title)
			}
			if s.Time.After(since) {
				if err := o.countSearches(v, s); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return o, err
}

func (o *Overview) countSearches(v *view, s *store.Session) error {
	before := o.Searches
	for _, t := range s.Transcripts {
		outline, err := v.Outline(t)
		if err != nil {
			return err
		}
		for _, shape := range outline {
			if shape.Kind() == transcript.Recall && !shape.Continued() {
				o.Searches++
			}
		}
	}
	o.Recent++
	if o.Searches > before {
		o.Searching++
	}
	return nil
}
