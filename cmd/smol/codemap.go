package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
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
		Short: "Find code, show a symbol and its uses, and keep a page for each folder in .smol",
		Example: `  smol codemap find retry failed uploads
  smol codemap refs Server.Close
  smol codemap init --exclude 'third_party/'`,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	shared := cmd.PersistentFlags()
	shared.StringVar(&flags.root, "root", "", "the project's `folder` (default: found from the working folder)")
	shared.StringArrayVar(&flags.filter.Include, "include", nil,
		"map only what this .gitignore `pattern` matches; init and update remember it")
	shared.StringArrayVar(&flags.filter.Exclude, "exclude", nil,
		"leave out what this .gitignore `pattern` matches; init and update remember it")
	shared.BoolVar(&flags.json, "json", false, "print JSON")

	update := func(ctx context.Context, m *codemap.Map, _ []string, report codemap.Progress) (any, string, error) {
		result, err := m.Update(ctx, report)
		return result, tools.UpdateText(result, tools.DefaultBudget*tools.TokenSize), err
	}
	changes := func(ctx context.Context, m *codemap.Map, _ []string, report codemap.Progress) (any, string, error) {
		result, err := m.Changes(ctx, report)
		return result, tools.ChangesText(result), err
	}
	cmd.AddCommand(
		flags.command("init", "Write the map; summaries that exist are kept", "init --include 'src/'", cobra.NoArgs, update),
		flags.command("update", "Bring the map up to date", "update", cobra.NoArgs, update),
		flags.command("changes", "List what changed since the map was written", "changes --json", cobra.NoArgs, changes),
		flags.findCommand(), flags.outlineCommand(), flags.showCommand(), flags.refsCommand(),
	)
	return cmd
}

const unlimitedBudgetHelp = "the most `tokens` to print (default: no limit)"

func (f *codemapFlags) findCommand() *cobra.Command {
	var path string
	var budget int
	find := func(ctx context.Context, m *codemap.Map, args []string, report codemap.Progress) (any, string, error) {
		found, err := m.Find(ctx, strings.Join(args, " "), f.path(m, path), report)
		return found, tools.FoundText(found, characters(budget)), err
	}
	const examples = "find Server.Close\n  smol codemap find --path src retry failed uploads"
	cmd := f.command("find QUERY...", "Rank files for a symbol or for plain words", examples, cobra.MinimumNArgs(1), find)
	cmd.Flags().StringVar(&path, "path", "", "search only this file or `folder`")
	cmd.Flags().IntVar(&budget, "budget", tools.DefaultBudget, "the most `tokens` to print, 0 for no limit")
	return cmd
}

func (f *codemapFlags) outlineCommand() *cobra.Command {
	var budget int
	outline := func(ctx context.Context, m *codemap.Map, args []string, report codemap.Progress) (any, string, error) {
		overview, err := m.Outline(ctx, f.path(m, strings.Join(args, "")), report)
		return overview, text.Clip(tools.OutlineText(overview), characters(budget)), err
	}
	const short = "Show a file's symbols, or a folder's files"
	cmd := f.command("outline [PATH]", short, "outline src/server.go", cobra.MaximumNArgs(1), outline)
	cmd.Flags().IntVar(&budget, "budget", 0, unlimitedBudgetHelp)
	return cmd
}

// targetFlags are the flags of the commands that take one symbol.
type targetFlags struct {
	path           string
	budget, offset int
}

func (t *targetFlags) addTo(cmd *cobra.Command, pathHelp string) *cobra.Command {
	cmd.Flags().StringVar(&t.path, "path", "", pathHelp)
	cmd.Flags().IntVar(&t.budget, "budget", 0, unlimitedBudgetHelp)
	cmd.Flags().IntVar(&t.offset, "offset", 0, "where a cut reply goes on")
	return cmd
}

func (f *codemapFlags) showCommand() *cobra.Command {
	var own targetFlags
	show := func(ctx context.Context, m *codemap.Map, args []string, report codemap.Progress) (any, string, error) {
		shown, err := m.Show(ctx, f.target(m, args[0]), f.path(m, own.path), report)
		return shown, text.Page(tools.ShownText(shown), own.offset, characters(own.budget)), err
	}
	const examples = "show Server.Close\n  smol codemap show src/server.go:42"
	cmd := f.command("show TARGET", "Print a symbol's doc comment and body", examples, cobra.ExactArgs(1), show)
	return own.addTo(cmd, "take only a declaration in this file or `folder`")
}

func (f *codemapFlags) refsCommand() *cobra.Command {
	var own targetFlags
	refs := func(ctx context.Context, m *codemap.Map, args []string, report codemap.Progress) (any, string, error) {
		references, err := m.Refs(ctx, f.target(m, args[0]), f.path(m, own.path), report)
		return references, tools.ReferencesText(references, own.offset, characters(own.budget)), err
	}
	const examples = "refs Server.Close\n  smol codemap refs src/server.go:42 --json"
	cmd := f.command("refs TARGET", "List every use of a name, a Type.Method or a PATH:LINE", examples, cobra.ExactArgs(1), refs)
	cmd.SuggestFor = []string{"uses", "usages", "references", "callers"}
	return own.addTo(cmd, "list only the uses in this file or `folder`")
}

func (f *codemapFlags) command(use, short, example string, args cobra.PositionalArgs, action codemapAction) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  smol codemap " + example, Args: args,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := project.NewFinder(f.env, f.root).Resolve("")
			if err != nil {
				return fmt.Errorf("%w. Pass the project's folder with --root", err)
			}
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

// path counts from the working folder, as a shell completes it, if that is in the project and has such a file.
// Otherwise it counts from the root.
func (f *codemapFlags) path(m *codemap.Map, given string) string {
	here, err := filepath.EvalSymlinks(f.env.Expand(given))
	if given == "" || err != nil || !(project.Project{Root: m.Root()}).Contains(here) {
		return given
	}
	return here
}

// target treats the path in PATH:LINE or PATH:NAME as path does.
func (f *codemapFlags) target(m *codemap.Map, given string) string {
	i := strings.LastIndexByte(given, ':')
	if i <= 0 || filepath.Ext(given[:i]) == "" {
		return given
	}
	return f.path(m, given[:i]) + given[i:]
}

// characters turns a budget in tokens into a limit. No budget gives a limit that no reply reaches, yet is safe to multiply.
func characters(budget int) int {
	const unlimited = math.MaxInt32 / 100
	if budget <= 0 || budget > unlimited/tools.TokenSize {
		return unlimited
	}
	return budget * tools.TokenSize
}
