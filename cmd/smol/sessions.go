package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/text"
	"smol/sessions"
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
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	r := &sessionsRun{env: env}
	cmd.PersistentFlags().BoolVar(&r.json, "json", false, "print JSON, for scripts")
	cmd.AddCommand(
		r.searchCommand(), r.listCommand(), r.blameCommand(), r.continueCommand(), r.patternsCommand(), r.projectsCommand(),
		r.showCommand(), r.indexCommand(), r.statusCommand(), r.hiddenCommand(), r.restoreCommand(), r.forgetCommand(),
	)
	return cmd
}

// with makes run a command's body, with the archive open.
func (r *sessionsRun) with(run func(args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		r.Command = cmd
		r.archive = sessions.New(r.env)
		r.paint = painter(r.env, cmd)
		return errors.Join(run(args), r.archive.Close())
	}
}

// catchUp indexes to the end: a person would rather watch a bar than get half an answer.
// It reports no error, since the read that follows meets it again, and still answers on a full disk.
func (r *sessionsRun) catchUp() {
	report, finish := progress(r.Command, "Indexing")
	defer finish()
	r.archive.IndexOnce(r.Context(), report)
}

func (r *sessionsRun) warn(problems []sessions.Problem) {
	for _, problem := range problems {
		r.PrintErrln("Not indexed:", text.Printable(problem.String()))
	}
}

// print writes data as JSON if that was asked for, and else what word makes of it.
func (r *sessionsRun) print(data any, word func(out *strings.Builder)) error {
	if r.json {
		return sayJSON(r.Command, data)
	}
	var out strings.Builder
	word(&out)
	return sayPaged(r.env, r.Command, out.String())
}
