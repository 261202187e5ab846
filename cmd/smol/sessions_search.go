package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/project"
	"smol/internal/text"
	"smol/sessions"
)

// sessionFilters are the flags that search and list share.
type sessionFilters struct {
	query                       sessions.Query
	since, until, scope, folder string
}

func addSessionFilters(cmd *cobra.Command, limit int) *sessionFilters {
	f := &sessionFilters{query: sessions.Query{Anonymous: true}}
	flags := cmd.Flags()
	flags.IntVarP(&f.query.Limit, "limit", "n", limit, "the most results to show")
	flags.IntVar(&f.query.Offset, "offset", 0, "skip this many results")
	flags.StringVar(&f.query.Sort, "sort", "", strings.Join(sessions.Sorts, ", "))
	flags.StringVar(&f.query.Host, "host", "", "only this host, such as opencode or claude")
	flags.StringVar(&f.since, "since", "", "a date, or an age such as 7d")
	flags.StringVar(&f.until, "until", "", "a date, or an age such as 7d")
	flags.StringVar(&f.scope, "scope", "", "all, or project (default: all, or project with --project)")
	flags.StringSliceVar(&f.query.Roles, "role", nil, "some of user,assistant,tool,edit; or command, for each command once")
	flags.StringVar(&f.query.Session, "session", "", "only the session with this `id`")
	projectFlag(cmd, &f.folder)
	return f
}

func (r *sessionsRun) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "search QUERY...", Short: "Find what past sessions say about a question, an error, words or a path", Args: cobra.MinimumNArgs(1),
		Example: `  smol sessions search why did the migration fail --since 2w
  smol sessions search '"connection refused" NOT redis' --host codex
  smol sessions search integration tests --role command`,
	}
	filters := addSessionFilters(cmd, 5)
	cmd.Flags().BoolVar(&filters.query.Explain, "explain", false, "show the features behind each score")
	cmd.RunE = r.with(func(args []string) error { return r.search(filters, strings.Join(args, " ")) })
	return cmd
}

func (r *sessionsRun) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the latest sessions of all projects, or with --role their messages", Args: cobra.NoArgs,
		Example: `  smol sessions list --scope project
  smol sessions list --role command`,
	}
	filters := addSessionFilters(cmd, 20)
	cmd.RunE = r.with(func([]string) error { return r.search(filters, "") })
	return cmd
}

// queryOf makes a query of the flags.
func (r *sessionsRun) queryOf(f *sessionFilters) (sessions.Query, error) {
	q := f.query
	if f.scope != "" && f.scope != "all" && f.scope != "project" {
		return q, fmt.Errorf("--scope must be all or project, not %q", f.scope)
	}
	q.OnlyProject = f.scope == "project" || f.scope == "" && f.folder != ""
	q.PreferProject = f.scope == ""
	if p, err := project.NewFinder(r.env, f.folder).Resolve(""); err == nil {
		q.Root = p.Root
	} else if f.folder != "" {
		q.Root = r.env.Expand(f.folder) // The folder may be gone while its sessions are still archived.
	} else if q.OnlyProject {
		return q, err
	}
	err := q.SetPeriod(f.since, f.until, r.env.Now())
	return q, err
}

func (r *sessionsRun) search(filters *sessionFilters, words string) error {
	q, err := r.queryOf(filters)
	if err != nil {
		return err
	}
	if q.Limit < 1 {
		return fmt.Errorf("--limit must be at least 1, not %d", q.Limit)
	}
	q.Text = words
	r.catchUp()
	if slices.Contains(q.Roles, "command") {
		return r.commands(q)
	}
	result, err := r.archive.Search(r.Context(), q)
	if err != nil {
		return err
	}
	r.warn(result.Gaps.Problems)
	for _, change := range result.Changes() {
		r.PrintErrln(change)
	}
	switch {
	case len(result.Hits) == 0 && result.UpperBound:
		r.PrintErrln("Nothing found in the likeliest messages, and the rest were not read. Add a rarer word, or drop the quotes.")
	case len(result.Hits) == 0 && result.Total > 0:
		r.PrintErrf("Nothing at offset %d: the total is %d.\n", q.Offset, result.Total)
	case len(result.Hits) == 0 && q.OnlyProject && r.archive.Excludes(q.Root):
		r.PrintErrf("This project's sessions are %s.\n", wordExcluded(r.env))
	case len(result.Hits) == 0:
		r.PrintErrln("No sessions found.")
	case result.Absent:
		r.PrintErrln(result.Denial(), "These only come nearest.")
	}
	return r.print(result.Hits, func(out *strings.Builder) {
		r.wordHits(out, q, result)
		if !result.Absent { // After a "no", a count of near misses would read as a count of answers.
			r.wordRest(out, q.Offset+len(result.Hits), result.Total, result.UpperBound)
		}
	})
}

func (r *sessionsRun) commands(q sessions.Query) error {
	list, err := r.archive.Commands(r.Context(), q)
	if err != nil {
		return err
	}
	r.warn(list.Gaps.Problems)
	switch {
	case list.Total == 0 && list.OnlyProject:
		r.PrintErrln("No such command was run in this project. --scope all looks in the others.")
	case list.Total == 0:
		r.PrintErrln("No such command was run.")
	case len(list.Commands) == 0:
		r.PrintErrf("Nothing at offset %d: the total is %d.\n", q.Offset, list.Total)
	}
	return r.print(append([]sessions.Command{}, list.Commands...), func(out *strings.Builder) {
		for i, c := range list.Commands {
			record := fmt.Sprintf("%s (%s #%d)", c.Record(), c.Session, c.MessageID)
			fmt.Fprintf(out, "%d. %s\n   %s\n", q.Offset+i+1, r.paint(bold, text.Clip(c.Line, 400)), r.paint(dim, record))
		}
		r.wordRest(out, q.Offset+len(list.Commands), list.Total, false)
	})
}

// wordRest says how many results there are in all, if more follow those shown.
func (r *sessionsRun) wordRest(out *strings.Builder, shown, total int, upperBound bool) {
	if shown >= total {
		return
	}
	rest := fmt.Sprintf("%d in all; --offset %d shows the next.", total, shown)
	if upperBound {
		rest = "At most " + rest
	}
	fmt.Fprintln(out, r.paint(dim, rest))
}
