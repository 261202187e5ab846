package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	hosts "smol/install"
	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/secrets"
	"smol/internal/text"
)

// changeOptions are what install and uninstall share.
type changeOptions struct {
	folder string
	dryRun bool
}

func (o *changeOptions) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.folder, "project", "", "change the settings of the project in this `folder`, not the user's")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "show the changes as a diff, and make none")
}

// resolve returns the hosts that names mean: all of them if there are none.
func (o changeOptions) resolve(env config.Env, names []string) (setup hosts.Setup, chosen []hosts.Host, err error) {
	self, err := os.Executable()
	if err != nil {
		return setup, nil, err
	}
	setup.Env = env
	setup.Program, _ = hosts.Lasting(env, self)
	if o.folder != "" {
		p, err := project.NewFinder(env, o.folder).Resolve("")
		if err != nil {
			return setup, nil, err
		}
		setup.Root = p.Root
	}
	for _, name := range names {
		host, err := hosts.Named(name)
		if err != nil {
			return setup, nil, err
		}
		chosen = append(chosen, host)
	}
	if len(names) == 0 {
		chosen = slices.Clone(hosts.All)
	}
	return setup, chosen, nil
}

// change plans and applies a change to each host. One that fails does not stop
// the others. done and idle word the two outcomes; a host is not listed as idle if that is empty.
func (o changeOptions) change(cmd *cobra.Command, setup hosts.Setup, chosen []hosts.Host,
	planner func(hosts.Host, hosts.Setup) (hosts.Plan, error), done, idle string,
) (changed bool, failed error) {
	paint, out := painter(setup.Env, cmd), cmd.OutOrStdout()
	for _, host := range chosen {
		title := paint(bold, host.Title+":")
		plan, err := planner(host, setup)
		if err != nil {
			cmd.PrintErrf("%s was left alone: %s\n", host.Title, text.Printable(err.Error()))
			failed = errReported
			continue
		}
		switch {
		case len(plan.Changes) == 0 && idle == "" && len(plan.Notes) == 0:
		case len(plan.Changes) == 0:
			fmt.Fprintln(out, title, cmp.Or(idle, "unchanged"))
		case o.dryRun:
			fmt.Fprintln(out, title, "would be", done)
			for _, c := range plan.Changes {
				fmt.Fprint(out, changeDiff(setup.Env, c, paint))
			}
		default:
			if err := plan.Apply(cmd.Context()); err != nil {
				cmd.PrintErrf("%s is only partly %s: %s. Correct that and run this again.\n", host.Title, done, text.Printable(err.Error()))
				failed = errReported
				continue
			}
			changed = true
			fmt.Fprintf(out, "%s %s\n%s", title, paint(green, done), paint(dim, listChanges(setup.Env, plan.Changes)))
		}
		for _, note := range plan.Notes {
			fmt.Fprintln(out, " ", paint(yellow, "note:"), text.Printable(note))
		}
	}
	return changed, failed
}

// listChanges names the files, with those of the workflow gathered by folder.
func listChanges(env config.Env, changes []hosts.Change) string {
	var lines []string
	count, example := map[string]int{}, map[string]string{}
	for _, c := range changes {
		line := c.Path
		if i := strings.LastIndex(line, string(filepath.Separator)+"smol-"); i >= 0 && strings.Count(line[i:], string(filepath.Separator)) <= 2 {
			line = line[:i+1] + "smol-*"
		}
		if count[line]++; count[line] == 1 {
			lines, example[line] = append(lines, line), c.Path
		}
	}
	var list strings.Builder
	for _, line := range lines {
		if count[line] == 1 {
			line = example[line]
		}
		fmt.Fprintln(&list, " ", env.Tilde(line))
	}
	return list.String()
}

// changeDiff hides keys, which the lines around ours may hold.
func changeDiff(env config.Env, c hosts.Change, paint func(style, string) string) string {
	label := func(content []byte) string {
		if content == nil {
			return os.DevNull
		}
		return env.Tilde(c.Path)
	}
	var out strings.Builder
	for line := range strings.Lines(udiff.Unified(label(c.Old), label(c.New), secrets.Redact(string(c.Old)), secrets.Redact(string(c.New)))) {
		colour := map[byte]style{'+': green, '-': red}[line[0]]
		if colour == "" {
			colour = dim
		}
		out.WriteString(paint(colour, text.Printable(strings.TrimRight(line, "\r\n"))) + "\n")
	}
	return out.String()
}
