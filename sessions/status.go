package sessions

import (
	"context"
	"maps"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

// Status describes the archive.
type Status struct {
	Path     string       `json:"path"`
	Format   int          `json:"format"`
	Bytes    int64        `json:"bytes"`
	Waiting  int          `json:"waiting"` // transcripts that are not yet taken in
	Ignored  int          `json:"ignored"` // transcripts that were forgotten or excluded
	Hosts    []HostStatus `json:"hosts"`
	Problems []string     `json:"problems,omitempty"`
}

// HostStatus counts what the archive holds of one host.
type HostStatus struct {
	Host     string         `json:"host"`
	Sessions int            `json:"sessions"`
	Messages int            `json:"messages"`
	Archived int            `json:"archived"` // of the sessions, those that the host no longer has
	Hidden   int            `json:"hidden"`   // besides them, those that were deleted or are now excluded
	Skipped  map[string]int `json:"skipped"`  // records, by reason
}

// Status catches up as a search would, and then counts.
func (a *Archive) Status(ctx context.Context) (status Status, err error) {
	status = Status{Path: a.Path(), Format: store.Format}
	gaps, err := a.readFresh(ctx, func(v *view) error {
		byHost := map[string]*HostStatus{}
		status.Hosts = make([]HostStatus, len(transcript.Hosts))
		for i, host := range transcript.Hosts {
			status.Hosts[i] = HostStatus{Host: host.Name, Skipped: map[string]int{}}
			byHost[host.Name] = &status.Hosts[i]
		}
		for _, s := range v.Sessions {
			if host := byHost[s.Host]; host != nil {
				host.count(s, v.shows(s))
			}
		}
		for _, t := range v.Transcripts {
			if t.State == store.Ignored {
				status.Ignored++
			}
		}
		skipped, err := v.Skipped()
		for name, host := range byHost {
			maps.Copy(host.Skipped, skipped[name])
		}
		return err
	})
	status.Waiting, status.Problems = gaps.Waiting, gaps.Problems
	status.Bytes = a.store.Size()
	return status, err
}

func (h *HostStatus) count(s *store.Session, shown bool) {
	if !shown {
		h.Hidden++
		return
	}
	h.Sessions++
	h.Messages += s.Messages
	if s.Archived {
		h.Archived++
	}
}
