package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	hosts "smol/install"
	"smol/internal/config"
)

func installCommand(env config.Env) *cobra.Command {
	var (
		opts             changeOptions
		snippet, minimal bool
	)
	cmd := &cobra.Command{
		Use:   "install [HOST ...]",
		Short: "Plug smol into your coding agents, with its hooks and workflow",
		Long: "Plug smol into the named hosts, or into all that are found: " + strings.Join(hosts.Names(), ", ") + ".\n" +
			"Their settings keep everything else, and get no key and no approval.",
		Example: `  smol install
  smol install opencode claude --dry-run
  smol install codex --project . --tools-only
  smol install --print`,
		ValidArgs: hosts.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			setup, chosen, err := opts.resolve(env, names)
			if err != nil {
				return err
			}
			setup.ToolsOnly = minimal
			if len(names) == 0 && !snippet {
				chosen = slices.DeleteFunc(chosen, func(h hosts.Host) bool {
					return !h.Present(env) || setup.Root != "" && !h.ServesProjects()
				})
			}
			if err := keepProgram(cmd, env, opts.dryRun); err != nil {
				return err
			}
			switch {
			case len(chosen) == 0:
				cmd.PrintErrf("No host was found. Name one (%s), or put this in another host's settings:\n", strings.Join(hosts.Names(), ", "))
				fallthrough
			case snippet && len(names) == 0:
				return say(cmd, hosts.Host{}.Snippet(setup))
			case snippet:
				var snippets []string
				for _, h := range chosen {
					snippets = append(snippets, h.Snippet(setup))
				}
				return say(cmd, strings.Join(snippets, "\n"))
			}
			changed, err := opts.change(cmd, setup, chosen, hosts.Host.Install, "installed", "up to date")
			if changed {
				cmd.PrintErrln("Restart your agent. smol doctor checks the set-up, and smol uninstall takes it back.")
			}
			return err
		},
	}
	opts.flags(cmd)
	cmd.Flags().BoolVar(&snippet, "print", false, "print the entry to paste into a host's settings, and change none")
	cmd.Flags().BoolVar(&minimal, "tools-only", false, "leave out the hooks and the workflow")
	return cmd
}

// keepProgram copies this program to a path that lasts, if it has none.
func keepProgram(cmd *cobra.Command, env config.Env, dryRun bool) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	path, copied := hosts.Lasting(env, self)
	if !copied {
		return nil
	}
	if dryRun {
		cmd.PrintErrf("This build of smol is temporary, so it would be copied to %s.\n", env.Tilde(path))
		return nil
	}
	if err := hosts.KeepCopy(cmd.Context(), env, self); err != nil {
		return fmt.Errorf("%w; no host was changed", err)
	}
	cmd.PrintErrf("This build of smol is temporary, so hosts get a copy: %s\n", env.Tilde(path))
	return nil
}
