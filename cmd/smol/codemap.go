package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"smol/codemap"
	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/text"
	"smol/tools"
)

// codemapFlags are the flags of every codemap subcommand.
type codemapFlags struct {
	env    config.Env
	root   string
	filter project.Filter
	json   bool
}

// A codemapAction returns its result as data and as text.
type codemapAction func(ctx context.Context, m *codemap.Map, args []string, report codemap.Progress) (any, string, error)

func codemapCommand(env config.Env) *cobra.Command {
	flags := &codemapFlags{env: env}
	cmd := &cobra.Command{
		Use:   "codemap",
		Short: "Find code, and keep a page for each folder in .smol",
		Example: `  smol codemap find retry failed uploads
  smol codemap init --exclude 'third_party/'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().StringVar(&flags.root, "root", "", "the project's `folder` (default: found from the working folder)")
	cmd.PersistentFlags().StringArrayVar(&flags.filter.Include, "include", nil, "map only what this .gitignore `pattern` matches; init and update remember it")
	cmd.PersistentFlags().StringArrayVar(&flags.filter.Exclude, "exclude", nil, "leave out what this .gitignore `pattern` matches; init and update remember it")
	cmd.PersistentFlags().BoolVar(&flags.json, "json", false, "print JSON")

	update := func(ctx context.Context, m *codemap.Map, _ []string, report codemap.Progress) (any, string, error) {
		r, err := m.Update(ctx, report)
		return r, tools.UpdateText(r, tools.DefaultBudget*tools.TokenSize), err
	}
	changes := func(ctx context.Context, m *codemap.Map, _ []string, report codemap.Progress) (any, string, error) {
		r, err := m.Changes(ctx, report)
		return r, tools.ChangesText(r), err
	}
	cmd.AddCommand(
		flags.command("init", "Write the map; summaries that exist are kept", "init --include 'src/'", cobra.NoArgs, update),
		flags.command("update", "Bring the map up to date", "update", cobra.NoArgs, update),
		flags.command("changes", "List what changed since the map was written", "changes --json", cobra.NoArgs, changes),
		flags.findCommand(), flags.outlineCommand(),
	)
	return cmd
}

func (f *codemapFlags) findCommand() *cobra.Command {
	var path string
	var budget int
	cmd := f.command("find QUERY...", "Rank files for a symbol or for plain words", "find Server.Close\n  smol codemap find --path src retry failed uploads",
		cobra.MinimumNArgs(1), func(ctx context.Context, m *codemap.Map, args []string, report codemap.Progress) (any, string, error) {
			found, err := m.Find(ctx, strings.Join(args, " "), f.path(m, path), report)
			return found, tools.FoundText(found, characters(budget)), err
		})
	cmd.Flags().StringVar(&path, "path", "", "search only this file or `folder`")
	cmd.Flags().IntVar(&budget, "budget", tools.DefaultBudget, "the most `tokens` to print, 0 for no limit")
	return cmd
}

func (f *codemapFlags) outlineCommand() *cobra.Command {
	var budget int
	cmd := f.command("outline [PATH]", "Show a file's symbols, or a folder's files", "outline src/server.go",
		cobra.MaximumNArgs(1), func(ctx context.Context, m *codemap.Map, args []string, report codemap.Progress) (any, string, error) {
			o, err := m.Outline(ctx, f.path(m, strings.Join(args, "")), report)
			return o, text.Clip(tools.OutlineText(o), characters(budget)), err
		})
	cmd.Flags().IntVar(&budget, "budget", 0, "the most `tokens` to print (default: no limit)")
	return cmd
}

func (f *codemapFlags) command(use, short, example string, args cobra.PositionalArgs, action codemapAction) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  smol codemap " + example, Args: args,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := project.NewFinder(f.env, f.root).Resolve("")
			if err != nil {
				return fmt.Errorf("%w. Pass the project's folder with --root", err)
			}
			debug.SetGCPercent(300) // the run is short, and collecting at the usual pace takes a tenth of it
			report, finish := progress(cmd, "Reading files")
			data, words, err := action(cmd.Context(), codemap.New(f.env, p.Root, f.filter), args, report)
			finish()
			switch {
			case err != nil:
				return err
			case f.json:
				return sayJSON(cmd, data)
			}
			return say(cmd, words)
		},
	}
}

// path counts from the working folder, as a shell completes it, if that is in the project and has such a file. Else it counts from the root.
func (f *codemapFlags) path(m *codemap.Map, given string) string {
	here, err := filepath.EvalSymlinks(f.env.Expand(given))
	if given == "" || err != nil || !(project.Project{Root: m.Root()}).Contains(here) {
		return given
	}
	return here
}

func characters(budget int) int {
	if budget <= 0 || budget > math.MaxInt32/100/tools.TokenSize {
		budget = math.MaxInt32 / 100 / tools.TokenSize
	}
	return budget * tools.TokenSize
}
