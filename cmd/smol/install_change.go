package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"smol/install"
	"smol/internal/config"
	"smol/internal/keys"
	"smol/internal/project"
	"smol/internal/text"
)

// An operation is installing or uninstalling, with the words for its two outcomes.
type operation struct {
	plan      func(install.Host, install.Setup) (install.Plan, error)
	done      string
	unchanged string // if empty, a host with nothing to do is not listed
}

// changeOptions are the flags that install and uninstall share.
type changeOptions struct {
	folder string
	dryRun bool
}

func (o *changeOptions) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.folder, "project", "", "change the settings of the project in this `folder`, not the user's")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "show a summary and the changes as a diff, and make none")
}

// newSetup is for the project in folder, or for the user if that is empty.
func newSetup(env config.Env, folder string) (install.Setup, error) {
	self, err := os.Executable()
	if err != nil {
		return install.Setup{}, err
	}
	setup := install.Setup{Env: env}
	setup.Program, _ = install.StablePath(env, self)
	if folder == "" {
		return setup, nil
	}
	p, err := project.NewFinder(env, folder).Resolve("")
	setup.Root = p.Root
	return setup, err
}

func (o changeOptions) resolve(env config.Env, names []string) (setup install.Setup, hosts []install.Host, err error) {
	for _, name := range names {
		host, err := install.Named(name)
		if err != nil {
			return setup, nil, err
		}
		hosts = append(hosts, host)
	}
	setup, err = newSetup(env, o.folder)
	return setup, hosts, err
}

// run plans and applies op for each host. One that fails does not stop the others.
func (o changeOptions) run(cmd *cobra.Command, op operation, setup install.Setup, hosts []install.Host) (changed bool, failed error) {
	paint, out := painter(setup.Env, cmd), cmd.OutOrStdout()
	var details strings.Builder // of a dry run, which opens with one line for each host
	for _, host := range hosts {
		title := paint(bold, host.Title+":")
		plan, err := op.plan(host, setup)
		if err != nil {
			cmd.PrintErrf("%s was left alone: %s\n", host.Title, text.Printable(err.Error()))
			failed = errReported
			continue
		}
		notes := listNotes(paint, plan.Notes)
		switch {
		case len(plan.Changes) == 0 && op.unchanged == "" && notes == "":
		case len(plan.Changes) == 0:
			fmt.Fprintf(out, "%s %s\n%s", title, cmp.Or(op.unchanged, "unchanged"), notes)
		case o.dryRun:
			fmt.Fprintf(out, "%s would be %s, changing %s\n", title, op.done, text.Count(len(plan.Changes), "file"))
			fmt.Fprintf(&details, "\n%s\n%s%s", title, notes, paintDiff(paint, redactedDiff(setup.Env, plan.Changes)))
		default:
			if err := plan.Apply(cmd.Context()); err != nil {
				cmd.PrintErrf("%s is only partly %s: %s. Correct that and run this again.\n", host.Title, op.done, text.Printable(err.Error()))
				failed = errReported
				continue
			}
			changed = true
			fmt.Fprintf(out, "%s %s\n%s%s", title, paint(green, op.done), paint(dim, listChanges(setup.Env, plan.Changes)), notes)
		}
	}
	if details.Len() > 0 {
		fmt.Fprint(out, "Nothing was written. The changes follow.\n", details.String())
	}
	return changed, failed
}

func listNotes(paint func(style, string) string, notes []string) (list string) {
	for _, note := range notes {
		list += "  " + paint(yellow, "note:") + " " + text.Printable(note) + "\n"
	}
	return list
}

// workflowFile matches the end of the path of a command, a role or a skill.
var workflowFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`smol-\w+(\.\w+|[/\\]SKILL\.md)$`) })

// listChanges names the files. Several of the workflow's in one folder share a line.
func listChanges(env config.Env, changes []install.Change) string {
	var patterns []string
	paths := map[string][]string{}
	for _, c := range changes {
		pattern := workflowFile().ReplaceAllString(c.Path, "smol-*")
		if paths[pattern] == nil {
			patterns = append(patterns, pattern)
		}
		paths[pattern] = append(paths[pattern], c.Path)
	}
	var list strings.Builder
	for _, line := range patterns {
		if len(paths[line]) == 1 {
			line = paths[line][0]
		}
		fmt.Fprintln(&list, " ", env.Tilde(line))
	}
	return list.String()
}

// redactedDiff hides keys, which the lines around smol's may hold.
func redactedDiff(env config.Env, changes []install.Change) (lines []string) {
	redactor := keys.Redactor(env)
	label := func(path string, content []byte) string {
		if content == nil {
			return os.DevNull
		}
		return env.Tilde(path)
	}
	for _, c := range changes {
		diff := udiff.Unified(label(c.Path, c.Old), label(c.Path, c.New), redactor.Redact(string(c.Old)), redactor.Redact(string(c.New)))
		for line := range strings.Lines(diff) {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines
}
