package main

import (
	"errors"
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
	return &cobra.Command{
		Use: "index", Short: "Take in what is new now; every search does so too", Args: cobra.NoArgs, Example: "  smol sessions index",
		RunE: r.with(func([]string) error {
			report, err := r.catchUp()
			if err != nil {
				return err
			}
			r.warn(report.Problems)
			return r.print(report, func(out *strings.Builder) {
				fmt.Fprintf(out, "Read %d of %s.\n", report.Read, text.Count(report.Total, "transcript"))
			})
		}),
	}
}

func (r *sessionsRun) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Count what the archive holds of each host, and what was skipped", Args: cobra.NoArgs, Example: "  smol sessions status",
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
	for _, problem := range status.Problems {
		notes = append(notes, "Not indexed: "+problem)
	}
	if notes != nil {
		fmt.Fprintf(out, "\n%s\n", text.Printable(strings.Join(notes, "\n")))
	}
}

func (r *sessionsRun) forgetCommand() *cobra.Command {
	var folder, before string
	var dryRun bool
	cmd := &cobra.Command{
		Use: "forget [ID]", Short: "Erase a session, a project's sessions or all before a date, for good", Args: cobra.MaximumNArgs(1),
		Long: "Erase sessions from the archive, and never take them in again. This cannot be undone. The hosts' own transcripts are left alone.",
		Example: `  smol sessions forget 464749cf
  smol sessions forget --project ~/clients/acme
  smol sessions forget --before 2026-01-01 --dry-run`,
		RunE: r.with(func(args []string) (err error) {
			which := sessions.Selection{Session: strings.TrimSpace(strings.Join(args, ""))}
			// An unset shell variable must not widen what is erased.
			if len(args) > 0 && which.Session == "" || r.Flags().Changed("project") && folder == "" ||
				r.Flags().Changed("before") && strings.TrimSpace(before) == "" {
				return errors.New("an id, --project or --before is empty; nothing was forgotten. Give it a value or leave it out")
			}
			if folder != "" {
				which.Project = r.env.Expand(folder)
			}
			if which.Before, _, err = sessions.ParseTime(before, r.env.Now()); err != nil {
				return fmt.Errorf("--before: %w; nothing was forgotten", err)
			}
			forgotten, err := r.archive.Forget(r.Context(), which, dryRun)
			if err != nil {
				return err
			}
			return r.print(append([]sessions.Session{}, forgotten...), func(out *strings.Builder) {
				if !dryRun {
					fmt.Fprintf(out, "Forgot %s.\n", text.Count(len(forgotten), "session"))
					return
				}
				for _, s := range forgotten {
					fmt.Fprintln(out, r.sessionHead(s))
				}
				fmt.Fprintf(out, "Would forget %s.\n", text.Count(len(forgotten), "session"))
			})
		}),
	}
	cmd.Flags().StringVar(&folder, "project", "", "the sessions in this `folder` and below it")
	cmd.Flags().StringVar(&before, "before", "", "the sessions that ended before this `date` or age")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list them")
	return cmd
}
