package main

import (
	"github.com/spf13/cobra"

	"smol/install"
	"smol/internal/config"
)

var uninstalling = operation{plan: install.Host.Uninstall, done: "uninstalled"}

func uninstallCommand(env config.Env) *cobra.Command {
	var opts changeOptions
	cmd := &cobra.Command{
		Use:   "uninstall [HOST ...]",
		Short: "Remove what smol install added, and keep your data",
		Example: `  smol uninstall
  smol uninstall codex --project . --dry-run`,
		ValidArgs: install.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			setup, hosts, err := opts.resolve(env, names)
			if err != nil {
				return err
			}
			if hosts == nil {
				hosts = install.All
			}
			changed, err := opts.run(cmd, uninstalling, setup, hosts)
			if changed {
				cmd.PrintErrf("Your memory and archive stay in %s, as do your skills and each project's .smol.\n", env.Tilde(env.Data()))
			} else if err == nil && !opts.dryRun {
				cmd.PrintErrln("There was nothing to remove. For a project's own settings, pass --project.")
			}
			return err
		},
	}
	opts.flags(cmd)
	return cmd
}
