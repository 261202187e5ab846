package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"smol/install/hook"
	"smol/internal/config"
	"smol/mcp"
)

// hookHeadStart is how long before it starts the server a host may run the hook for the same session.
const hookHeadStart = 30 * time.Second

func serveCommand(env config.Env) *cobra.Command {
	var (
		opts           mcp.Options
		addr, hostName string
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the MCP server, on stdio unless told otherwise",
		Example: `  smol serve
  smol serve --project ~/code/shop --http 127.0.0.1:7432`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if hostName != "" {
				earliest := env.Now().Add(-hookHeadStart)
				opts.HookHasRun = func() bool { return hook.LastRun(env, hostName).After(earliest) }
			}
			server := mcp.New(env, opts)
			defer func() { err = errors.Join(err, server.Close()) }()
			if addr != "" {
				return server.ListenHTTP(cmd.Context(), addr, cmd.ErrOrStderr())
			}
			return server.ServeStdio(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	projectFlag(cmd, &opts.Project)
	cmd.Flags().StringVar(&addr, "http", "", "serve streamable HTTP at this `address`, behind a bearer token")
	cmd.Flags().BoolVar(&opts.NoSnapshot, "no-snapshot", false, "leave the memory out of the instructions, where a hook delivers it")
	cmd.Flags().StringVar(&hostName, "host", "",
		"with --no-snapshot: put the memory in the first tool reply, unless this `host`'s hook has run")
	return cmd
}
