package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/text"
	"smol/sessions"
)

// selectionFlags are the flags by which forget and restore choose sessions.
type selectionFlags struct{ folder, before string }

func (f *selectionFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.folder, "project", "", "the sessions in this `folder`, below it and in its worktrees")
	cmd.Flags().StringVar(&f.before, "before", "", "the sessions that ended before this `date` or age")
}

func (r *sessionsRun) selection(args []string, f selectionFlags) (which sessions.Selection, err error) {
	which.Session = strings.TrimSpace(strings.Join(args, ""))
	// An unset shell variable must not widen what is erased.
	if len(args) > 0 && which.Session == "" || r.Flags().Changed("project") && f.folder == "" ||
		r.Flags().Changed("before") && strings.TrimSpace(f.before) == "" {
		return which, errors.New("an id, --project or --before is empty")
	}
	if f.folder != "" {
		which.Project = r.env.Expand(f.folder)
	}
	which.Before, _, err = sessions.ParseTime(f.before, r.env.Now())
	if err != nil {
		return which, fmt.Errorf("--before: %w", err)
	}
	return which, nil
}

func (r *sessionsRun) forgetCommand() *cobra.Command {
	var flags selectionFlags
	var dryRun, hidden bool
	cmd := &cobra.Command{
		Use: "forget [ID]", Short: "Erase a session, a project's sessions or all before a date, for good", Args: cobra.MaximumNArgs(1),
		Long: "Erase sessions from the archive, and never take them in again. This cannot be undone. " +
			"The hosts' own transcripts are left alone, and so is the project's memory. " +
			"Another clone of a project is another folder: smol sessions projects lists them.",
		Example: `  smol sessions forget 464749cf
  smol sessions forget --project ~/clients/acme
  smol sessions forget --before 2026-01-01 --dry-run
  smol sessions forget --hidden`,
		RunE: r.with(func(args []string) error {
			which, err := r.selection(args, flags)
			if err != nil {
				return fmt.Errorf("%w; nothing was forgotten", err)
			}
			which.Hidden = hidden
			forgotten, err := r.archive.Forget(r.Context(), which, dryRun)
			if err != nil {
				return err
			}
			if which.Project != "" {
				defer r.PrintErr(text.Printable(wordUnerased(r.env)))
			}
			return r.print(forgotten, func(out *strings.Builder) {
				if !dryRun {
					fmt.Fprintf(out, "Forgot %s.\n", text.Count(len(forgotten), "session"))
					return
				}
				for _, s := range forgotten {
					fmt.Fprintln(out, r.sessionHead(s, ""))
				}
				fmt.Fprintf(out, "Would forget %s.\n", text.Count(len(forgotten), "session"))
			})
		}),
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&hidden, "hidden", false, "the sessions that you deleted in their hosts")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list them")
	return cmd
}

// wordUnerased tells whoever erases a project's sessions what else there is of that project.
func wordUnerased(env config.Env) string {
	data := func(parts ...string) string { return env.Tilde(env.Data(parts...)) }
	return "forget does not erase:\n" +
		"  the hosts' own transcripts, among them smol-agent's in " + data("agent", "sessions") + "\n" +
		"  sessions in another clone (smol sessions projects lists the folders)\n" +
		"  the project's memory, in " + data("memories", "projects") + ", and its own .smol folder\n" +
		"  its changes in " + data("history") + ", and its code map in " + data("cache", "codemap") + "\n" +
		"  its path, in " + data("projects.json") + "\n" +
		"Its future sessions are archived unless excludeProjects in " + data("config.json") + " names it.\n"
}

func (r *sessionsRun) hiddenCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hidden", Short: "List the sessions that you deleted in their hosts, which no search finds", Args: cobra.NoArgs,
		Example: "  smol sessions hidden",
		RunE: r.with(func([]string) error {
			hidden, err := r.archive.Hidden(r.Context())
			if err != nil {
				return err
			}
			return r.print(hidden, func(out *strings.Builder) {
				if len(hidden) == 0 {
					fmt.Fprintln(out, "No deleted session is hidden. Excluded ones are not listed here.")
					return
				}
				for _, s := range hidden {
					fmt.Fprintln(out, r.sessionHead(s.Session, ""))
				}
				fmt.Fprintln(out, "\nBring one back with smol sessions restore ID, or erase it with smol sessions forget ID.")
			})
		}),
	}
}

func (r *sessionsRun) restoreCommand() *cobra.Command {
	var flags selectionFlags
	var all bool
	cmd := &cobra.Command{
		Use: "restore [ID]", Short: "Bring hidden sessions back into searches", Args: cobra.MaximumNArgs(1),
		Long:    "Bring hidden sessions back into smol's searches. Their hosts do not get them back.",
		Example: "  smol sessions restore 464749cf\n  smol sessions restore --all",
		RunE: r.with(func(args []string) error {
			which, err := r.selection(args, flags)
			if err == nil && which == (sessions.Selection{}) && !all {
				err = errors.New("name a session from smol sessions hidden, or pass --all")
			}
			if err != nil {
				return fmt.Errorf("%w; nothing was restored", err)
			}
			restored, err := r.archive.Restore(r.Context(), which)
			if err != nil {
				return err
			}
			return r.print(restored, func(out *strings.Builder) {
				fmt.Fprintf(out, "Restored %s.\n", text.Count(len(restored), "session"))
			})
		}),
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "every hidden session")
	return cmd
}
