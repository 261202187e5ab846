package sessions

import (
	"context"
	"database/sql"
	"os"

	"github.com/tidwall/gjson"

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
	status = Status{Path: a.Path(), Format: Format}
	gaps, err := a.consult(ctx, func(v *view) error {
		byHost := map[string]*HostStatus{}
		status.Hosts = make([]HostStatus, len(transcript.Hosts))
		for i, host := range transcript.Hosts {
			status.Hosts[i] = HostStatus{Host: host.Name, Skipped: map[string]int{}}
			byHost[host.Name] = &status.Hosts[i]
		}
		for _, s := range v.sessions {
			if host := byHost[s.Host]; host != nil {
				host.count(s, v.shows(s))
			}
		}
		for _, t := range v.bySource {
			if t.state == ignored {
				status.Ignored++
			}
		}
		return countSkipped(v.tx, byHost)
	})
	status.Waiting, status.Problems = gaps.Waiting, gaps.Problems
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(a.Path() + suffix); err == nil {
			status.Bytes += info.Size()
		}
	}
	return status, err
}

func (h *HostStatus) count(s *session, shown bool) {
	if !shown {
		h.Hidden++
		return
	}
	h.Sessions++
	h.Messages += s.pieces
	if s.Archived {
		h.Archived++
	}
}

func countSkipped(tx *sql.Tx, byHost map[string]*HostStatus) error {
	var name, skipped string
	return transcript.EachRow(tx, `SELECT host, skipped FROM reads JOIN threads ON number = thread WHERE skipped <> 'null'`, nil, []any{&name, &skipped}, func() {
		for reason, count := range gjson.Parse(skipped).ForEach {
			if host := byHost[name]; host != nil {
				host.Skipped[reason.Str] += int(count.Int())
			}
		}
	})
}
