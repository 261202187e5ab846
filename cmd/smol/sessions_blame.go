package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/project"
	"smol/sessions"
)

func (r *sessionsRun) blameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blame PATH[:LINE|:FROM-TO]",
		Short: "Show which session wrote a line and why, or which sessions edited a file",
		Example: `  smol sessions blame cart.go:12
  smol sessions blame cart.go:12-20
  smol sessions blame cart.go`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give one file, with any line after a colon, such as cart/cart.go:12")
			}
			return nil
		},
	}
	var q sessions.Query
	var since, until string
	flags := cmd.Flags()
	flags.IntVarP(&q.Limit, "limit", "n", 5, "the most sessions to show")
	flags.IntVar(&q.Offset, "offset", 0, "skip this many sessions")
	flags.StringVar(&q.Host, "host", "", "only this host, such as opencode or claude")
	flags.StringVar(&since, "since", "", "a date, or an age such as 7d")
	flags.StringVar(&until, "until", "", "a date, or an age such as 7d")
	cmd.RunE = r.with(func(args []string) error {
		if err := q.SetPeriod(since, until, r.env.Now()); err != nil {
			return err
		}
		return r.blame(args[0], q)
	})
	return cmd
}

func (r *sessionsRun) blame(typed string, q sessions.Query) error {
	anywhere := r.env
	anywhere.Dir = r.env.Home // A finder that starts in a project keeps to it, but a person may name any file.
	target, err := sessions.ParseTarget(r.env, project.NewFinder(anywhere, ""), r.env.Dir, typed)
	if err != nil {
		return err
	}
	r.catchUp()
	b, err := r.archive.Blame(r.Context(), target, q)
	if err != nil {
		return err
	}
	r.warn(b.Gaps.Problems)
	if b.Total == 0 && r.archive.Excludes(target.Root()) {
		r.PrintErrf("This project's sessions are %s.\n", wordExcluded(r.env))
	} else if verdict := b.Verdict(); verdict != "" {
		r.PrintErrln(verdict)
	} else if len(b.Hits) == 0 {
		r.PrintErrf("Nothing at offset %d: the total is %d.\n", q.Offset, b.Total)
	}
	return r.print(b.Hits, func(out *strings.Builder) {
		for i, hit := range b.Hits {
			fmt.Fprintf(out, "%d. %s\n", q.Offset+i+1, r.sessionHead(hit.Session, hit.Branch))
			fmt.Fprintf(out, "   %s\n", r.paint(yellow, hit.Claim(target)))
			r.wordHit(out, hit.Hit)
			fmt.Fprintf(out, "   %s\n\n", r.paint(green, fmt.Sprintf("%s --around %d", r.showLine(hit.Session), hit.MessageID)))
		}
		r.wordRest(out, q.Offset+len(b.Hits), b.Total, false)
	})
}
