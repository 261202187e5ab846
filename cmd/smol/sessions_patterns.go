package main

import (
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/notice"
	"smol/sessions"
	"smol/tools"
)

func (r *sessionsRun) patternsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "patterns", Short: "Show what recurs in this project: errors with their cures, your words, and commands", Args: cobra.NoArgs,
		Example: `  smol sessions patterns
  smol sessions patterns --scope all --since 30d`,
	}
	filters := &sessionFilters{query: sessions.Query{Anonymous: true}}
	flags := cmd.Flags()
	flags.StringVar(&filters.scope, "scope", "project", "project, or all")
	flags.StringVar(&filters.query.Host, "host", "", "only this host, such as opencode or claude")
	flags.StringVar(&filters.since, "since", "", "a date, or an age such as 7d")
	flags.StringVar(&filters.until, "until", "", "a date, or an age such as 7d")
	projectFlag(cmd, &filters.folder)
	cmd.RunE = r.with(func([]string) error {
		q, err := r.queryOf(filters)
		if err != nil {
			return err
		}
		r.catchUp()
		patterns, err := r.archive.Patterns(r.Context(), q)
		if err != nil {
			return err
		}
		r.warn(patterns.Gaps.Problems)
		return r.print(patterns, func(out *strings.Builder) {
			out.WriteString(strings.TrimPrefix(tools.WordPatterns(patterns), notice.Past+"\n") + "\n")
		})
	})
	return cmd
}
