package install

import (
	"context"
	"fmt"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/text"
	"smol/mcp/workflow"
	"smol/memory"
)

// A Severity says how much a finding matters.
type Severity int

// The severities.
const (
	Fine  Severity = iota
	Note           // it deserves a look
	Fault          // something is broken
)

// A Finding is one line of the doctor's report. A note or a fault says what to do, which is never to touch a host's data.
type Finding struct {
	Section  string
	Severity Severity
	Text     string
}

// A doctor reports on the set-up, one section after another.
type doctor struct {
	setup   Setup
	env     config.Env
	section string
	report  func(Finding)
	// hookFiles has, by host name, the file of the user's that holds smol's hook.
	hookFiles map[string]string
}

// Diagnose checks paths, keys, every host and the session archive, and calls report with each finding.
// folder names the project; if it is empty, the project is found from the working folder.
func Diagnose(ctx context.Context, setup Setup, folder string, report func(Finding)) {
	d := &doctor{setup: setup, env: setup.Env, report: report, hookFiles: map[string]string{}}
	p := d.checkPaths(ctx, folder)
	if folder != "" && p.Root != "" {
		d.env.Dir = p.Root
	}
	d.checkKeys()
	d.checkHosts(ctx, p.Root)
	d.checkSessions(ctx)
}

func (d *doctor) add(severity Severity, format string, args ...any) {
	d.report(Finding{d.section, severity, fmt.Sprintf(format, args...)})
}

func (d *doctor) checkPaths(ctx context.Context, folder string) project.Project {
	d.section = "smol " + config.Version
	d.add(Fine, "data: %s", d.env.Tilde(d.env.Data()))
	p, err := project.NewFinder(d.env, folder).Resolve("")
	if err != nil {
		d.add(Note, "%v", err)
	} else {
		d.add(Fine, "project: %s", d.env.Tilde(p.Root))
	}
	store := memory.Open(d.env, p)
	for _, target := range store.Targets() {
		if file, err := store.Read(ctx, target); err != nil {
			d.add(Fault, "%s: %v", target, err)
		} else {
			d.add(Fine, "%s: %s, %s", target, d.env.Tilde(file.Path), text.Count(len(file.Entries), "entry"))
		}
	}
	d.checkNotes(ctx, p)
	if _, err := workflow.ProjectRoles(p.Root); err != nil {
		d.add(Fault, "%v", err)
	}
	return p
}

func (d *doctor) checkKeys() {
	d.section = "Keys"
	hasService := false
	for _, k := range config.SearchKeys {
		if key, err := k.Lookup(d.env, k.Name); err != nil {
			d.add(Fault, "%s: %v", k.Name, err)
		} else if key.Value != "" {
			hasService = hasService || k.IsService
			d.add(Fine, "%s: from %s", k.Name, d.env.Tilde(key.Source))
		}
	}
	if !hasService {
		d.add(Note, "web_search has no service: put BRAVE_API_KEY=... or SEARXNG_URL=... in %s", d.env.Tilde(d.env.Data(".env")))
	}
}
