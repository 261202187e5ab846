package sessions

import (
	"context"
	"maps"
	"time"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

// Status describes the archive.
type Status struct {
	Path     string       `json:"path"`
	Format   int          `json:"format"`
	Bytes    int64        `json:"bytes"`
	Waiting  int          `json:"waiting"`  // transcripts that are not yet taken in
	Outdated int          `json:"outdated"` // transcripts that are still to be read or redacted again
	Ignored  int          `json:"ignored"`  // transcripts that were forgotten or excluded
	Hosts    []HostStatus `json:"hosts"`    // every host, found or not
	Problems []Problem    `json:"problems,omitempty"`
	// UnusedExclusions are the entries of excludeProjects that name no folder and no session.
	UnusedExclusions []string `json:"unused_exclusions,omitempty"`
}

// HostStatus counts what the archive holds of one host.
type HostStatus struct {
	Host     string         `json:"host"`
	Sessions int            `json:"sessions"`
	Messages int            `json:"messages"`
	Archived int            `json:"archived"` // of the sessions, those that the host no longer has
	Hidden   int            `json:"hidden"`   // besides them, those that were deleted or are now excluded
	Skipped  map[string]int `json:"skipped"`  // records, by reason

	// Written is when the host last wrote to a transcript that is neither forgotten nor excluded. Latest
	// is the time of its last archived message, and Started is when its newest session began.
	Written time.Time `json:"written,omitzero"`
	Latest  time.Time `json:"latest,omitzero"`
	Started time.Time `json:"started,omitzero"`
}

// Found reports whether the host has left anything, in its stores or in the archive.
func (h HostStatus) Found() bool { return h.Sessions+h.Hidden > 0 || !h.Written.IsZero() }

// Status catches up as a search would, and then counts.
func (a *Archive) Status(ctx context.Context) (Status, error) {
	status := Status{Path: a.Path(), Format: store.Format}
	report, err := a.catchUp(ctx)
	if err != nil {
		return status, a.store.Explain(err)
	}
	status.Waiting, status.Outdated = report.Waiting, report.Outdated
	status.Problems = report.Problems
	err = a.readStored(ctx, func(v *view) error {
		skipped, err := v.Skipped()
		for _, host := range transcript.Hosts {
			counts := HostStatus{Host: host.Name, Skipped: map[string]int{}}
			maps.Copy(counts.Skipped, skipped[host.Name])
			counts.Written = lastWritten(v, host.Name)
			for _, s := range v.Sessions {
				if s.Host == host.Name {
					counts.add(s, v.shows(s))
				}
			}
			status.Hosts = append(status.Hosts, counts)
		}
		for _, t := range v.Transcripts {
			if t.State == store.Ignored {
				status.Ignored++
			}
		}
		status.UnusedExclusions = v.settings.UnusedExclusions(v.Catalog)
		return err
	})
	status.Bytes = a.store.Size()
	return status, err
}

// lastWritten also counts transcripts that gave no message, which is how a store that smol no longer understands shows.
func lastWritten(v *view, host string) (last time.Time) {
	for _, t := range v.Transcripts {
		modified := time.UnixMilli(t.Modified)
		if t.Host == host && t.State == store.Live && modified.After(last) {
			last = modified
		}
	}
	return last
}

func (h *HostStatus) add(s *store.Session, shown bool) {
	if s.Time.After(h.Latest) {
		h.Latest = s.Time
	}
	if started := time.UnixMilli(s.Started); started.After(h.Started) {
		h.Started = started
	}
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
