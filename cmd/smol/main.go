// Command smol is the MCP server, with commands to install, try and inspect it.
// Results go to stdout and everything else to stderr.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"smol/internal/config"
	"smol/internal/heap"
	"smol/internal/text"
)

// errReported ends a command with status 1 when it has already said what went wrong.
var errReported = errors.New("already reported")

func main() {
	heap.CollectSeldom()
	if err := run(); err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintln(os.Stderr, "smol:", text.Printable(err.Error()))
		}
		os.Exit(1)
	}
}

func run() error {
	env, err := config.Process()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	return rootCommand(env).ExecuteContext(ctx)
}

func rootCommand(env config.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "smol",
		Short: "One memory, one searchable past, a code map and the web, for any coding agent",
		Example: `  smol            what it knows of this project
  smol demo       see each tool at work
  smol install    plug it into your agents`,
		RunE:              func(cmd *cobra.Command, _ []string) error { return showState(cmd, env) },
		PersistentPreRunE: refuseNegativeFlags,
		Version:           config.Version,
		SilenceUsage:      true,
		SilenceErrors:     true,
	}
	root.AddCommand(
		serveCommand(env), demoCommand(env), toolsCommand(env), callCommand(env),
		sessionsCommand(env), codemapCommand(env), contextCommand(env), logCommand(env), undoCommand(env),
		attachCommand(env), installCommand(env), uninstallCommand(env), doctorCommand(env),
	)
	explainMistakes(root)
	return root
}

// refuseNegativeFlags checks the numbers that were given, all of which count something.
func refuseNegativeFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if n, notNumber := cmd.Flags().GetInt(flag.Name); notNumber == nil && n < 0 {
			err = fmt.Errorf("--%s cannot be negative, but is %d", flag.Name, n)
		}
	})
	return err
}
