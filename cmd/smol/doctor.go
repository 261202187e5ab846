package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/text"
	"smol/mcp/workflow"
	"smol/memory"
	"smol/sessions"
)

func doctorCommand(env config.Env) *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the set-up of every host, and say how to fix what is wrong",
		Long:    "Start the server as each host would, and report on paths, keys and sessions. The exit status is 1 if something is broken.",
		Example: "  smol doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, _, err := changeOptions{}.resolve(env, nil)
			if err != nil {
				return err
			}
			d := &doctor{env: env, out: cmd.OutOrStdout(), paint: painter(env, cmd)}
			p := d.checkPaths(cmd.Context(), folder)
			if folder != "" && p.Root != "" {
				d.env.Dir, setup.Env.Dir = p.Root, p.Root
			}
			d.checkKeys()
			d.checkHosts(cmd.Context(), setup, p.Root)
			d.checkSessions(cmd.Context())
			if d.faults > 0 {
				return fmt.Errorf("found %s", text.Count(d.faults, "fault"))
			}
			return nil
		},
	}
	projectFlag(cmd, &folder)
	return cmd
}

// doctor prints findings: what is fine, what deserves a look, and faults.
type doctor struct {
	env    config.Env
	out    io.Writer
	paint  func(style, string) string
	faults int
}

func (d *doctor) section(title string) { fmt.Fprintln(d.out, d.paint(bold, title)) }

func (d *doctor) line(s style, mark, format string, args []any) {
	fmt.Fprintln(d.out, " ", d.paint(s, mark), text.Printable(fmt.Sprintf(format, args...)))
}

func (d *doctor) fine(format string, args ...any) { d.line(green, "ok  ", format, args) }
func (d *doctor) note(format string, args ...any) { d.line(yellow, "note", format, args) }

func (d *doctor) fault(format string, args ...any) {
	d.faults++
	d.line(red, "FAIL", format, args)
}

func (d *doctor) checkPaths(ctx context.Context, folder string) project.Project {
	d.section("smol " + config.Version)
	d.fine("data: %s", d.env.Tilde(d.env.Data()))
	p, err := project.NewFinder(d.env, folder).Resolve("")
	if err != nil {
		d.note("%v", err)
	} else {
		d.fine("project: %s", d.env.Tilde(p.Root))
	}
	store := memory.Open(d.env, p)
	for _, target := range store.Targets() {
		if file, err := store.Read(ctx, target); err != nil {
			d.fault("%s: %v", target, err)
		} else {
			d.fine("%s: %s, %s", target, d.env.Tilde(file.Path), text.Count(len(file.Entries), "entry"))
		}
	}
	if _, err := workflow.ProjectRoles(p.Root); err != nil {
		d.fault("%v", err)
	}
	return p
}

// searchKeys are the settings of web_search, each with the way that it is looked up.
var searchKeys = []struct {
	name   string
	lookup func(config.Env, string) (config.Key, error)
}{{"BRAVE_API_KEY", config.Env.Key}, {"SEARXNG_URL", config.Env.UserKey}, {"SMOL_BRAVE_URL", config.Env.UserKey}}

func (d *doctor) checkKeys() {
	d.section("Keys")
	found := false
	for _, k := range searchKeys {
		if key, err := k.lookup(d.env, k.name); err != nil {
			d.fault("%s: %v", k.name, err)
		} else if key.Value != "" {
			found = found || k.name != "SMOL_BRAVE_URL"
			d.fine("%s: from %s", k.name, d.env.Tilde(key.Source))
		}
	}
	if !found {
		d.note("web_search has no service: put BRAVE_API_KEY=... or SEARXNG_URL=... in %s", d.env.Tilde(d.env.Data(".env")))
	}
}

func (d *doctor) checkSessions(ctx context.Context) {
	d.section("Sessions")
	archive := sessions.New(d.env)
	defer archive.Close()
	status, err := archive.Status(ctx)
	if err != nil {
		d.fault("%v", err)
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
	d.fine("%s: %s", d.env.Tilde(status.Path), strings.Join(counts, ", "))
	if status.Waiting > 0 {
		d.note("%s not yet read: run smol sessions index", text.Count(status.Waiting, "transcript"))
	}
	for _, problem := range status.Problems {
		d.fault("could not read %s. Make it readable or move it away; the other sessions are searched", problem)
	}
}
