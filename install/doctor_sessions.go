package install

import (
	"context"
	"fmt"
	"strings"

	"smol/internal/text"
	"smol/sessions"
)

func (d *doctor) checkSessions(ctx context.Context) {
	d.section = "Sessions"
	archive := sessions.New(d.env)
	defer archive.Close()
	status, err := archive.Status(ctx)
	if err != nil {
		d.add(Fault, "%v", err)
		return
	}
	var counts []string
	for _, host := range status.Hosts {
		if host.Sessions > 0 {
			counts = append(counts, fmt.Sprintf("%s %d", host.Host, host.Sessions))
		}
	}
	if counts == nil {
		counts = []string{"no sessions yet"}
	}
	d.add(Fine, "%s: %s", d.env.Tilde(status.Path), strings.Join(counts, ", "))
	if status.Waiting > 0 {
		d.add(Note, "%s not yet read: run smol sessions index", text.Count(status.Waiting, "transcript"))
	}
	for _, problem := range status.Problems {
		d.add(Fault, "could not read %s. The other sessions are searched. If its host is newer than smol, upgrade smol", problem)
	}
}
