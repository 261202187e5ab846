package install

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"smol/install/hook"
	"smol/internal/host"
	"smol/internal/text"
	"smol/sessions"
	"smol/sessions/transcript"
)

const (
	// hookLead is how long before it stores a session's first message a host may run the hook.
	hookLead = 10 * time.Second
	// lately is how recent a write to a store must be to deserve a note.
	lately = 7 * 24 * time.Hour
	// idleWrites is how long after its last message a host may still write to its store.
	idleWrites = 24 * time.Hour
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
	for _, h := range status.Hosts {
		if h.Sessions > 0 {
			counts = append(counts, fmt.Sprintf("%s %d", h.Host, h.Sessions))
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
		d.add(Fault, "could not read %s. The other sessions are searched", problem)
	}
	for _, entry := range status.UnusedExclusions {
		d.add(Note, "%q in excludeProjects matches no folder and no session: check its spelling", entry)
	}
	for _, h := range status.Hosts {
		d.checkHookRan(h)
		hasProblem := slices.ContainsFunc(status.Problems, func(p sessions.Problem) bool { return p.Host == h.Host })
		if status.Waiting == 0 && !hasProblem {
			d.checkStoreYields(h)
		}
	}
}

// checkHookRan notices a host that has begun a session without calling the hook, as when it refuses a plugin.
func (d *doctor) checkHookRan(status sessions.HostStatus) {
	hookFile := d.hookFiles[status.Host]
	if hookFile == "" {
		return
	}
	// A session from before the install, or before an upgrade of smol, proves nothing.
	lastRun := hook.LastRun(d.env, status.Host)
	since := latest(lastRun.Add(hookLead), modified(hookFile), modified(d.setup.Program))
	if !status.Started.After(since) {
		return
	}
	severity := Note
	if hook.Protocols[status.Host].BringsSnapshot {
		severity = Fault
	}
	d.add(severity, "%s began a session on %s, but smol's hook in %s has not run since. Restart the host, and check that it allows hooks "+
		"and plugins. Memory still arrives from the server", host.Named(status.Host).Title, minute(status.Started), d.env.Tilde(hookFile))
}

// checkStoreYields notices a host that writes its sessions in a form that smol does not know.
func (d *doctor) checkStoreYields(status sessions.HostStatus) {
	written := latest(status.Written, d.databaseWritten(status.Host))
	if d.env.Now().Sub(written) > lately || written.Sub(status.Latest) < idleWrites {
		return
	}
	outcome := "it yielded no session"
	if !status.Latest.IsZero() {
		outcome += " later than " + minute(status.Latest)
	}
	d.add(Note, "%s wrote to its store on %s, but %s. If you have talked to it since, its format may have changed: upgrade smol",
		host.Named(status.Host).Title, minute(written), outcome)
}

// databaseWritten is when a store that is one file last changed. Sessions in a table
// that smol does not know are not listed, and so are missing from the archive's own figure.
func (d *doctor) databaseWritten(hostName string) (written time.Time) {
	reader, err := transcript.FindHost(hostName)
	// The hosts without a tested version are mostly editors, whose databases change all day, with or without a chat.
	if h, _ := Named(hostName); err != nil || h.tested == "" {
		return written
	}
	for _, store := range reader.Stores(d.env) {
		written = latest(written, modified(store.Path), modified(store.Path+"-wal"))
	}
	return written
}

// modified is the zero time unless path is a file with something in it.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() || info.Size() == 0 {
		return time.Time{}
	}
	return info.ModTime()
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func minute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }
