package sessions

import (
	"context"
	"slices"

	"smol/internal/host"
	"smol/internal/project"
	"smol/sessions/store"
)

// Choices are the projects and hosts that have sessions, the one with the latest session first.
type Choices struct {
	Projects []Choice `json:"projects"`
	Hosts    []Choice `json:"hosts"`
}

// A Choice is a value for a Query's Root or Host.
type Choice struct {
	Value    string `json:"value"`
	Label    string `json:"label"`
	Sessions int    `json:"sessions"`
}

// Choices returns what a search can be limited to.
func (a *Archive) Choices(ctx context.Context) (Choices, error) {
	choices := Choices{Projects: []Choice{}, Hosts: []Choice{}}
	_, err := a.readFresh(ctx, func(v *view) error {
		roots := map[string]string{} // by the folder that a session ran in
		for _, s := range v.Sessions {
			if !v.shows(s) {
				continue
			}
			choices.Hosts = tally(choices.Hosts, s.Host, hostTitle(s.Host))
			if s.Project == "" {
				continue
			}
			if roots[s.Project] == "" {
				roots[s.Project] = a.rootOf(v, s)
			}
			choices.Projects = tally(choices.Projects, roots[s.Project], a.env.Tilde(roots[s.Project]))
		}
		return nil
	})
	return choices, err
}

// rootOf returns the top of a session's project as it is today, or else the session's folder.
func (a *Archive) rootOf(v *view, s *store.Session) string {
	folder := v.located(s).Project
	if p, err := project.NewFinder(a.env, folder).Resolve(""); err == nil {
		return p.Root
	}
	return folder
}

func hostTitle(name string) string {
	if h := host.Named(name); h != nil {
		return h.Title
	}
	return name
}

func tally(choices []Choice, value, label string) []Choice {
	i := slices.IndexFunc(choices, func(c Choice) bool { return c.Value == value })
	if i < 0 {
		return append(choices, Choice{Value: value, Label: label, Sessions: 1})
	}
	choices[i].Sessions++
	return choices
}
