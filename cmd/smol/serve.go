package main

import (
	"errors"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/mcp"
)

func serveCommand(env config.Env) *cobra.Command {
	var (
		opts mcp.Options
		addr string
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the MCP server, on stdio unless told otherwise",
		Example: `  smol serve
  smol serve --project ~/code/shop --http 127.0.0.1:7432`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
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
	return cmd
}
