package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/text"
	"smol/sessions"
	"smol/sessions/transcript"
)

// A sessionsRun is one run of a subcommand of smol sessions.
type sessionsRun struct {
	*cobra.Command
	env     config.Env
	archive *sessions.Archive
	json    bool
	paint   func(style, string) string
}

func sessionsCommand(env config.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "Search and manage the archive of every agent's past sessions",
		Example: `  smol sessions search connection refused
  smol sessions show 464749cf`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	r := &sessionsRun{env: env}
	cmd.PersistentFlags().BoolVar(&r.json, "json", false, "print JSON, for scripts")
	cmd.AddCommand(
		r.finding(&cobra.Command{
			Use: "search QUERY...", Short: "Find the sessions that match words, a question, an error or a path", Args: cobra.MinimumNArgs(1),
			Example: `  smol sessions search why did the migration fail --since 2w
  smol sessions search '"connection refused" NOT redis' --host codex`,
		}, 5),
		r.finding(&cobra.Command{Use: "list", Short: "List the latest sessions", Args: cobra.NoArgs, Example: "  smol sessions list --scope project"}, 20),
		r.showCommand(), r.indexCommand(), r.statusCommand(), r.hiddenCommand(), r.restoreCommand(), r.forgetCommand(),
	)
	return cmd
}

// with makes run a command's body, with the archive open.
func (r *sessionsRun) with(run func(args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		r.Command, r.archive, r.paint = cmd, sessions.New(r.env), painter(r.env, cmd)
		return errors.Join(run(args), r.archive.Close())
	}
}

// catchUp indexes to the end: a person would rather watch a bar than get half an answer.
func (r *sessionsRun) catchUp() (sessions.Report, error) {
	report, finish := progress(r.Command, "Indexing")
	defer finish()
	return r.archive.Index(r.Context(), report)
}

func (r *sessionsRun) warn(problems []string) {
	for _, problem := range problems {
		r.PrintErrln("Not indexed:", text.Printable(problem))
	}
}

// print writes data as JSON if that was asked for, and else what word makes of it.
func (r *sessionsRun) print(data any, word func(out *strings.Builder)) error {
	if r.json {
		return sayJSON(r.Command, data)
	}
	var out strings.Builder
	word(&out)
	_, err := fmt.Fprint(r.OutOrStdout(), out.String())
	return err
}

// finding completes search or list, which share their filters.
func (r *sessionsRun) finding(cmd *cobra.Command, limit int) *cobra.Command {
	q := sessions.Query{Anonymous: true}
	var since, until, scope, folder string
	flags := cmd.Flags()
	flags.IntVarP(&q.Limit, "limit", "n", limit, "the most sessions to show")
	flags.StringVar(&q.Sort, "sort", "", strings.Join(sessions.Sorts, ", "))
	flags.StringVar(&q.Host, "host", "", "only this host: "+strings.Join(transcript.HostNames(), ", "))
	flags.StringVar(&since, "since", "", "a date, or an age such as 7d")
	flags.StringVar(&until, "until", "", "a date, or an age such as 7d")
	flags.StringVar(&scope, "scope", "", "all, or project (default: all, or project with --project)")
	projectFlag(cmd, &folder)
	if cmd.Name() == "search" {
		flags.StringSliceVar(&q.Roles, "role", nil, "some of "+strings.Join(sessions.Roles, ","))
		flags.BoolVar(&q.Explain, "explain", false, "show the features behind each score")
		flags.StringVar(&q.Session, "session", "", "search inside the session with this `id`")
	}
	cmd.RunE = r.with(func(args []string) error {
		if scope != "" && scope != "all" && scope != "project" {
			return fmt.Errorf("--scope must be all or project, not %q", scope)
		}
		q.Text, q.OnlyProject = strings.Join(args, " "), scope == "project" || scope == "" && folder != ""
		if err := q.SetPeriod(since, until, r.env.Now()); err != nil {
			return err
		}
		if p, err := project.NewFinder(r.env, folder).Resolve(""); err == nil {
			q.Root, q.GitDir = p.Root, p.CommonDir()
		} else if folder != "" {
			q.Root = r.env.Expand(folder) // Its sessions outlive a project's folder.
		} else if q.OnlyProject {
			return err
		}
		_, _ = r.catchUp() // Search meets any error again, and still answers on a full disk.
		result, err := r.archive.Search(r.Context(), q)
		if err != nil {
			return err
		}
		r.warn(result.Gaps.Problems)
		if len(result.Hits) == 0 {
			r.PrintErrln("No sessions found.")
		} else if result.Loose {
			r.PrintErrln("Nothing matches exactly as typed; these have some of the words.")
		}
		return r.print(result.Hits, func(out *strings.Builder) { r.wordHits(out, result.Hits, q.Text != "") })
	})
	return cmd
}

func (r *sessionsRun) showCommand() *cobra.Command {
	var around, window int
	cmd := &cobra.Command{
		Use: "show ID", Short: "Print a session as a transcript", Args: cobra.ExactArgs(1),
		Example: `  smol sessions show 464749cf | less
  smol sessions show 464749cf --around 42`,
		RunE: r.with(func(args []string) error {
			_, _ = r.catchUp() // As for a search.
			var excerpt sessions.Excerpt
			var err error
			if around > 0 {
				excerpt, err = r.archive.Around(r.Context(), args[0], around, max(window, 0))
			} else {
				excerpt, err = r.archive.Whole(r.Context(), args[0])
			}
			if err != nil {
				return err
			}
			r.warn(excerpt.Gaps.Problems)
			return r.print(excerpt, func(out *strings.Builder) { r.wordTranscript(out, excerpt) })
		}),
	}
	cmd.Flags().IntVar(&around, "around", 0, "show only the messages near this `number`")
	cmd.Flags().IntVar(&window, "window", 5, "with --around, how many on each side")
	return cmd
}
