package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"smol/internal/text"
	"smol/sessions"
)

func (r *sessionsRun) indexCommand() *cobra.Command {
	var rebuild bool
	cmd := &cobra.Command{
		Use: "index", Short: "Read new sessions into the archive now; every search does so too", Args: cobra.NoArgs,
		Example: "  smol sessions index\n  smol sessions index --rebuild",
		RunE: r.with(func([]string) error {
			index := r.archive.Index
			if rebuild {
				index = r.archive.Rebuild
			}
			showProgress, finish := progress(r.Command, "Indexing")
			report, err := index(r.Context(), showProgress)
			finish()
			if err != nil {
				return err
			}
			r.warn(report.Problems)
			return r.print(report, func(out *strings.Builder) {
				if rebuild {
					fmt.Fprintln(out, "Rebuilt the index from the archive's text.")
				}
				fmt.Fprintln(out, wordReport(report))
			})
		}),
	}
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "also make the index again from the archive's text")
	return cmd
}

func wordReport(report sessions.Report) string {
	if report.Read == 0 {
		return "Nothing new was read."
	}
	return fmt.Sprintf("Read %s, of %d in all.", text.Count(report.Read, "new or changed transcript"), report.Total)
}

func (r *sessionsRun) projectsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "projects", Short: "List the folders whose sessions a search can find", Args: cobra.NoArgs,
		Example: "  smol sessions projects",
		RunE: r.with(func([]string) error {
			r.catchUp()
			choices, err := r.archive.Choices(r.Context())
			if err != nil {
				return err
			}
			projects := choices.Projects
			if len(projects) == 0 {
				r.PrintErrln("No sessions found.")
			}
			slices.SortFunc(projects, func(a, b sessions.Choice) int { return strings.Compare(a.Value, b.Value) })
			return r.print(projects, func(out *strings.Builder) {
				for _, p := range projects {
					fmt.Fprintf(out, "%s  %s\n", text.OneLine(text.Printable(p.Label)), r.paint(dim, text.Count(p.Sessions, "session")))
				}
			})
		}),
	}
}

func (r *sessionsRun) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Count what the archive holds of each host, and what was skipped", Args: cobra.NoArgs,
		Example: "  smol sessions status",
		RunE: r.with(func([]string) error {
			status, err := r.archive.Status(r.Context())
			if err != nil {
				return err
			}
			return r.print(status, func(out *strings.Builder) { r.wordStatus(out, status) })
		}),
	}
}

func (r *sessionsRun) wordStatus(out *strings.Builder, status sessions.Status) {
	fmt.Fprintf(out, "%s: %.1f MB, format %d\n\n", r.paint(bold, r.env.Tilde(status.Path)), float64(status.Bytes)/1e6, status.Format)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "host\tsessions\tmessages\tonly archived\thidden")
	var notes []string
	for _, host := range status.Hosts {
		if !host.Found() {
			continue
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\n", host.Host, host.Sessions, host.Messages, host.Archived, host.Hidden)
		for _, reason := range slices.Sorted(maps.Keys(host.Skipped)) {
			notes = append(notes, fmt.Sprintf("Skipped in %s: %s (%d)", host.Host, reason, host.Skipped[reason]))
		}
	}
	_ = table.Flush() // A string takes every write.
	if status.Ignored > 0 {
		notes = append(notes, "Forgotten or excluded: "+text.Count(status.Ignored, "transcript"))
	}
	if status.Waiting > 0 {
		notes = append(notes, "Not yet indexed: "+text.Count(status.Waiting, "transcript")+"; run smol sessions index")
	}
	if status.Outdated > 0 {
		notes = append(notes, "To be read or redacted again: "+text.Count(status.Outdated, "transcript")+"; run smol sessions index")
	}
	for _, exclusion := range status.UnusedExclusions {
		notes = append(notes, "Excluded, but matches no folder and no session: "+exclusion)
	}
	for _, problem := range status.Problems {
		notes = append(notes, "Not indexed: "+problem.String())
	}
	if notes != nil {
		fmt.Fprintf(out, "\n%s\n", text.Printable(strings.Join(notes, "\n")))
	}
}
